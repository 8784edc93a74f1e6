"""Cuts in a column of numbers, and the items that they make."""

import math
from collections.abc import Hashable
from itertools import pairwise
from typing import Any, NamedTuple

lazy import numpy as np


class Interval(NamedTuple):
    """The values of `column` above `low`, up to and with `high`."""

    column: Hashable
    low: float
    high: float


def even_cuts(column: Any, bins: int, by_width: bool = False) -> list[float]:
    """For bins of equal counts, or of equal width."""
    known = column[np.isfinite(column)]
    lower = known[known < known.max(initial=-math.inf)]
    if not lower.size:
        return []
    shares = np.linspace(0, 1, bins + 1)[1:-1]
    cuts = np.quantile([known.min(), known.max()] if by_width else known, shares)
    # A cut at the greatest value would leave nothing above it, so it moves to the value before.
    return sorted(set(np.where(cuts < known.max(), cuts, lower.max()).tolist()))


def intervals(column: Hashable, cuts: list[float]) -> dict[str, Interval]:
    """By item. Bounds are written without the noise of halving, unless two would then look alike."""
    bounds = [-math.inf, *cuts, math.inf]
    texts = [f"{bound:.12g}" for bound in bounds]
    texts = texts if len(set(texts)) == len(texts) else list(map(repr, bounds))
    return {
        f"{column}=({low}, {high}]": Interval(column, *pair)
        for pair, (low, high) in zip(pairwise(bounds), pairwise(texts), strict=True)
    }
