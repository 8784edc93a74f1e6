"""Synthetic baskets."""

from zdd import _core
from zdd._basics.arguments import exact_integer, integer, real
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits, one_call
from zdd._io.rows import Rows
from zdd._nouns.dataset import Dataset


@one_call
def generate(
    *,
    rows: int,
    items: int,
    row_length: float,
    pattern_length: float,
    seed: int,
    patterns: int = 2000,
) -> Dataset:
    """Baskets after Agrawal and Srikant's generator, over the items 0 to `items` - 1.

    Rows are filled from `patterns` hidden itemsets. The two lengths are means: T10I4D100KN1000 is
    `row_length=10, pattern_length=4, rows=100_000, items=1000`. A seed always gives the same rows.
    """
    sets = _core.generate(
        (
            integer("rows", rows),
            integer("items", items, 1),
            real("row_length", row_length),
            real("pattern_length", pattern_length),
            exact_integer("seed", seed) % 2**64,
            integer("patterns", patterns, 1),
        ),
        current_limits(),
    )
    return Dataset._of(Rows(sets, Labels.adopt(sets, range(int(items)))))
