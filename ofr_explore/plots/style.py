"""One colour per symbol, shared by plots, sliders and formulas.

The hues are Okabe and Ito's colour-blind-safe set, at lightnesses that read on white and on black.
"""

MODEL = "#1f7fc4"  # the model f̂ and its predictions
WIDTH = "#d55e00"  # τ, τ₀ and ς
REGULARIZER = "#009e73"  # λ, λ₀ and η
LOOMSE = "#c2609a"  # J
CENTRE = "#d99100"  # centres and their Gaussians
TEST = "#45a8e0"  # held-out data and its error
DATA = "#909090"  # training data and its error
INK = "#7a7a7a"  # the true function, references and axes
