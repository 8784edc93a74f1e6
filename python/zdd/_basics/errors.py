"""The library's own exceptions."""

from typing import Any


class ZddError(Exception):
    """The base of the errors below."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Without this, Dask's pickler calls MemoryError.__new__, which refuses our subclass.
        return type(self), self.args, vars(self)


class InputError(ZddError, ValueError):
    """Data that cannot be read. The message names the file, the line and the cause."""


class MemoryLimitError(ZddError, MemoryError):
    """The call needed more than its memory budget."""


class TimeLimitError(ZddError, TimeoutError):
    """The call ran past its timeout."""
