"""Named ways to break the method, for lectures and for the dashboard."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    """A data set, the settings that differ from its starting values, and what to look at."""

    title: str
    story: str
    data: str
    settings: dict[str, Any]


PRESETS = {
    "too_narrow": Preset(
        "Too narrow",
        "Each Gaussian reaches only a few points, so the model needs many and follows the noise.",
        "sinc",
        {"tau0": 0.25},
    ),
}
