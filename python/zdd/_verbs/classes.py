"""The searches for sets that tell one group of rows from another."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import choice, integer, optional_integer, real
from zdd._basics.history import recorded
from zdd._basics.labels import Baskets, Items, in_item_order
from zdd._basics.limits import Call, current_limits
from zdd._basics.search import TARGETS
from zdd._basics.wording import counted
from zdd._nouns.contrasts import MEASURES, Contrasts, top_options
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._verbs.mine import optional_threshold, threshold_of
lazy from zdd._io.readers import table

CLASSES_SHOWN = 20
RANKINGS = {name: MEASURES[name] for name in ("wracc", "p_value")}
HYPOTHESES = {name: TARGETS[name] for name in ("closed", "generators")}

Case = Dataset | Baskets | Hashable


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _names_a_class(data: Dataset, case: Case) -> bool:
    if isinstance(case, tuple | frozenset) and data._facts.classes is not None:
        return case in data._facts.classes or not all(map(_is_collection, case))
    return not _is_collection(case)


def _by_class(data: Dataset, case: Case) -> tuple[Dataset, Dataset]:
    if data._facts.classes is None:
        raise TypeError(
            f"the data has no classes, so it has no class {case!r}. Read it with classes=..., "
            "or pass the cases and the controls as two datasets"
        )
    column = table.Column.of("classes", list(data._facts.classes))
    names = column.by_code()
    # A text file's classes are text, and a command's arguments are.
    own = [code for code, name in enumerate(names) if name == case]
    is_case = np.isin(
        column.codes, own or [code for code, name in enumerate(names) if str(name) == str(case)]
    )
    if is_case.all() or not is_case.any():
        known = in_item_order(names)
        listed = ", ".join(map(repr, known[:CLASSES_SHOWN])) or "none"
        more = f" and {len(known) - CLASSES_SHOWN:,} more" * (len(known) > CLASSES_SHOWN)
        cause = (
            f"every row has the class {case!r}, so there are no controls"
            if is_case.any()
            else f"no row has the class {case!r}"
        )
        raise ValueError(f"{cause}. The classes are {listed}{more}")
    cases, controls = (
        Dataset._wrap(
            data._native.take(rows, current_limits()), data._labels, data._facts.take(rows)
        )
        for rows in (np.flatnonzero(is_case), np.flatnonzero(~is_case))
    )
    return cases, controls


def _groups(data: Dataset | Baskets, case: Case) -> tuple[Dataset, Dataset]:
    """The cases and the controls, in one coding of their items."""
    data = as_dataset(data)
    if _names_a_class(data, case):
        return _by_class(data, case)
    baskets: Any = case
    if isinstance(case, list) and data._facts.classes and not all(map(_is_collection, case)):
        raise TypeError(f"name one class, or pass the controls' rows, not {case!r:.60}")
    controls = as_dataset(baskets)
    for name, group in (("cases", data), ("controls", controls)):
        if not group.n_rows:
            raise ValueError(f"{name} has no rows")
    labels = data._labels.merged(controls._labels)
    return data._coded_as(labels), controls._coded_as(labels)


def _result(native: _core.Contrasts, cases: Dataset, controls: Dataset) -> Contrasts:
    fitted = (*cases._facts.fitted, *(cases.n_rows + row for row in controls._facts.fitted))
    return Contrasts._wrap(native, cases._labels, cases._facts._replace(fitted=fitted))


def _most_count(controls: Dataset, max_support: float) -> int:
    """The greatest count whose support is at most `max_support`."""
    support = real("max_support", max_support)
    if not 0 <= support <= 1:
        raise ValueError(f"max_support must be from 0 to 1, not {max_support}")
    return (
        controls.total_weight
        if support == 1
        else controls._native.count_for_support(math.nextafter(support, 2)) - 1
    )


@recorded
def contrast(
    cases: Dataset | Baskets,
    controls: Case,
    *,
    min_support: float | None = None,
    max_support: float = 0.0,
    minimal: bool = True,
    min_count: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    include: Items = (),
    exclude: Items = (),
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    progress: bool | None = None,
) -> Contrasts:
    """The sets with at least `min_support` in `cases` and at most `max_support` in `controls`.

    The two may also be data with classes, and the class of the cases. With `minimal`, it gives only
    the sets of which no proper subset is one. The other options are `mine`'s.
    """
    with Call("mining", timeout, max_memory, threads, progress) as call:
        cases, controls = _groups(cases, controls)
        options = (
            threshold_of(cases, min_support, min_count),
            _most_count(controls, max_support),
            bool(minimal),
            cases._labels.constraints(min_length, max_length, include, exclude),
        )
        found = _core.contrast(cases._native, controls._native, options, call.limits)
        return _result(found, cases, controls)


@recorded
def subgroups(
    data: Dataset | Baskets,
    case: Case,
    *,
    top_k: int = 10,
    by: str = "wracc",
    max_overlap: float | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    include: Items = (),
    exclude: Items = (),
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    progress: bool | None = None,
) -> Contrasts:
    """The best `top_k` sets that are commoner in the class `case` than in the other rows, exactly.

    `data` and `case` may also be the cases and the controls. `by` is "wracc", or Fisher's one-sided
    "p_value", which is not corrected for the search. Sets with the same rows are one subgroup, shown
    as the shortest of them. `max_overlap` is as for `Contrasts.top`. Thresholds are on the cases.
    """
    top = top_options(integer("top_k", top_k), choice("by", by, RANKINGS), max_overlap)
    with Call("mining", timeout, max_memory, threads, progress) as call:
        cases, controls = _groups(data, case)
        options = (
            top,
            optional_threshold(cases, min_support, min_count),
            optional_integer("max_length", max_length),
            cases._labels.exact_codes("include", include),
            cases._labels.exact_codes("exclude", exclude),
        )
        found = _core.subgroups(cases._native, controls._native, options, call.limits)
        return _result(found, cases, controls)


@recorded
def significant(
    data: Dataset | Baskets,
    case: Case,
    *,
    alpha: float = 0.05,
    alternative: str = "two-sided",
    target: str | None = None,
    min_count: int = 1,
    max_length: int | None = None,
    exclude: Items = (),
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    progress: bool | None = None,
) -> Contrasts:
    """Every set whose share differs between the class `case` and the other rows by more than chance.

    The chance of any false finding is at most `alpha`, by Tarone's correction. `data` and `case` may
    also be the cases and the controls. `alternative="greater"` looks only for sets that are commoner
    in the cases. The sets tested are the "closed" sets of all rows, or their "generators", which are
    the default with a `max_length`. `exclude` drops its items first; `min_count` is on all rows.
    """
    with Call("mining", timeout, max_memory, threads, progress) as call:
        cases, controls = _groups(data, case)
        if fitted := len(cases._facts.fitted) + len(controls._facts.fitted):
            raise ValueError(
                f"the cuts or the columns of this data were chosen with the classes of {counted(fitted, 'row')} "
                "of it, so its p-values would be false. Cut at quantiles, with method='quantile' and "
                "no top, or test on held-out samples that the Discretizer was not fitted on"
            )
        options = (
            real("alpha", alpha),
            choice("alternative", alternative, _core.Alternative.__members__),
            None if target is None else choice("target", target, HYPOTHESES),
            integer("min_count", min_count, 1),
            optional_integer("max_length", max_length),
            cases._labels.exact_codes("exclude", exclude),
        )
        found = _core.significant(cases._native, controls._native, options, call.limits)
        return _result(found, cases, controls)
