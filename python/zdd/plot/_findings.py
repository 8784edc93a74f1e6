"""Pictures that name items. Names stand in lines of their own, so that long ones cannot overlap."""

from collections.abc import Hashable, Iterable
from typing import Any
lazy import textwrap

lazy import numpy as np
lazy from matplotlib.axes import Axes

from zdd._basics.arguments import integer
from zdd._basics.labels import Baskets, in_item_order
from zdd._basics.limits import one_call
from zdd._basics.wording import item_text
from zdd._io.reports.report import separator
from zdd._nouns.contrasts import Contrasts
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.patterns import Patterns
from zdd._nouns.rules import Rule, Rules
from zdd.plot._axes import axes, is_wide, scale_supports

MOST_NAMED, MOST_CLASSES, MOST_STRIPES = 200, 12, 600
LINE_INCHES = 0.17
# A name is never a formula.
NAME: dict[str, Any] = {"fontsize": 9, "parse_math": False, "usetex": False}


def _wrapped(text: str, width: int, lines: int) -> str:
    pieces = textwrap.wrap(text, width, break_on_hyphens=False)
    return "\n".join(pieces[:lines]) + "…" * (len(pieces) > lines)


def _listed(items: Iterable[Hashable]) -> str:
    names = list(map(item_text, in_item_order(list(items))))
    return separator(names).join(names) or "(empty)"


def _require(kind: type, given: object) -> None:
    if not isinstance(given, kind):
        raise TypeError(f"this draws {kind.__name__}, not {type(given).__name__}")


def _height(texts: list[str]) -> float:
    """For evenly spaced texts."""
    return len(texts) * LINE_INCHES * (max((text.count("\n") for text in texts), default=0) + 1.5)


def _how_many(top: int) -> int:
    if integer("top", top) > MOST_NAMED:
        raise ValueError(f"top must be at most {MOST_NAMED}, or the names could not be read")
    return int(top)


def _dots(ax: Axes, xs: Any, ys: Any, rules: list[Rule], **style: Any) -> Any:
    lifts = [rule.lift for rule in rules]
    return ax.scatter(
        xs,
        ys,
        c=lifts,
        cmap="plasma_r",
        norm="log" if is_wide(lifts) else None,
        linewidths=0,
        **style,
    )


@one_call
def rules(rules: Rules, *, top: int = 10_000, labels: int = 5, ax: Axes | None = None) -> Axes:
    """Support against confidence for the `top` rules of highest lift, coloured by lift. The best
    `labels` of them are numbered, and named below."""
    _require(Rules, rules)
    best = list(rules.top(top))
    named = best[: _how_many(labels)]
    key = [
        _wrapped(f"{n}.  {_listed(rule.antecedent)}  →  {_listed(rule.consequent)}", 78, 3).replace(
            "\n", "\n      "
        )
        for n, rule in enumerate(named, 1)
    ]
    ax = axes(
        ax, "support (%)", "confidence", (8.5, 4.8 + LINE_INCHES * len("\n".join(key).splitlines()))
    )
    best.reverse()
    supports = [100 * rule.support for rule in best]
    points = _dots(ax, supports, [rule.confidence for rule in best], best, s=14)
    scale_supports(ax, supports)
    ax.figure.colorbar(points, ax=ax, label="lift")
    # The best are often at one spot, so their numbers stand in a column.
    for place, (n, rule) in enumerate(
        sorted(enumerate(named, 1), key=lambda pair: -pair[1].confidence)
    ):
        spot, leader = (
            (100 * rule.support, rule.confidence),
            {"arrowstyle": "-", "color": "0.6", "linewidth": 0.5},
        )
        height = 0.97 - place * min(0.06, 0.94 / len(named))
        ax.annotate(
            str(n),
            spot,
            (0.97, height),
            textcoords="axes fraction",
            arrowprops=leader,
            va="center",
            **NAME,
        )
    ax.annotate(
        "\n".join(key), (0, 0), (0, -42), "axes fraction", "offset points", va="top", **NAME
    )
    return ax


def _mean(values: Iterable[float]) -> float:
    return float(np.mean(list(values)))


def _spread(wishes: dict[Any, float]) -> dict[Any, float]:
    """Even steps from 0 to 1, in the order wished for."""
    return {
        key: (at + 0.5) / len(wishes)
        for at, key in enumerate(sorted(wishes, key=wishes.__getitem__))
    }


def _untangled(shown: list[Rule]) -> tuple[dict[int, float], list[dict[Any, float]]]:
    """The heights of the rules, and of each side's items: each near the mean of its neighbours."""
    heights = _spread({at: at for at in range(len(shown))})
    for _ in range(12):
        sides = []
        for side in ([rule.antecedent for rule in shown], [rule.consequent for rule in shown]):
            items = in_item_order(list(frozenset().union(*side)))
            sides.append(
                _spread({x: _mean(heights[at] for at in heights if x in side[at]) for x in items})
            )
        heights = _spread(
            {
                at: _mean(map(sides[0].__getitem__, rule.antecedent))
                + _mean(map(sides[1].__getitem__, rule.consequent))
                for at, rule in enumerate(shown)
            }
        )
    return heights, sides


@one_call
def graph(rules: Rules, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """Each rule as a dot, with lines from its antecedent's items and arrows to its consequent's. Its
    area shows support, and its colour lift. Of more than `top` rules, it shows those of highest lift."""
    _require(Rules, rules)
    shown = list(rules if rules.size <= _how_many(top) else rules.top(top))
    if len(frozenset().union(*(side for rule in shown for side in rule[:2]))) > MOST_NAMED:
        raise ValueError(
            f"these rules have over {MOST_NAMED} items; lower top, or filter by max_length"
        )
    heights, sides = _untangled(shown)
    names = [[_wrapped(item_text(item), 40, 2) for item in side] for side in sides]
    ax = axes(ax, "", "", (11, 1.5 + max(*map(_height, names), 1.3 * LINE_INCHES * len(shown))))
    ax.set(xlim=(0, 1), ylim=(1, 0), xticks=[])
    ax.spines[:].set_visible(False)
    ax.set_yticks(list(sides[0].values()), names[0], **NAME)
    ax.tick_params(length=0)
    for name, height in zip(names[1], sides[1].values(), strict=True):
        ax.annotate(name, (1, height), (4, 0), textcoords="offset points", va="center", **NAME)
    ax.set_title("if", loc="left", fontweight="bold")
    ax.set_title("then", loc="right", fontweight="bold")
    most = max((rule.support for rule in shown), default=0) or 1
    areas = [15 + 185 * rule.support / most for rule in shown]
    dots = _dots(
        ax, [0.5] * len(shown), [heights[at] for at in range(len(shown))], shown, s=areas, zorder=3
    )
    if shown:
        ax.figure.colorbar(
            dots, ax=ax, label="lift", location="bottom", shrink=0.6, aspect=30, pad=0.02
        )
    for at, rule in enumerate(shown):
        line: dict[str, Any] = {"color": "0.55", "linewidth": 0.9}
        for item in rule.antecedent:
            ax.plot([0, 0.5], [sides[0][item], heights[at]], **line)
        for item in rule.consequent:
            ax.annotate(
                "",
                (1, sides[1][item]),
                (0.5, heights[at]),
                arrowprops={"arrowstyle": "-|>", **line},
                zorder=2,
            )
    return ax


def _groups(sets: Patterns, data: Dataset | Baskets | None) -> dict[Any, Dataset]:
    if data is None and isinstance(sets, Contrasts):
        return {"cases": sets.data, "controls": sets.controls}
    data = sets.data if data is None else as_dataset(data)
    groups = sorted(
        data.split().items() if data.classes else [("rows", data)], key=lambda g: -g[1].total_weight
    )
    if len(groups) <= MOST_CLASSES:
        return dict(groups)
    largest = dict(groups[: MOST_CLASSES - 1])
    return largest | {
        "(other classes)": data.subset([name not in largest for name in data.classes or ()])
    }


def _stripes(sets: Patterns, rows: Dataset) -> Any:
    """The share of each run of rows that holds each set, with like rows together."""
    cells = sets.covers(rows).toarray().T
    order = np.lexsort(~cells[::-1]) if len(cells) else np.arange(len(rows))
    weights = np.array(rows._native.weights() or np.ones(len(rows)), float)[order]
    ends, edges = (
        np.append(0, weights.cumsum()),
        np.linspace(0, weights.sum(), min(rows.total_weight, MOST_STRIPES) + 1),
    )
    held = [np.interp(edges, ends, np.append(0, (weights * row[order]).cumsum())) for row in cells]
    return np.diff(np.reshape(held, (-1, len(edges)))) / edges[1]


@one_call
def covers(
    sets: Patterns, data: Dataset | Baskets | None = None, *, top: int = 20, ax: Axes | None = None
) -> Axes:
    """Which rows of `data` hold each set, with the rows grouped by class. The default is the sets' own
    rows. Of more than `top` sets, it shows the best: by p-value for contrasts, and else by count."""
    _require(Patterns, sets)
    if sets.size > _how_many(top):
        sets = sets.top(top, "p_value") if isinstance(sets, Contrasts) else sets.top(top)
    names = [_wrapped(_listed(found.items), 55, 3) for found in sets]
    groups = {name: rows for name, rows in _groups(sets, data).items() if len(rows)}
    ax = axes(ax, "", "", (11, 1.6 + _height(names)))
    total, left, middles = sum(rows.total_weight for rows in groups.values()), 0.0, []
    for rows in groups.values():
        width = max(rows.total_weight / total, 0.08)  # a small class must still be seen
        stripes = _stripes(sets, rows)
        if names:
            ax.imshow(
                stripes, cmap="Blues", vmin=-0.08, vmax=1.2, aspect="auto", interpolation="nearest",
                extent=(left, left + width, len(names) - 0.5, -0.5),
            )  # fmt: skip
        middles.append(left + width / 2)
        left += width + 0.012
    ax.hlines(np.arange(len(names)) + 0.5, 0, left, "white", linewidth=2)
    ax.set(xlim=(0, left or 1), ylim=(max(len(names), 1) - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if len(groups) > 3 else {}
    )
    classes = [
        f"{_wrapped(item_text(name), 24, 1)} ({rows.total_weight:,})"
        for name, rows in groups.items()
    ]
    ax.set_xticks(middles, classes, **NAME, **slant)
    ax.set_yticks(range(len(names)), names, **NAME)
    return ax
