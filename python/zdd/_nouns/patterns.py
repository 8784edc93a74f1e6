"""Mined sets, with the rows that give their counts."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, Self, SupportsIndex, overload

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import LARGEST, integer
from zdd._basics.extras import pl
from zdd._basics.history import recorded, step
from zdd._basics.iteration import joined
from zdd._basics.labels import Baskets, Items
from zdd._basics.limits import (
    Call,
    affords,
    check,
    current_limits,
    lazy_limits,
    one_call,
    require_room,
)
from zdd._basics.search import TARGETS
from zdd._io import lines, reports, tables
from zdd._io.files import Destination, format_of, writing
from zdd._nouns.counted import Counted
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.family import Family
from zdd._nouns.rules import Rules, rule_options
from zdd._nouns.sets import Sets, cursor
from zdd._nouns.stats import Stats
from zdd._nouns.weighted import WeightedFamily

FORMATS = ["fimi", "spmf", "csv", "jsonl", "parquet", *reports.WRITERS, "zdd"]
# Sets and items in a batch that stays in the processor's cache, and in a group of a file's rows.
SMALL_BATCH, LARGE_BATCH = (4096, 1 << 16), (1 << 17, 1 << 21)
# A set's offset, count and support; an item's code; and a cell of a matrix in its three forms.
SET_BYTES, ITEM_BYTES, CELL_BYTES = 24, 4, 17


class Pattern(NamedTuple):
    items: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float


class Arrays(NamedTuple):
    offsets: Any
    codes: Any
    """Positions in the dataset's `items`, ascending within a set."""
    counts: Any

    @classmethod
    def _of(cls, batch: _core.Batch) -> Arrays:
        offsets, codes = batch.sets.take_arrays()
        return cls(offsets.view(np.int64), codes.view(np.int32), batch.take_counts().view(np.int64))


class Patterns(Sets, Counted):
    """The result of `zdd.mine`: a diagram of sets. Counts are worked out as sets are listed.

    `|`, `&`, `-` and `^` go by label. Over two datasets they give a `Family`. `&` has the higher
    `min_count` of the two, and `|` and `^` the lower.
    """

    _native: _core.Patterns
    _has_only_counts = True

    @property
    def _diagram(self) -> _core.Family:
        return self._native.family(current_limits())

    @property
    def min_count(self) -> int:
        """The threshold that the sets were mined at. Queries keep it."""
        return self._native.min_count

    @property
    def stats(self) -> Stats:
        """What the mining run cost."""
        return Stats(self)

    @property
    def family(self) -> Family:
        """The same sets without counts."""
        return Family._wrap(self._diagram, self._labels)

    @recorded
    def weighted(self) -> WeightedFamily:
        """The same sets with their counts as weights."""
        return WeightedFamily._wrap(self._native.weighted(current_limits()), self._labels)

    def __iter__(self) -> Iterator[Pattern]:
        return cursor(self._native).patterns(
            self._labels.labeller, Pattern, self._data.total_weight
        )

    def tuples(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Each set as (items in item order, count): the quickest way to Python objects."""
        return cursor(self._native).tuples(self._labels.labeller)

    def __contains__(self, items: Any) -> bool:
        return super().__contains__(items.items if hasattr(items, "support") else items)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._indexed(index)

    @recorded
    def filter(
        self,
        *,
        include: Items = (),
        exclude: Items = (),
        within: Items | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        min_count: int | None = None,
    ) -> Self:
        """The sets with all of `include`, none of `exclude`, and nothing outside `within`."""
        constraints = self._labels.constraints(min_length, max_length, include, exclude, within)
        least = 0 if min_count is None else integer("min_count", min_count, 1)
        return self._like(self._native.filter(constraints, least, current_limits()))

    @recorded
    def top(self, k: int) -> Self:
        """The best `k` sets, listed by count, then shorter first, then in item order."""
        k = integer("k", k)
        with Call("choosing") as call:
            self._require_room_to_choose(min(k, self.size))
            return self._like(self._native.top(k, call.limits))

    def by_count(self) -> dict[int, int]:
        """The number of sets of each count."""
        return self._native.by_count(current_limits())

    def _only(self, target: str) -> Self:
        with Call("sifting") as call:
            return self._like(self._native.only(TARGETS[target], call.limits))

    @recorded
    def closed(self) -> Self:
        """The members that are closed in the dataset."""
        return self._only("closed")

    @recorded
    def maximal(self) -> Self:
        """The members that are maximal in the dataset at `min_count`."""
        return self._only("maximal")

    @recorded
    def generators(self) -> Self:
        """The members that are generators in the dataset."""
        return self._only("generators")

    def _has_same_rows(self, other: Patterns) -> bool:
        mine, theirs = self._data, other._data
        return mine is theirs or (
            mine.items == theirs.items and mine._native.equals(theirs._native)
        )

    def _coded_as(self, data: Dataset) -> Patterns:
        """These sets over `data`, which has their rows and more items."""
        codes = data._labels.codes("items", self._labels.items)
        return Patterns(self._native.renamed(codes, data._native, current_limits()), data)

    def _over_same_rows(self, other: Patterns) -> tuple[Patterns, Patterns] | None:
        """Both in one coding. The cases of contrasts have codes for the controls' items too."""
        if self._has_same_rows(other):
            return self, other
        fewer, more = sorted((self, other), key=lambda sets: len(sets._labels))
        if (
            len(fewer._data) != len(more._data)
            or more._labels.merged(fewer._labels) is not more._labels
            or not fewer._data._coded_as(more._labels)._native.equals(more._data._native)
        ):
            return None
        recoded = fewer._coded_as(more._data)
        return (recoded, more) if fewer is self else (more, recoded)

    @one_call
    def _combine(self, operation: _core.SetOperation, other: object) -> Any:
        if not isinstance(other, Patterns):
            return self.family._combine(operation, other)
        if not (both := self._over_same_rows(other)):
            return self.family._combine(operation, other.family)
        native = both[0]._native.combine(operation, both[1]._native, current_limits())
        if operation == _core.SetOperation.subtract:
            sets = both[0]._like(native)
        else:
            richer, plainer = sorted(both, key=lambda one: one._has_only_counts)
            sets = richer._joined_with(plainer, native, operation == _core.SetOperation.intersect)
        sets._history = (*self._history, step(operation.name, (other,), {}))
        return sets

    def _joined_with(self, other: Patterns, native: _core.Patterns, only_own: bool) -> Patterns:
        """`only_own` says that every member of `native` is one of these."""
        return self._like(native)

    def __or__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.unite, other)

    def __and__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.intersect, other)

    def __sub__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.subtract, other)

    def __xor__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.symmetric_difference, other)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    @one_call
    def __rsub__(self, other: Family) -> Family:
        return other - self.family if isinstance(other, Family) else NotImplemented

    @one_call
    def __eq__(self, other: object) -> bool:
        """The same sets with the same counts."""
        if not isinstance(other, Patterns):
            return NotImplemented
        if self._has_same_rows(other):
            rest = partial(self._native.combine, _core.SetOperation.subtract, other._native)
            return self.size == other.size and rest(current_limits()).empty
        return self.family == other.family and self.weighted() == other.weighted()

    def __hash__(self) -> int:
        return hash(self.size)

    @recorded
    def rules(
        self,
        *,
        min_confidence: float = 0,
        min_lift: float | None = None,
        antecedent: Items | None = None,
        consequent: Items | None = None,
        max_consequent: int | None = 1,
    ) -> Rules:
        """Every split of a member into antecedent and consequent that meets the thresholds.

        `antecedent` and `consequent` list the items that each side may have. `max_consequent=None`
        allows consequents of any length.
        """
        options = rule_options(
            self._labels, min_confidence, min_lift, antecedent, consequent, max_consequent
        )
        return Rules(_core.Rules(self._native, options), self._data)

    def _batches(self, limits: _core.Limits, sets: int, items: int) -> Iterator[_core.Batch]:
        """At least one, so that the columns are known."""
        listing, done = _core.Cursor(self._native, limits), 0
        while (batch := listing.next_batch(sets, items)) or not (done or self):
            done += len(batch) or 1
            yield batch

    def _columns(self, batch: _core.Batch) -> tables.Columns:
        """Uses up the batch."""
        counts, total = batch.take_counts().view(np.int64), max(self._data.total_weight, 1)
        # Past 2^53 a count is no float, and only Python's own division rounds once.
        supports = (
            counts / total if total < 2**53 else np.array([n / total for n in counts.tolist()])
        )
        return {"support": supports, "itemsets": batch.sets, "count": counts}

    def _all_columns(self, batch_size: tuple[int, int]) -> Iterator[tables.Columns]:
        done = 0
        for batch in self._batches(current_limits(), *batch_size):
            check(share=done / (self.size or 1))
            done += len(batch)
            yield self._columns(batch)

    def _require_room(self, bytes_of: Callable[[int], int]) -> None:
        """Looks at the lengths only where the shortest and the longest possible would not settle it."""
        require_room(self.size, "set", self.size * bytes_of(0))
        if not affords(self.size * bytes_of(len(self._labels))):
            sizes = self.by_length().items()
            require_room(self.size, "set", sum(n * bytes_of(length) for length, n in sizes))

    def _whole(self, item_bytes: int = ITEM_BYTES) -> _core.Batch:
        with Call("listing") as call:
            self._require_room(lambda length: SET_BYTES + item_bytes * length)
            return self._native.to_batch(call.limits)

    def to_pandas(self) -> Any:
        """A frame with the columns support, itemsets (frozensets) and count."""
        with Call("listing"):
            self._require_room(tables.frozenset_bytes)
            as_objects = partial(tables.with_sets_as, self._labels.labeller.frozensets)
            return tables.to_pandas(map(as_objects, self._all_columns(SMALL_BATCH)), self.size)

    @one_call
    def to_arrow(self) -> Any:
        """An Arrow table with the columns support, itemsets (lists) and count."""
        as_table = tables.arrow_tables(self._labels.items, shares_text=True)
        return as_table(self._columns(self._whole(3 * ITEM_BYTES)))

    @one_call
    def to_polars(self) -> Any:
        """A Polars frame with the columns support, itemsets (lists) and count."""
        as_frame, as_table = (
            pl.DataFrame,
            tables.arrow_tables(self._labels.items, shares_text=False),
        )
        longest = max((len(str(item)) for item in self._labels.items), default=0)
        return as_frame(as_table(self._columns(self._whole(6 * ITEM_BYTES + longest))))

    def to_arrays(self) -> Arrays:
        """NumPy arrays: set `i` is `codes[offsets[i]:offsets[i + 1]]`, with `counts[i]`."""
        return Arrays._of(self._whole())

    def batches(self, n: int) -> Iterator[Arrays]:
        """The same arrays for `n` sets at a time."""
        n = min(integer("n", n, 1), self.size)
        require_room(n, "set", n * SET_BYTES)
        return joined(
            [Arrays._of(batch)] for batch in self._batches(lazy_limits(), n, LARGEST) if batch
        )

    @one_call
    def covers(self, data: Dataset | Baskets | None = None) -> Any:
        """A sparse matrix with a row for each row of `data` and a column for each set, true where
        the row holds the set. Items go by label; the default is the mined data."""
        rows = (self._data if data is None else as_dataset(data))._coded_as(self._labels)
        covers = _core.covering_rows(rows._native, self._whole().sets, current_limits())
        require_room(self.size, "set", self.size * SET_BYTES + covers.n_entries * CELL_BYTES)
        return tables.to_matrix(covers, rows.n_rows)

    def _origin(self) -> list[tuple[str, str]]:
        return [
            *super()._origin(),
            *[("Least count", f"{self.min_count:,}")] * (self.min_count > 1),
        ]

    def write(self, path: Destination, *, format: str | None = None) -> None:
        """Stream the sets to a path or a binary file as "fimi", "spmf", "csv", "jsonl" or "parquet",
        or write a workbook ("xlsx") or a page ("html"). The default goes by the file's ending, or is
        FIMI. "zdd" is the same as `save`."""
        format, items = format_of(path, format, FORMATS, "fimi"), self._labels.items
        with Call("writing") as call:
            if format == "zdd":
                return self._save(path)
            used, first = partial(self._native.by_item, call.limits), ["itemsets", "count"]
            if format in reports.WRITERS:
                return self._write_report(format, path, self._all_columns(SMALL_BATCH), used)
            with writing(path, self.size // 8 if format == "parquet" else self.size * 4) as file:
                if format == "parquet" or (
                    not self._has_only_counts and format in ("csv", "jsonl")
                ):
                    batches = (
                        dict.fromkeys(first) | batch for batch in self._all_columns(LARGE_BATCH)
                    )
                    return tables.write(format, batches, items, used, file)
                layout = lines.layout(format, [*first, "support"], items, used)
                file.write(layout.header.encode())
                self._native.write_lines(file.write, layout.for_sets(), call.limits)
