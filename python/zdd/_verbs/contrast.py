"""The search for sets that are frequent in one group of rows and rare in another."""

import math

from zdd import _core
from zdd._basics.arguments import real
from zdd._basics.columns import as_list
from zdd._basics.labels import Baskets, Items, as_itemset
from zdd._basics.limits import Call
from zdd._nouns.contrasts import Contrasts
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._verbs.mine import threshold_of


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


def contrast(
    cases: Dataset | Baskets,
    controls: Dataset | Baskets,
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

    With `minimal`, only those of which no proper subset is one. The other options are `mine`'s.
    """
    with Call("mining", timeout, max_memory, threads, progress) as call:
        cases, controls = as_dataset(cases), as_dataset(controls)
        if not controls.n_rows:
            raise ValueError("controls has no rows")
        only_in_controls = set(controls.items) - set(cases.items)
        exclude = [
            item for item in as_list(as_itemset("exclude", exclude)) if item not in only_in_controls
        ]
        controls = controls._coded_as(cases._labels)
        options = (
            threshold_of(cases, min_support, min_count),
            _most_count(controls, max_support),
            bool(minimal),
            cases._labels.constraints(min_length, max_length, include, exclude),
        )
        return Contrasts(
            _core.contrast(cases._native, controls._native, options, call.limits), cases, controls
        )
