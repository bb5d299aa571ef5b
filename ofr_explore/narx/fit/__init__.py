"""Finding a dynamic model, one output at a time.

The modules, in the order of a fit:

    outputs                    the entry point, which joins the outputs' models
    task, batch                an output's rows, its costs and folds, and runs over them
    survey                     its loop's dead times and disturbance, and its limits
    linear, structure          the best linear model, and the lags that it suggests
    search, candidate          more and more Gaussians, judged on held-out blocks, with the help of
      network, cost, refine      the parameters, their errors, and moving all of them together
      grow                       the next Gaussians
    ensemble                   one model from the leaders
    published                  or else one of the papers' methods
    band                       its errors on held-out blocks, by horizon
    design                     the constants that the ablation varies
"""

from .design import Design
from .outputs import find_models

__all__ = ["Design", "find_models"]
