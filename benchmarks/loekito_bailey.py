"""Repeats sections 6.1 to 6.4 of Loekito and Bailey's paper from the raw expression files."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import zdd
from benchmarks import harness, peers
from zdd import plot
from zdd._io.lines import write_rows
from zdd._verbs import sweep

IMAGES = Path(__file__).parent.parent / "docs" / "images"
METHODS = ["zbdd", "zbdd-pruned", "wzdd", "wzdd-pruned", "rowwise", "auto"]
FP_TREE = "pyfim fpgrowth"
SOURCES = {
    "allaml-100": ("golub_all_aml_72.csv.gz", 100),
    "lung-750": ("lungCancer_train.arff", 750),
}


class Experiment(NamedTuple):
    dataset: str
    target: str
    counts: list[int]


EXPERIMENTS = [
    Experiment("lung-750", "closed", [22, 19, 16, 15, 14, 13, 12]),
    Experiment("allaml-100", "closed", [51, 47, 43, 40, 36, 32, 29, 25]),
    Experiment("lung-750", "maximal", [22, 19, 16, 15, 14, 13, 12]),
    Experiment("allaml-100", "frequent", [51, 47, 43, 40, 36, 32, 29, 25]),
]
COMPRESSED = [
    ("lung-750", "closed", 22, "zbdd"),
    ("lung-750", "closed", 13, "wzdd"),
    ("lung-750", "maximal", 13, "auto"),
    ("allaml-100", "closed", 25, "wzdd"),
]


def run_peer(data: zdd.Dataset, target: str, count: int, limit: float) -> sweep.Run:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.dat")
        write_rows(data._native, data.items, path, None, "fimi")
        timing = harness.measure(partial(peers.counter, "fpgrowth", path, target, count), limit)
    row = {
        "method": FP_TREE,
        "target": target,
        "threads": 1,
        "min_count": count,
        "min_support": count / data.n_rows,
    }
    if timing.cut_off or timing.failure:
        return row | {"status": timing.failure or "timeout"}
    return row | {"status": "ok", "seconds": timing.seconds, "size": timing.answer}


def runs_of(experiment: Experiment, data: zdd.Dataset, limit: float) -> Iterator[sweep.Run]:
    """Each miner goes down the thresholds until it hits a limit."""
    for method in [*METHODS, FP_TREE]:
        for count in experiment.counts:
            if method == FP_TREE:
                run = run_peer(data, experiment.target, count, limit)
            else:
                run = sweep.run_alone(
                    data,
                    method=method,
                    target=experiment.target,
                    min_count=count,
                    threads=1,
                    timeout=limit,
                    max_memory=8 * 10**9,
                )
            if run["status"] != "ok":
                yield run
                break
            expected = zdd.mine(data, experiment.target, min_count=count).size
            if run["size"] != expected:
                raise SystemExit(f"{method} found {run['size']} sets, not {expected}: {experiment}")
            yield run


def print_lowest(experiment: Experiment, runs: list[sweep.Run]) -> None:
    print(f"\n{experiment.dataset}, {experiment.target}: each miner's lowest finished count")
    measures = ["min_count", "size", "output_nodes", "output_tree_nodes", "total_nodes"]
    harness.print_header(
        "Miner", "Seconds", "Count", "Sets", "Output nodes", "Prefix tree", "Total nodes"
    )
    for method, run in {run["method"]: run for run in runs if run["status"] == "ok"}.items():
        harness.print_row(
            method,
            f"{run['seconds']:.2g}",
            *(f"{run[key]:,}" if key in run else "" for key in measures),
        )


def print_compression(datasets: dict[str, zdd.Dataset]) -> None:
    """An FP-tree is a prefix tree with the most frequent item first."""
    harness.print_header("Output", "Count", "Diagram nodes", "FP-tree nodes", "Ratio")
    for name, target, count, method in COMPRESSED:
        mined = partial(zdd.mine, datasets[name], target, min_count=count)
        nodes = mined(method=method).stats.output_nodes
        tree = mined(order="frequent-first").prefix_tree_nodes
        harness.print_row(
            f'{name}, {target}, `"{method}"`',
            count,
            f"{nodes:,}",
            f"{tree:,}",
            f"{tree / nodes:,.1f}",
        )


def draw(experiment: Experiment, runs: list[sweep.Run]) -> None:
    figure, [axes] = plot._axes.grid(1, 3)
    trees = [
        run | {"method": "prefix tree", "output_nodes": run["output_tree_nodes"]}
        for run in runs
        if run["method"] == "auto" and run["status"] == "ok"
    ]
    for ax, column in zip(axes, ["seconds", "output_nodes", "total_nodes"], strict=True):
        plot.sweep(runs + trees * (column == "output_nodes"), y=column, ax=ax)
    figure.suptitle(f"{experiment.dataset}, {experiment.target} sets")
    plot._axes.save(figure, IMAGES / f"{experiment.dataset}-{experiment.target}.png")


def draw_lengths(datasets: dict[str, zdd.Dataset]) -> None:
    figure, [axes] = plot._axes.grid(1, 3)
    panels = [("allaml-100", "closed"), ("lung-750", "closed"), ("lung-750", "maximal")]
    for ax, (name, target) in zip(axes, panels, strict=True):
        sets = zdd.mine(datasets[name], target, min_support=0.4)
        plot.lengths(sets, ax=ax).set_title(f"{name}, {target}, 40%")
        print(f"{name}, {target}, 40%: {sets.size:,} sets, up to {max(sets.by_length())} items")
    plot._axes.save(figure, IMAGES / "lengths.png")


def main() -> None:
    arguments = harness.parser(__doc__, limit=10).parse_args()
    harness.print_machine()
    IMAGES.mkdir(exist_ok=True)
    datasets = {}
    for name, (file, top) in SOURCES.items():
        matrix = zdd.read_matrix(arguments.data / "microarray" / file)
        data = datasets[name] = zdd.Discretizer(top=top).fit_transform(matrix)
        print(
            f"{name}: {data.to_diagram().node_count:,} weighted input nodes, and "
            f"{data.to_diagram(order='frequent-first').prefix_tree_nodes:,} in an FP-tree"
        )
    draw_lengths(datasets)
    if harness.is_selected("compression", arguments.only):
        print_compression(datasets)
    for experiment in EXPERIMENTS:
        if harness.is_selected(f"{experiment.dataset} {experiment.target}", arguments.only):
            runs = list(runs_of(experiment, datasets[experiment.dataset], arguments.limit))
            print_lowest(experiment, runs)
            draw(experiment, runs)


if __name__ == "__main__":
    main()
