"""Measurements, each as ratios in one run. `python -m benchmarks --help` lists them."""
