"""Sparse nonlinear modelling by orthogonal forward regression."""
