"""Pictures of sizes and times."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any
lazy import csv

lazy from matplotlib.axes import Axes

from zdd._nouns.family import Family
from zdd._nouns.patterns import Patterns
from zdd.plot._axes import axes, scale_supports

MARKERS = "os^vDPX*"


def lengths(sets: Patterns | Family, *, ax: Axes | None = None) -> Axes:
    """The number of sets of each length."""
    ax = axes(ax, "items in the set", "sets")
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
    ax = axes(ax, "minimum support (%)", "sets")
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
    scale_supports(ax, supports)
    return ax


def growth(
    curve: Iterable[tuple[int, int]], *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """The pairs that `zdd.growth` returns."""
    ax = axes(ax, "rows read", "ADD nodes")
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
    ax = axes(ax, "minimum support (%)", y.replace("_", " "))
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
