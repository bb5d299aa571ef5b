"""What each ingredient of the default method is worth: the method with that one left out."""

from functools import partial

import numpy as np
from scipy.stats import gmean

from ofr_explore.auto import Design, auto_steps

from . import problems
from .accuracy import measure
from .common import table

VARIANTS = {
    "nothing": Design(),
    "the pilot (equal starting widths)": Design(pilot_rows=0),
    "the choice among widths": Design(widths=(1.0,)),
    "all refinement of centres and widths": Design(shared=0, size=0, shape=0, shift=0),
    "moving centres": Design(shift=0),
    "a shape for each term": Design(shape=0),
    "the priors on centres and widths": Design(shared=30, size=30, shape=30, shift=30),
    "the evidence (fixed priors)": Design(evidence=False),
    "the cap on the weights' prior": Design(heaviest=np.inf),
    "the slopes": Design(slope=0),
    "the allowance for optimism": Design(optimism=1),
    "patience (stop at the first failure)": Design(patience=1),
}


def fit(design, X, y):
    *_, last = auto_steps(X, y, design=design)
    return last.model, max(last.n, 1)


def main(data, quick):
    group = problems.reference(None if quick else data) | problems.development()

    def rows():
        full = None
        for name, design in VARIANTS.items():
            results = [
                measure(partial(fit, design), problem, range(1 if quick else seeds))[:3]
                for problem, seeds in group.values()
            ]
            full = np.array(results) if full is None else full
            ratios = results / full
            worst = f"{ratios[:, 0].max():.2f}, {list(group)[ratios[:, 0].argmax()]}"
            error, terms, seconds = (f"{ratio:.2f}" for ratio in gmean(ratios))
            yield name, error, worst if ratios[:, 0].max() > 1 else "", terms, seconds

    print(f"Ratios to the whole method; geometric means over {len(group)} problems.\n")
    table(["left out", "test MSE", "worst test MSE", "terms", "time"], rows())
