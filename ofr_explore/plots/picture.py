"""A figure that a notebook can show without pyplot."""

import io

from matplotlib.figure import Figure


class Picture(Figure):
    """A plain `Figure` shows as text until pyplot is imported. This one shows as a small PNG."""

    def _repr_png_(self) -> bytes:
        from .panels import small

        small(self, dpi=80).save(file := io.BytesIO(), "PNG", optimize=True)
        return file.getvalue()
