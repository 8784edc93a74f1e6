"""Saving and pickling, for everything that the engine can turn into bytes."""

from typing import Any

from zdd._files import Destination, format_of


class Savable:
    def save(self, path: Destination) -> None:
        """Write a file that `zdd.load` reads. Labels must be numbers, strings, bytes or tuples of
        these. Saved patterns hold the rows, which their counts need, but not the rows' ids."""
        from zdd import _saved

        format_of(path, None, ["zdd"], "zdd")
        _saved.save(self, path)

    def __reduce__(self) -> tuple[Any, ...]:
        from zdd import _saved

        return _saved.reduce(self)
