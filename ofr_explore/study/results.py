"""The table that a study returns."""

from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results(pd.DataFrame):
    """A DataFrame with a row for each fit. The columns before ``seed`` say what was varied."""

    @property
    def varied(self) -> list[str]:
        return list(self.columns[: self.columns.get_loc("seed")])

    def summary(self) -> pd.DataFrame:
        """The mean and the standard deviation over the draws, for each method or combination."""
        measures = pd.DataFrame(self).drop(columns="seed")
        if not self.varied:
            return measures.agg(["mean", "std"])
        return measures.groupby(self.varied, sort=False, dropna=False).agg(["mean", "std"])

    def figure(self, measure: str = "test_mse") -> "Figure":
        """A measure against size for `compare`, against the settings for `sweep`, or its spread."""
        from ..plots.comparison import study_figure

        known = list(self.columns[len(self.varied) + 1 :])
        if measure not in known:
            raise ValueError(f"measure must be one of {', '.join(known)}, not {measure!r}")
        return study_figure(self.to_dict("records"), self.varied, measure)
