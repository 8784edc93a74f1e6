"""The three commands that tell one class from the others."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, NamedTuple

import zdd
from zdd import _core
from zdd._basics.labels import in_item_order
from zdd._basics.wording import counted, itemset_text
from zdd._cli import options, results, summary
from zdd._io.files import format_of
from zdd._nouns.contrasts import FORMATS, MEASURES
from zdd._verbs.classes import HYPOTHESES, RANKINGS


def _add_groups(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "--case",
        required=True,
        metavar="VALUE",
        help="the class of the cases; the rest are controls",
    )


def _add_threshold(parser: ArgumentParser, required: bool) -> None:
    threshold = parser.add_mutually_exclusive_group(required=required)
    threshold.add_argument("--min-support", type=options.share, metavar="S", help="of the cases")
    threshold.add_argument("--min-count", type=options.count, metavar="N", help="in the cases")


def _add_ranking(parser: ArgumentParser, measures: Any, default: str, k: int | None = None) -> None:
    parser.set_defaults(usual_by=default)
    parser.add_argument(
        "--top",
        "--top-k",
        type=int,
        default=k,
        metavar="K",
        help=f"the best K; default: {k or 'all'}",
    )
    parser.add_argument("--by", choices=measures, help=f"default: {default}")
    options.add_max_overlap(parser, "set")


def _add_contrast(parser: ArgumentParser) -> None:
    _add_threshold(parser, required=True)
    parser.add_argument(
        "--max-support", type=options.share, metavar="S", help="of the controls; default: 0"
    )
    parser.add_argument(
        "--no-minimal", dest="minimal", action="store_false", help="their supersets too"
    )
    _add_ranking(parser, MEASURES, "count")
    results.add_constraints(parser)


def _add_subgroups(parser: ArgumentParser) -> None:
    _add_threshold(parser, required=False)
    _add_ranking(parser, RANKINGS, "wracc", summary.TOP)
    results.add_constraints(parser, ["max_length", "include", "exclude"])


def _add_significant(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--alpha", type=options.share, help="the chance of any false finding; default: 0.05"
    )
    parser.add_argument(
        "--alternative", choices=_core.Alternative.__members__, help="default: two-sided"
    )
    parser.add_argument(
        "--target", choices=HYPOTHESES, help="default: closed, but generators with --max-length"
    )
    parser.add_argument("--min-count", type=options.count, metavar="N", help="in all rows")
    _add_ranking(parser, MEASURES, "p_value")
    results.add_constraints(parser, ["max_length", "exclude"])


def print_text(sets: zdd.Contrasts, best: zdd.Contrasts, noun: str, by: str) -> None:
    cases, controls = sets.data.total_weight, sets.controls.total_weight
    print(
        f"{counted(sets.size, noun)}, from {counted(cases, 'case')} and {counted(controls, 'control')}"
    )
    if sets.tested is None:
        print("The p-values are one-sided, and not corrected for the search.", flush=True)
    elif sets.tested:
        print(sets._correction(), flush=True)
    else:
        print("No set is in enough rows to reach a corrected threshold.")
    rows = [
        (
            f"{found.count:,} ({found.support:.1%})",
            f"{found.control_count:,} ({found.control_count / max(controls, 1):.1%})",
            f"{found.wracc:.4f}",
            summary.chance_text(found.log_p_value),
            itemset_text(in_item_order(list(found.items)), summary.ITEMS),
        )
        for found in best
    ]
    if rows:
        header = ("cases", "controls", "wracc", "p_value", f"top {len(rows)} by {by}")
        summary.print_table(header, rows, text_last=True)


def report(sets: zdd.Contrasts, destination: Any, arguments: Namespace, noun: str) -> None:
    """The ranking chooses what is shown or written. The summary is of them all."""
    by, k, overlap = arguments.by or arguments.usual_by, arguments.top, arguments.max_overlap
    if destination:
        is_ranked = (k, arguments.by, overlap) != (None, None, None)
        chosen = sets.top(sets.size if k is None else k, by, overlap) if is_ranked else sets
        chosen.write(
            destination, format=format_of(destination, arguments.format, FORMATS, FORMATS[0])
        )
    if arguments.json:
        tests = {"threshold": sets.threshold, "tested": sets.tested}
        print(json.dumps(summary.as_dict(sets) | tests))
    elif not destination:
        print_text(sets, sets.top(summary.TOP if k is None else k, by, overlap), noun, by)


class Command(NamedTuple):
    description: str
    search: Callable[..., zdd.Contrasts]
    noun: str
    add_own: Callable[[ArgumentParser], None]
    keys: tuple[str, ...]

    def add_arguments(self, parser: ArgumentParser) -> None:
        _add_groups(parser)
        self.add_own(parser)
        results.add_output(parser, FORMATS)
        options.add_limits(parser)

    def run(self, arguments: Namespace) -> None:
        destination = results.destination(arguments, FORMATS)
        data = options.read_input(arguments)
        if data.classes is None:
            raise ValueError("the data has no classes; name their column with --classes")
        given = {key: value for key in self.keys if (value := getattr(arguments, key)) is not None}
        given |= results.constraints(arguments, data.items)
        if "by" in self.keys:  # the search itself ranks
            given["top_k"] = arguments.top
            arguments.max_overlap = None
        report(self.search(data, arguments.case, **given), destination, arguments, self.noun)


CONTRAST = Command(
    "Find the sets that are frequent in one class and rare in the others.",
    zdd.contrast,
    "contrast",
    _add_contrast,
    ("min_support", "min_count", "max_support", "minimal"),
)
SUBGROUPS = Command(
    "Find the sets that best tell one class from the others, with no threshold.",
    zdd.subgroups,
    "subgroup",
    _add_subgroups,
    ("min_support", "min_count", "by", "max_overlap"),
)
SIGNIFICANT = Command(
    "Find every set that differs between one class and the others by more than chance.",
    zdd.significant,
    "significant set",
    _add_significant,
    ("alpha", "alternative", "target", "min_count"),
)
