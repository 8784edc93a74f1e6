"""What all pictures share."""

import os
from typing import Any

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from zdd._basics.extras import figure as figures
from zdd._basics.extras import pyplot
from zdd._io.files import writing

# Values whose greatest is this many times their least get a logarithmic scale.
LOG_SCALE_RANGE = 30


def axes(
    ax: Axes | None, x_label: str, y_label: str, inches: tuple[float, float] | None = None
) -> Axes:
    if ax is None:
        _, ax = pyplot.subplots(layout="constrained", figsize=inches)
    assert ax is not None
    ax.set(xlabel=x_label, ylabel=y_label)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def grid(rows: int, columns: int) -> tuple[Figure, Any]:
    """Axes that need no screen."""
    figure = figures.Figure((4.6 * columns, 3.6 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    with writing(path) as file:
        figure.savefig(file, format=os.path.splitext(path)[1][1:] or "png", dpi=90)


def is_wide(values: list[float]) -> bool:
    return bool(values) and max(values) > LOG_SCALE_RANGE * min(values) > 0


def scale_supports(ax: Axes, supports: list[float]) -> None:
    if is_wide(supports):
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
