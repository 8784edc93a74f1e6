"""Saving and pickling, for everything that the engine can turn into bytes."""

from collections.abc import Hashable
from typing import Any, Self

from zdd import _core
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits, one_call
from zdd._basics.per_row import NO_FACTS, RowFacts, RowIds
from zdd._basics.pickling import Picklable
from zdd._io import saved
from zdd._io.files import Destination, format_of


class Savable(Picklable):
    _native: Any
    _labels: Labels
    _facts = NO_FACTS
    _history: tuple[str, ...] = ()

    @classmethod
    def _wrap(cls, native: Any, labels: Labels, facts: RowFacts = NO_FACTS) -> Self:
        thing = cls.__new__(cls)
        thing._native, thing._labels, thing._facts = native, labels, facts
        return thing

    def _shareable(self) -> tuple[Any, Labels]:
        """A family shares its labels with the data that it came from. Only its own may leave."""
        if not hasattr(self._native, "trimmed"):
            return self._native, self._labels
        diagram, codes = self._native.trimmed(), [0] * len(self._labels)
        for new, old in enumerate(used := sorted(diagram.order())):
            codes[old] = new
        return diagram.renamed(codes), Labels(self._labels.decode(used))

    @one_call
    def save(self, path: Destination) -> None:
        """Write a file that `zdd.load` reads. Labels must be numbers, strings, bytes or tuples of
        these. Saved patterns and rules hold the rows, which their counts need, but not the rows' ids or classes."""
        format_of(path, None, ["zdd"], "zdd")
        self._save(path)

    def _save(self, path: Destination) -> None:
        saved.save(*self._shareable(), RowFacts(fitted=self._facts.fitted), path)

    def _state(self) -> dict[str, Any]:
        """Pickles take any labels, so those go beside the engine's bytes."""
        native, labels = self._shareable()
        content = _core.to_bytes(native, current_limits())
        facts = self._facts._asdict() | {"ids": tuple(self._facts.ids)}
        return {"content": content, "items": labels.items, "history": self._history, **facts}

    @classmethod
    def _restored(
        cls,
        content: bytes,
        items: tuple[Hashable, ...],
        ids: tuple[Any, ...],
        history: tuple[str, ...] = (),
        **facts: Any,
    ) -> Self:
        native = _core.from_bytes(content, "the pickle", current_limits())[0]
        thing = cls._wrap(native, Labels(items), RowFacts(RowIds(*ids), **facts))
        thing._history = history
        return thing
