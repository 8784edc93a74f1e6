"""Time a grid of methods, targets, thresholds and thread counts."""

import sys
from argparse import ArgumentParser, Namespace

from zdd import plot
from zdd._basics.limits import Settings
from zdd._basics.search import METHODS, TARGETS
from zdd._cli import options
from zdd._io.files import format_of
from zdd._verbs import sweep
from zdd._verbs.mine import threshold_of

PLOTTED = ["seconds", "output_nodes", "total_nodes"]


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    threshold = parser.add_mutually_exclusive_group(required=True)
    threshold.add_argument("--min-support", type=options.share, nargs="+", metavar="S")
    threshold.add_argument("--min-count", type=options.count, nargs="+", metavar="N")
    parser.add_argument("--target", choices=TARGETS, nargs="+", default=["frequent"])
    parser.add_argument("--method", choices=METHODS, nargs="+", default=["auto"])
    options.add_order(parser)
    parser.add_argument("--threads", type=int, nargs="+", default=[1], metavar="N")
    parser.add_argument(
        "--timeout", type=float, default=60, metavar="SECONDS", help="for each run; default: 60"
    )
    parser.add_argument("--max-memory", type=options.byte_size, metavar="SIZE", help="for each run")
    parser.add_argument(
        "-o", "--output", default="-", metavar="CSV", help="default: standard output"
    )
    parser.add_argument("--plot", metavar="IMAGE", help="a .png, .svg or .pdf of time and nodes")


def run(arguments: Namespace) -> None:
    destination = options.destination(arguments, arguments.output)
    format_of(destination, None, ["csv"], "csv")
    for threads in arguments.threads:
        Settings().overridden(arguments.timeout, arguments.max_memory, threads, None)
    if arguments.plot:  # fail before the runs, not after
        options.destination(arguments, arguments.plot)
        figure, axes = plot._axes.grid(len(arguments.target), len(PLOTTED))
        if arguments.plot.rpartition(".")[2].lower() not in figure.canvas.get_supported_filetypes():
            raise ValueError(f"--plot {arguments.plot} must end in .png, .svg or .pdf")
    data = options.read_input(arguments)
    counts = [threshold_of(data, support, None) for support in arguments.min_support or ()]
    counts += [threshold_of(data, None, count) for count in arguments.min_count or ()]
    grid = sweep.sweep(
        data, arguments.method, arguments.target, counts, arguments.threads,
        order=arguments.order, timeout=arguments.timeout, max_memory=arguments.max_memory,
    )  # fmt: skip
    runs = []
    try:
        for row in grid:
            runs.append(row)
            outcome = f"{row['seconds']:.3g} s" if row["status"] == "ok" else row["status"]
            print(
                f"{row['method']} {row['target']} at {row['min_count']}, threads {row['threads']}: {outcome}",
                file=sys.stderr,
            )
    finally:  # Ctrl-C keeps the runs that are done
        if runs:
            sweep.write_csv(runs, destination)
    if arguments.plot:
        for target, row_of_axes in zip(arguments.target, axes, strict=True):
            for column, ax in zip(PLOTTED, row_of_axes, strict=True):
                plot.sweep(
                    [row for row in runs if row["target"] == target], y=column, ax=ax
                ).set_title(target)
        plot._axes.save(figure, arguments.plot)
