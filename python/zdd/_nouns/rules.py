"""Association rules."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, Self, SupportsIndex, overload

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import LARGEST, choice, integer, overlap, real
from zdd._basics.extras import pl
from zdd._basics.history import recorded
from zdd._basics.iteration import joined, records
from zdd._basics.labels import Baskets, Items, Labels
from zdd._basics.limits import current_limits, lazy_limits, one_call, require_room
from zdd._io import preview, reports, tables
from zdd._io.files import Destination, format_of, writing
from zdd._nouns.counted import Counted
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.recommendations import Recommendations

FORMATS = ["csv", "spmf", "jsonl", "parquet", *reports.WRITERS, "zdd"]
# For a rule of a few items: its counts, and its measures as columns.
RULE_BYTES = 200
MEASURES = _core.Measure.__members__


class Rule(NamedTuple):
    antecedent: frozenset[Any]
    consequent: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float
    confidence: float
    lift: float


def rule_options(
    labels: Labels,
    min_confidence: float,
    min_lift: float | None,
    antecedent: Items | None,
    consequent: Items | None,
    max_consequent: int | None,
) -> tuple[Any, ...]:
    return (
        real("min_confidence", min_confidence),
        0 if min_lift is None else real("min_lift", min_lift),
        None if antecedent is None else labels.exact_codes("antecedent", antecedent),
        None if consequent is None else labels.exact_codes("consequent", consequent),
        LARGEST if max_consequent is None else integer("max_consequent", max_consequent, 1),
    )


def _with_known_items(baskets: Dataset | Baskets, labels: Labels) -> Dataset:
    """Refuses data whose items are all of another type or spelling, in which no rule would ever hold."""
    data = as_dataset(baskets)
    if data.items and not any(item in labels.code_of for item in data.items):
        labels.exact_codes("the baskets", data.items)
        cause = f"none of the baskets' items, such as {data.items[0]!r:.60}, is in the rules' data"
        warnings.warn(cause, stacklevel=4)
    return data


def top_options(k: int, by: str, per: str | None, max_overlap: float | None) -> tuple[Any, ...]:
    side = None if per is None else choice("per", per, _core.Side.__members__)
    most_overlap = overlap(max_overlap)
    return k, choice("by", by, MEASURES), side, most_overlap


class Rules(Counted):
    """Immutable rules, held as a diagram that is built when it is first needed. See `Patterns.rules`."""

    _native: _core.Rules
    _noun, _best_by = "rule", "lift"

    @property
    def node_count(self) -> int:
        """The nodes of the diagram, without its sinks."""
        return self._native.node_count(current_limits())

    @overload
    def __getitem__(self, index: SupportsIndex) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._indexed(index)

    def _batches(self, limits: _core.Limits) -> Iterator[_core.RuleBatch]:
        cursor = _core.RuleCursor(self._native, limits)
        while batch := cursor.next_batch():
            yield batch

    @one_call
    def __contains__(self, rule: object) -> bool:
        if not isinstance(rule, tuple) or len(rule) != len(Rule._fields):
            return False
        antecedent, consequent = rule[:2]
        if not all(item in self._labels.code_of for item in (*antecedent, *consequent)):
            return False
        alike = self.filter(
            antecedent=antecedent, consequent=consequent, include=[*antecedent, *consequent]
        )
        return rule in list(islice(alike, 1))

    def __bool__(self) -> bool:
        return not self._native.empty(current_limits())

    def __iter__(self) -> Iterator[Rule]:
        labeller, total, limits = (
            self._labels.labeller,
            self._data.total_weight,
            lazy_limits(),
        )

        def rules_of(batch: _core.RuleBatch) -> Iterator[Rule]:
            sides = (
                labeller.shared_frozensets(side, limits)
                for side in (batch.antecedents, batch.consequents)
            )
            measures = (batch.measure(MEASURES[name], total, limits) for name in Rule._fields[3:])
            columns = (column.tolist() for column in (*sides, batch.counts(), *measures))
            return records(Rule, columns)

        return joined(map(rules_of, self._batches(limits)))

    @recorded
    def filter(
        self,
        *,
        min_confidence: float | None = None,
        min_lift: float | None = None,
        antecedent: Items | None = None,
        consequent: Items | None = None,
        max_consequent: int | None = None,
        include: Items = (),
        exclude: Items = (),
        min_length: int | None = None,
        max_length: int | None = None,
        min_count: int | None = None,
    ) -> Rules:
        """The rules that meet these too. The last five are about both sides together."""
        labels = self._labels
        native = self._native.filter(
            rule_options(
                labels,
                0 if min_confidence is None else min_confidence,
                min_lift,
                antecedent,
                consequent,
                max_consequent,
            ),
            labels.constraints(min_length, max_length, include, exclude),
            0 if min_count is None else integer("min_count", min_count, 1),
            current_limits(),
        )
        return self._like(native)

    @recorded
    def top(
        self, k: int, by: str = "lift", per: str | None = None, max_overlap: float | None = None
    ) -> Rules:
        """The best `k` by a column of `to_pandas`: highest first, but lowest for "p_value". Ties go
        by count, then by antecedent and consequent, shorter first and then in item order.

        `per` gives the best `k` for each "antecedent" or "consequent". With `max_overlap`, a rule is
        skipped if its rows have a higher Jaccard index with those of a rule already taken.
        """
        return self._like(
            self._native.top(top_options(integer("k", k), by, per, max_overlap), current_limits())
        )

    @recorded
    def non_redundant(self) -> Rules:
        """Drops a rule if another has its consequent, a smaller antecedent and no less confidence."""
        return self._like(self._native.non_redundant(current_limits()))

    @recorded
    @one_call
    def evaluate(self, other_data: Dataset | Baskets) -> Rules:
        """The same rules in the same order, counted in other data. NaN is where a divisor is 0."""
        require_room(self.size, "rule", self.size * RULE_BYTES)
        other = _with_known_items(other_data, self._labels)
        native = self._native.evaluate(other._coded_as(self._labels)._native, current_limits())
        return self._wrap(native, self._labels, other._facts)

    @one_call
    def recommend_all(self, baskets: Dataset | Baskets, k: int = 5) -> Recommendations:
        """What `recommend` gives for each basket, with the rule behind each item."""
        data = _with_known_items(baskets, self._labels)
        rows = data._rows_in(self._labels)
        found = self._native.recommend_all(rows, integer("k", k), current_limits())
        return Recommendations(found, self._labels, data._facts.ids)

    def recommend(self, basket: Items, k: int = 5) -> list[Any]:
        """Up to `k` items that `basket` lacks, by their best rule's confidence and then its lift."""
        labels = self._labels
        codes = labels.basket_codes("basket", basket)
        return list(labels.decode(self._native.recommend(codes, integer("k", k), current_limits())))

    def _columns_of(self, batch: _core.RuleBatch) -> tables.Columns:
        limits, total = current_limits(), self._data.total_weight
        columns: tables.Columns = {
            "antecedents": batch.antecedents,
            "consequents": batch.consequents,
        }
        for name, measure in MEASURES.items():
            columns[name] = batch.measure(measure, total, limits)
            if name == "lift":  # mlxtend's share of rows with no missing value follows
                columns["representativity"] = np.ones(len(batch))
        return columns | {"count": batch.counts().view(np.int64)}

    def _columns(self) -> Iterator[tables.Columns]:
        """At least one batch, so that the columns are known."""
        yield from map(
            self._columns_of, self._batches(current_limits()) if self else [_core.RuleBatch()]
        )

    def _to_arrow(self, shares_text: bool) -> Any:
        require_room(self.size, "rule", self.size * RULE_BYTES)
        as_table = tables.arrow_tables(self._labels.items, shares_text)
        return as_table(self._columns_of(self._native.to_batch(current_limits())))

    @one_call
    def to_arrow(self) -> Any:
        """An Arrow table with the columns of `to_pandas`, and lists for the sides."""
        return self._to_arrow(shares_text=True)

    @one_call
    def to_polars(self) -> Any:
        """The same as a Polars frame."""
        return pl.DataFrame(self._to_arrow(shares_text=False))

    @one_call
    def to_pandas(self) -> Any:
        """A frame with mlxtend's columns, then count and the p_value of Fisher's exact test."""
        require_room(self.size, "rule", self.size * RULE_BYTES)
        labeller, parts, size, held = self._labels.labeller, [], 0, 0
        for columns in self._columns():
            sides = columns["antecedents"]
            size += len(sides)
            held += len(sides) * (
                256 + tables.frozenset_bytes(sides.n_entries // (len(sides) or 1))
            )
            require_room(size, "rule", held)
            parts.append(
                tables.with_sets_as(
                    lambda sets: labeller.shared_frozensets(sets, current_limits()), columns
                )
            )
        return tables.to_pandas(parts, size)

    def _used_codes(self) -> Iterator[int]:
        for batch in self._batches(current_limits()):
            for side in (batch.antecedents, batch.consequents):
                yield from side.used_codes(len(self._data.items), current_limits())

    @one_call
    def write(self, path: Destination, *, format: str | None = None) -> None:
        """Stream the rules as "csv", "spmf", "jsonl" or "parquet", write a workbook ("xlsx") or a page
        ("html"), or save them as "zdd". The default goes by the file's ending, or is CSV."""
        if (format := format_of(path, format, FORMATS, "csv")) == "zdd":
            return self._save(path)
        if format in reports.WRITERS:
            return self._write_report(format, path, self._columns(), self._used_codes)
        with writing(path) as file:
            tables.write(format, self._columns(), self._data.items, self._used_codes, file)

    def __repr__(self) -> str:
        return preview.rules_text(self)

    def _repr_html_(self) -> str:
        return preview.of_rules(self)
