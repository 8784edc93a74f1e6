"""Matplotlib pictures of results. Each function draws on `ax`, or on new axes, and returns them."""

from __future__ import annotations

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from zdd._basics.late import csv, pyplot
from zdd._basics.late import figure as figures
from zdd._basics.limits import one_call
from zdd._io.files import writing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from zdd._nouns.family import Family
    from zdd._nouns.patterns import Patterns
    from zdd._nouns.rules import Rules

__all__ = ["growth", "lengths", "rules", "sweep", "thresholds"]

MARKERS = "os^vDPX*"
# Values whose greatest is this many times their least get a logarithmic scale.
LOG_SCALE_RANGE = 30


def _axes(ax: Axes | None, x_label: str, y_label: str) -> Axes:
    if ax is None:
        _, ax = pyplot.subplots(layout="constrained")
    assert ax is not None
    ax.set(xlabel=x_label, ylabel=y_label)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _figure(rows: int, columns: int) -> tuple[Figure, Any]:
    """A grid of axes that needs no screen."""
    figure = figures.Figure((4.6 * columns, 3.6 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _save(figure: Figure, path: str | os.PathLike[str]) -> None:
    with writing(path) as file:
        figure.savefig(file, format=os.path.splitext(path)[1][1:] or "png", dpi=90)


def _scale_supports(ax: Axes, supports: list[float]) -> None:
    if supports and max(supports) > LOG_SCALE_RANGE * min(supports):
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")


def lengths(sets: Patterns | Family, *, ax: Axes | None = None) -> Axes:
    """The number of sets of each length."""
    ax = _axes(ax, "items in the set", "sets")
    sizes = sets.by_length()
    # Sizes can pass the range of a float.
    exponent = max(0, (max(sizes.values(), default=0).bit_length() - 900) * 3 // 10)
    ax.bar(list(sizes), [size / 10**exponent for size in sizes.values()])
    ax.locator_params(axis="x", integer=True)
    if exponent:
        ax.set_ylabel(f"sets / 1e{exponent}")
    return ax


def thresholds(sets: Patterns, *, ax: Axes | None = None) -> Axes:
    """How many of the sets reach each support: what a higher threshold would leave."""
    ax = _axes(ax, "minimum support (%)", "sets")
    sizes = sorted(sets.by_count().items(), reverse=True)
    supports = [100 * count / sets.data.total_weight for count, _ in sizes]
    # Sizes can pass the range of a float, so the axis is of their logarithms.
    heights = list(map(math.log10, accumulate(size for _, size in sizes)))
    ax.plot(
        supports,
        heights,
        drawstyle="steps-post",
        marker="o" if len(sizes) < 30 else None,
        markersize=3,
    )
    ax.set_ylim(-0.1, math.ceil(max(heights, default=0)) or 1)
    ax.locator_params(axis="y", integer=True)
    ax.yaxis.set_major_formatter(lambda exponent, _: f"$10^{{{exponent:.0f}}}$")
    _scale_supports(ax, supports)
    return ax


@one_call
def rules(rules: Rules, *, top: int = 10_000, ax: Axes | None = None) -> Axes:
    """Support against confidence for the `top` rules of highest lift, coloured by lift."""
    ax = _axes(ax, "support (%)", "confidence")
    best = list(rules.top(top))[::-1]
    supports, lifts = [100 * rule.support for rule in best], [rule.lift for rule in best]
    points = ax.scatter(
        supports,
        [rule.confidence for rule in best],
        c=lifts,
        norm="log" if lifts and max(lifts) > LOG_SCALE_RANGE * min(lifts) else None,
        s=12,
        linewidths=0,
    )
    _scale_supports(ax, supports)
    ax.figure.colorbar(points, ax=ax, label="lift")
    return ax


def growth(
    curve: Iterable[tuple[int, int]], *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """The pairs that `zdd.growth` returns."""
    ax = _axes(ax, "rows read", "ADD nodes")
    pairs = list(curve)
    ax.plot([rows for rows, _ in pairs], [nodes for _, nodes in pairs], label=label)
    if label is not None:
        for text in ax.legend(frameon=False).get_texts():
            text.set_parse_math(False)
    return ax


def sweep(
    runs: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    y: str = "seconds",
    ax: Axes | None = None,
) -> Axes:
    """Column `y` of `zdd sweep`'s CSV file, or of its rows, against the support. A cross at the top
    marks a run that hit a limit."""
    if isinstance(runs, str | os.PathLike):
        with open(runs, newline="", encoding="utf-8") as file:
            runs = list(csv.DictReader(file))
    runs = [run for run in runs if run["status"] != "unsupported"]
    ax = _axes(ax, "minimum support (%)", y.replace("_", " "))
    varying = [key for key in ("target", "threads") if len({run[key] for run in runs}) > 1]
    lines = defaultdict(list)
    for run in sorted(runs, key=lambda run: -float(run["min_support"])):
        details = [f"{run[key]} {key}" if key == "threads" else run[key] for key in varying]
        lines[", ".join([run["method"], *details])].append(run)
    for position, (name, points) in enumerate(lines.items()):
        done = [run for run in points if run["status"] == "ok" and run.get(y) not in (None, "")]
        style: dict[str, Any] = {
            "color": f"C{position}",
            "marker": MARKERS[position % len(MARKERS)],
            "markersize": 4,
        }
        if done:
            ax.plot(
                [100 * float(run["min_support"]) for run in done],
                [float(run[y]) for run in done],
                label=name,
                **style,
            )
        stopped = [100 * float(run["min_support"]) for run in points if run["status"] != "ok"]
        height = [0.98 - 0.02 * position] * len(stopped)
        ax.plot(stopped, height, "x", color=style["color"], transform=ax.get_xaxis_transform())
    if any(float(run.get(y) or 0) > 0 for run in runs):
        ax.set_yscale("log")
        ax.legend(
            fontsize="small",
            frameon=False,
            ncols=3,
            loc="upper center",
            bbox_to_anchor=(0.5, -0.18),
        )
    return ax
