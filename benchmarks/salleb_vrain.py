"""Repeats Table 2 and Figure 5 of Salleb and Vrain's paper, and sets the coefficient beside the
cost of mining."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import zdd
from benchmarks import harness
from zdd import plot

IMAGES = Path(__file__).parent.parent / "docs" / "images"
REAL = ["mushroom", "connect", "chess", "BMS-WebView-1", "BMS-WebView-2", "retail"]
# (T, I, thousands of rows): the paper's coefficient for each number of items.
SYNTHETIC = {
    (10, 4, 10): {50: 20.79, 100: 32.21, 500: 51.90, 1000: 58.81},
    (10, 4, 100): {50: 9.75, 100: 20.17, 150: 28.18},
    (10, 8, 100): {50: 10.43, 100: 19.97, 150: 25.48},
    (20, 6, 100): {50: 18.34, 100: 42.02, 150: 52.84},
    (20, 18, 100): {50: 15.53, 100: 30.50, 150: 35.60},
    (40, 10, 100): {50: 12.34, 100: 55.61, 150: 67.64},
    (40, 35, 100): {50: 11.00, 100: 37.17, 150: 43.68},
}
PAPER = {"mushroom": 0.334, "connect": 1.970, "chess": 7.741}
SUPPORT, MINING_SECONDS = 0.05, 3

Loader = Callable[[], zdd.Dataset]


def like_pumsb() -> zdd.Dataset:
    """49,046 rows of 74 skewed attributes with 2,113 values in all."""
    rng = np.random.default_rng(0)
    columns = []
    for values in np.array_split(np.arange(2113), 74):
        shares = 1 / np.arange(1, len(values) + 1) ** 2.0
        columns.append(rng.choice(values, 49_046, p=shares / shares.sum()))
    return zdd.Dataset(np.array(columns).T.tolist())


def datasets(folder: Path) -> dict[str, tuple[Loader, float | None]]:
    found: dict[str, tuple[Loader, float | None]] = {
        name: (partial(zdd.read, folder / "fimi" / f"{name}.dat"), PAPER.get(name)) for name in REAL
    }
    found["like pumsb"] = (like_pumsb, None)
    for (length, pattern, thousands), by_items in SYNTHETIC.items():
        for items, percent in by_items.items():
            make = partial(
                zdd.generate,
                rows=1000 * thousands,
                items=items,
                row_length=length,
                pattern_length=pattern,
                seed=0,
            )
            found[f"T{length}I{pattern}D{thousands}KN{items}"] = (make, percent)
    return found


def contender(load: Loader, work: str) -> Callable[[], int | None]:
    data = load()

    def build(stream: bool) -> int | None:
        try:
            with zdd.limits(max_memory=2 * 10**9):
                return zdd.load_add(data, stream=stream).node_count
        except zdd.MemoryLimitError:
            return None

    if work == "sparseness":
        return lambda: zdd.sparseness(data).nodes
    return partial(build, work == "row by row")


def mining_seconds(data: zdd.Dataset) -> float:
    try:
        return zdd.mine(data, min_support=SUPPORT, threads=1, timeout=MINING_SECONDS).stats.seconds
    except zdd.TimeLimitError:
        return MINING_SECONDS


def rank_correlation(xs: list[float], ys: list[float]) -> float:
    ranks = [
        [sum(other < v for other in values) + values.count(v) / 2 for v in values]
        for values in (xs, ys)
    ]
    return statistics.correlation(*ranks)


def print_table_2(loaders: dict[str, tuple[Loader, float | None]], limit: float) -> None:
    harness.print_header(
        "Data",
        "ADD nodes",
        "Coefficient %",
        "Paper's %",
        "Density %",
        "sparseness s",
        "sparseness MB",
        "load_add s",
        f"Mining at {SUPPORT:.0%}, s",
    )
    points = []
    for name, (load, paper) in loaders.items():
        data = load()
        found, density, seconds = (
            zdd.sparseness(data),
            data.describe(seconds=0).density,
            mining_seconds(data),
        )
        formula, built = (
            harness.measure(partial(contender, load, work), limit)
            for work in ("sparseness", "bottom-up")
        )
        if built.answer not in (None, found.nodes):
            raise SystemExit(
                f"{name}: CUDD has {built.answer} nodes, and the formula {found.nodes}"
            )
        points.append((found.percent, density, seconds))
        harness.print_row(
            name, f"{found.nodes:,}", f"{found.percent:.3g}", f"{paper:.3g}" if paper else "", f"{100 * density:.3g}",
            f"{formula.seconds:.2g}", f"{formula.megabytes:.0f}",
            f"{built.seconds:.2g}" if built.answer else "over 2 GB",
            f"{'>' * (seconds >= MINING_SECONDS)}{seconds:.2g}",
        )  # fmt: skip
    percents, densities, costs = map(list, zip(*points, strict=True))
    print(
        f"\nRank correlation with mining time: coefficient {rank_correlation(percents, costs):.2f}, "
        f"density {rank_correlation(densities, costs):.2f}"
    )


def print_constructions(load: Loader, repeats: int, limit: float) -> None:
    works = ["row by row", "bottom-up", "sparseness"]
    timings = harness.alternate([partial(contender, load, work) for work in works], repeats, limit)
    harness.print_header("On connect", "Nodes", "Seconds", "Times quicker")
    for work, timing in zip(works, timings, strict=True):
        harness.print_row(
            work,
            timing.answer,
            harness.seconds_text(timing),
            harness.ratio_text(timings[0], timing),
        )


def draw_figure_5(loaders: dict[str, tuple[Loader, float | None]]) -> None:
    figure, [axes] = plot._axes.grid(1, 3)
    panels = [["mushroom", "chess"], ["connect"], ["T40I10D100KN100", "T40I35D100KN100"]]
    for ax, names in zip(axes, panels, strict=True):
        for name in names:
            plot.growth(zdd.growth(loaders[name][0](), points=50), label=name, ax=ax)
    plot._axes.save(figure, IMAGES / "growth.png")


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    harness.print_machine()
    loaders = datasets(arguments.data)
    print_constructions(loaders["connect"][0], arguments.repeats, arguments.limit)
    if not arguments.only:
        print_table_2(loaders, arguments.limit)
        draw_figure_5(loaders)


if __name__ == "__main__":
    main()
