"""The library's own exceptions."""


class ZddError(Exception):
    """The base of the errors below."""


class InputError(ZddError, ValueError):
    """Data that cannot be read. The message names the file, the line and the cause."""


class MemoryLimitError(ZddError, MemoryError):
    """The call needed more than its memory budget."""


class TimeLimitError(ZddError, TimeoutError):
    """The call ran past its timeout."""
