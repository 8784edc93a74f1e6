"""What a workbook and a page both show."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple
lazy import datetime

from zdd._basics import version
from zdd._basics.wording import counted, item_text
from zdd._io.tables import Columns


class Column(NamedTuple):
    style: str
    meaning: str


# In the order shown.
COLUMNS = {
    "itemsets": Column("items", "items that occur together"),
    "antecedents": Column("items", "if a row has all of these..."),
    "consequents": Column("items", "...it tends to have these too"),
    "count": Column(
        "whole", "the rows that have all the items; of the cases, where there are controls"
    ),
    "support": Column("share", "the count as a share of those rows"),
    "control_count": Column("whole", "the controls that have all the items"),
    "confidence": Column(
        "share", "of the rows with the antecedents, the share with the consequents"
    ),
    "lift": Column("ratio", "the confidence over the consequents' share of all rows; 1 is no link"),
    "growth": Column("ratio", "the share of the cases over that of the controls"),
    "leverage": Column("small", "the support beyond what chance would give"),
    "wracc": Column("small", "the cases beyond what chance would give, as a share of all rows"),
    "p_value": Column(
        "chance", "Fisher's exact test, not corrected for the number of findings tried"
    ),
    "log_p_value": Column("ratio", "its natural log, which does not round to 0"),
    "antecedent support": Column("share", "the share of rows with the antecedents"),
    "consequent support": Column("share", "the share of rows with the consequents"),
    "conviction": Column("ratio", "how many times as often it would fail by chance as it does"),
    "zhangs_metric": Column("ratio", "from -1, if the sides exclude each other, through 0 to 1"),
    "jaccard": Column("ratio", "of the rows with either side, the share with both"),
    "certainty": Column("ratio", "the share of the failures by chance that it avoids"),
    "kulczynski": Column("ratio", "the mean of the confidences in both directions"),
}


class Report(NamedTuple):
    noun: str
    size: int
    order: str | None
    """The column to sort by, unless they are ranked already."""
    facts: list[tuple[str, str]]
    """What was run, on what data."""
    batches: Iterator[Columns]
    """At least one."""
    items: Sequence[Hashable]
    used: Callable[[], Iterable[int]]
    """The codes that the batches will have."""

    def require_at_most(self, most: int, holder: str) -> None:
        if self.size > most:
            raise ValueError(
                f"{counted(self.size, self.noun)} are more than the {most:,} that {holder} holds. "
                "Choose the best with top, or write them all as .csv or .parquet"
            )

    def names(self) -> dict[int, str]:
        return {code: item_text(self.items[code]) for code in sorted(set(self.used()))}

    def about(self) -> list[tuple[str, str]]:
        written = f"{datetime.date.today().isoformat()}, by zdd {version.NUMBER}"
        return [("Result", counted(self.size, self.noun)), *self.facts, ("Written", written)]


def separator(names: Iterable[str]) -> str:
    """One that no name has, so that a list of names reads in one way only."""
    text = "\n".join(names)
    return next((mark for mark in (", ", "; ", " | ") if mark not in text), " • ")


def shown(batch: Columns) -> dict[str, Any]:
    """Without the column that only mlxtend needs."""
    return {name: batch[name] for name in COLUMNS if name in batch}
