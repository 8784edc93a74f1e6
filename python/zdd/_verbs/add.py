"""Salleb and Vrain's loader, and their sparseness coefficient."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

from zdd import _core
from zdd._basics.arguments import integer
from zdd._basics.labels import Baskets, Items, Labels, encode
from zdd._basics.limits import Call, check, current_limits, one_call
from zdd._nouns.add import Add, bundled_cudd, variables
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.description import Sparseness

STREAM_ROWS = 256


@one_call
def sparseness(data: Dataset | Baskets, *, order: str | Items | None = "item") -> Sparseness:
    """The exact size of the data's ADD, and the coefficient. No ADD is built."""
    data = as_dataset(data)
    return Sparseness(
        *_core.sparseness(data._native, variables(data._labels, order)[1], current_limits())
    )


def growth(
    data: Dataset | Baskets, *, order: str | Items | None = "item", points: int = 100
) -> list[tuple[int, int]]:
    """(rows read, ADD nodes) at up to `points` evenly spaced places. No ADD is built."""
    with Call("measuring") as call:
        data = as_dataset(data)
        return _core.growth(
            data._native,
            variables(data._labels, order)[1],
            integer("points", points, 1),
            call.limits,
        )


def _load_stream(rows: Iterator[Items], order: Iterable[Hashable]) -> Add:
    labels, _ = variables(Labels(()), order)
    stream = _core.AddStream(range(len(labels)), bundled_cudd(), current_limits())
    while part := list(islice(rows, STREAM_ROWS)):
        sets, seen = encode(part)
        if unknown := [item for item in seen.items if item not in labels.code_of]:
            raise ValueError(f"a row has the item {unknown[0]!r}, which order does not list")
        sets.recode(labels.codes("a row", seen.items), current_limits())
        stream.push(sets)
        check()
    return Add(stream.finish(), labels)


@one_call
def load_add(
    data: Dataset | Baskets, *, order: str | Items | None = "item", stream: bool = False
) -> Add:
    """Load rows into an algebraic decision diagram, with multiplicities at its leaves.

    It is built bottom-up, and refused beforehand if it would not fit the memory budget. With
    `stream` it is built row by row, as in the paper. An iterator is then never held whole, so
    `order` must list all its items.
    """
    if stream and isinstance(data, Iterator):
        if order is None or isinstance(order, str):
            raise ValueError("order must list the items of a stream, which can be read only once")
        return _load_stream(data, order)
    return Add._of(as_dataset(data), order, bool(stream))
