"""Association rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self

from zdd import _core
from zdd._basics.arguments import LARGEST, choice, integer, real
from zdd._basics.columns import as_list
from zdd._basics.iteration import joined, records
from zdd._basics.labels import Items, Labels, as_itemset
from zdd._basics.late import np
from zdd._basics.limits import current_limits, lazy_limits, one_call, require_room
from zdd._basics.pickling import Picklable
from zdd._basics.wording import counted
from zdd._io import preview, tables
from zdd._io.files import Destination, format_of, writing
from zdd._nouns.dataset import Dataset

FORMATS = ["csv", "spmf", "jsonl", "parquet"]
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
    if not 0 <= real("min_confidence", min_confidence) <= 1:
        raise ValueError(f"min_confidence must be from 0 to 1, not {min_confidence}")
    return (
        float(min_confidence),
        0 if min_lift is None else real("min_lift", min_lift),
        None if antecedent is None else labels.exact_codes("antecedent", antecedent),
        None if consequent is None else labels.exact_codes("consequent", consequent),
        LARGEST if max_consequent is None else integer("max_consequent", max_consequent, 1),
    )


def settled(name: str, items: Items | None) -> tuple[Any, ...] | None:
    """A copy to record, which the caller cannot change or use up."""
    return None if items is None else tuple(as_list(as_itemset(name, items)))


class Rules(Picklable):
    """Immutable rules, worked out as they are listed. See `Patterns.rules`."""

    _native: _core.Rules
    _data: Dataset
    _origin: tuple[Any, str, dict[str, Any]]
    """The call that made them, which is also how they pickle."""

    @classmethod
    def _recorded(
        cls, native: _core.Rules, data: Dataset, source: Any, method: str, **arguments: Any
    ) -> Self:
        rules = cls.__new__(cls)
        rules._native, rules._data, rules._origin = native, data, (source, method, arguments)
        return rules

    @classmethod
    def _of(cls, sets: Any, **options: Any) -> Self:
        options |= {side: settled(side, options[side]) for side in ("antecedent", "consequent")}
        native = _core.Rules(sets._native, rule_options(sets._labels, **options))
        return cls._recorded(native, sets._data, sets, "rules", **options)

    def _state(self) -> dict[str, Any]:
        return dict(zip(("source", "method", "arguments"), self._origin, strict=True))

    @classmethod
    def _restored(cls, source: Any, method: str, arguments: dict[str, Any]) -> Any:
        """An item that the data lacks is replaced by None, so that no near one can refuse the call."""
        known = source._data._labels.code_of
        for key in ("antecedent", "consequent", "include", "exclude"):
            if arguments.get(key):
                arguments[key] = [item if item in known else None for item in arguments[key]]
        return getattr(source, method)(**arguments)

    def _batches(self, limits: _core.Limits) -> Iterator[_core.RuleBatch]:
        cursor = _core.RuleCursor(self._native, limits)
        while batch := cursor.next_batch():
            yield batch

    @cached_property
    def size(self) -> int:
        """The exact number of rules. It takes one pass over them."""
        return self._native.size(current_limits())

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return next(self._batches(current_limits()), None) is not None

    def __iter__(self) -> Iterator[Rule]:
        labeller, total, limits = (
            self._data._labels.labeller,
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
        antecedent, consequent = (
            settled("antecedent", antecedent),
            settled("consequent", consequent),
        )
        include, exclude = settled("include", include) or (), settled("exclude", exclude) or ()
        arguments = {key: value for key, value in locals().items() if key != "self"}
        labels = self._data._labels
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
        return self._recorded(native, self._data, self, "filter", **arguments)

    def top(self, k: int, by: str = "lift") -> Rules:
        """The best `k` by a column of `to_pandas`: highest first, but lowest for "p_value". Ties go
        by count, then by antecedent and consequent, shorter first and then in item order."""
        native = self._native.top(integer("k", k), choice("by", by, MEASURES), current_limits())
        return self._recorded(native, self._data, self, "top", k=k, by=by)

    def non_redundant(self) -> Rules:
        """Drops a rule if another has its consequent, a smaller antecedent and no less confidence."""
        return self._recorded(
            self._native.non_redundant(current_limits()), self._data, self, "non_redundant"
        )

    def recommend(self, basket: Items, k: int = 5) -> list[Any]:
        """Up to `k` items that `basket` lacks, by their best rule's confidence and then its lift."""
        labels = self._data._labels
        codes = labels.basket_codes("basket", basket)
        return list(labels.decode(self._native.recommend(codes, integer("k", k), current_limits())))

    def _columns(self) -> Iterator[tables.Columns]:
        """At least one batch, so that the columns are known."""
        limits, total = current_limits(), self._data.total_weight
        for batch in self._batches(limits) if self else [_core.RuleBatch()]:
            columns: tables.Columns = {
                "antecedents": batch.antecedents,
                "consequents": batch.consequents,
            }
            for name, measure in MEASURES.items():
                columns[name] = batch.measure(measure, total, limits)
                if name == "lift":  # mlxtend's share of rows with no missing value follows
                    columns["representativity"] = np.ones(len(batch))
            yield columns | {"count": batch.counts().view(np.int64)}

    @one_call
    def to_pandas(self) -> Any:
        """A frame with mlxtend's columns, then count and the p_value of Fisher's exact test."""
        labeller, parts, size, held = self._data._labels.labeller, [], 0, 0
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
        """Stream the rules as "csv", "spmf", "jsonl" or "parquet". The default goes by the file's
        ending, or is CSV."""
        format = format_of(path, format, FORMATS, "csv")
        with writing(path) as file:
            tables.write(format, self._columns(), self._data.items, self._used_codes, file)

    def __repr__(self) -> str:
        """Counting them can take long, so the number shows only once it is known."""
        known = counted(self.size, "rule") if "size" in vars(self) else "not counted yet"
        return f"<Rules: {known}>"

    def _repr_html_(self) -> str:
        return preview.of_rules(self)
