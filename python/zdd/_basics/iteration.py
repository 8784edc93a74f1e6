"""Iterators that lose nothing silently when Ctrl-C or a limit interrupts them."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any

from zdd._basics.errors import ZddError


def records[T](kind: type[T], columns: Iterable[list[Any]]) -> Iterator[T]:
    """Named tuples. No Python code makes them, so Ctrl-C cannot fall within one."""
    make: Any = tuple.__new__
    return map(make, repeat(kind), zip(*columns, strict=True))


def joined[T](parts: Iterable[Iterable[T]]) -> Iterator[T]:
    """The parts end to end. An interrupted generator looks finished, so this one then raises."""
    is_finished = False

    def all_parts() -> Iterator[Iterable[T]]:
        nonlocal is_finished
        yield from parts
        is_finished = True

    def end() -> Any:
        if not is_finished:
            raise ZddError("this iteration was interrupted; start another")

    return chain(chain.from_iterable(all_parts()), iter(end, None))
