"""Time, memory and thread limits, and the progress bar that rides on them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from time import monotonic
from typing import Any, NamedTuple, Self

lazy import tqdm

from zdd import _core
from zdd._basics.arguments import LARGEST, integer, real
from zdd._basics.errors import MemoryLimitError
from zdd._basics.wording import byte_size, counted

MAX_THREADS = 1024
QUIET_SECONDS = 1.0


class Settings(NamedTuple):
    timeout: float | None = None
    max_memory: int | None = None
    threads: int = 0
    progress: bool | None = None

    def overridden(
        self,
        timeout: float | None,
        max_memory: int | None,
        threads: int | None,
        progress: bool | None,
    ) -> Self:
        settings = self
        if timeout is not None:
            if not real("timeout", timeout) > 0:
                raise ValueError(f"timeout must be a positive number of seconds, not {timeout}")
            settings = settings._replace(timeout=float(timeout))
        if max_memory is not None:
            settings = settings._replace(max_memory=integer("max_memory", max_memory, 1))
        if threads is not None:
            if integer("threads", threads, 1) > MAX_THREADS:
                raise ValueError(f"threads must be at most {MAX_THREADS}, not {threads}")
            settings = settings._replace(threads=int(threads))
        if progress is not None:
            settings = settings._replace(progress=bool(progress))
        return settings


# The limits in force and, within a long call, that call.
_scope: ContextVar[tuple[Settings, Call | None]] = ContextVar(
    "zdd.limits", default=(Settings(), None)
)


def _in_force() -> tuple[Settings, _core.Limits | None]:
    """A generator or a task may bring back the context of a call that has ended."""
    settings, call = _scope.get()
    while call and not call.is_open:
        settings, call = call.outer
    return settings, call.limits if call else None


@contextmanager
def limits(
    *,
    timeout: float | None = None,
    max_memory: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Iterator[None]:
    """Bound each long call in the block: seconds, bytes, threads, and whether to show a bar.

    The limits belong to the current thread or task. An inner block, or an argument of the call
    itself, replaces the values that it names.
    """
    token = _scope.set((_in_force()[0].overridden(timeout, max_memory, threads, progress), None))
    try:
        yield
    finally:
        _scope.reset(token)


class Bar:
    """Appears once a call has run for a second."""

    def __init__(self, action: str, forced: bool) -> None:
        self._action = action
        self._forced = forced
        self._start = monotonic()
        self._shown: Any = None

    def update(self, share: float) -> None:
        if self._shown is None:
            if monotonic() - self._start < QUIET_SECONDS:
                return
            if not (
                self._forced or "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
            ):
                return
            self._shown = tqdm.tqdm(
                desc=self._action, total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}"
            )
            self._shown.start_t -= QUIET_SECONDS
        self._shown.n = min(share, 1)
        self._shown.refresh()

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


class Call:
    """One public call, as a context. All within it draws on one budget, which the engine keeps.

    The engine's steps take `current_limits()`, and Python's loops call `check`.
    """

    __slots__ = ("_bar", "_token", "is_open", "limits", "outer", "settings")

    def __init__(
        self,
        action: str | None = None,
        timeout: float | None = None,
        max_memory: int | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        """`action` names the call on its bar. Within another call, this is a step of that one."""
        outer, whole = _in_force()
        self.outer: tuple[Settings, Call | None] = _scope.get()
        self.settings = settings = outer.overridden(timeout, max_memory, threads, progress)
        has_bar = action and settings.progress is not False
        self._bar = Bar(action, bool(settings.progress)) if action and has_bar else None
        self.limits: _core.Limits = _core.Limits(
            None if whole and timeout is None else settings.timeout,
            None if whole and max_memory is None else settings.max_memory,
            settings.threads,
            self._bar.update if self._bar else None,
            whole,
        ).opened()

    def __enter__(self) -> Self:
        self._token = _scope.set((self.settings, self))
        self.is_open = True
        return self

    def __exit__(self, *exception: object) -> None:
        self.is_open = False
        _scope.reset(self._token)
        if self._bar:
            self._bar.close()


def one_call[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """For a public call that has several steps."""

    @wraps(function)
    def within_one_budget(*arguments: P.args, **options: P.kwargs) -> T:
        with Call():
            return function(*arguments, **options)

    return within_one_budget


def current_limits() -> _core.Limits:
    """For a step in the engine. Outside a call, that step is the call."""
    return _in_force()[1] or lazy_limits()


def lazy_limits() -> _core.Limits:
    """For an iterator, each of whose batches is a call of its own."""
    return _core.Limits(*_in_force()[0][:3], None, None)


def check(more_bytes: int = 0, share: float | None = None) -> None:
    """Raises if the time is up, or if Python's own objects of `more_bytes` would not fit."""
    current_limits().check(min(more_bytes, LARGEST), share)


def affords(more_bytes: int) -> bool:
    try:
        check(more_bytes)
    except MemoryLimitError:
        return False
    return True


def require_room(number_of: int, noun: str, more_bytes: int) -> None:
    """Refuses to make objects out of so many sets or rules, if they would not fit."""
    if not affords(more_bytes):
        raise MemoryLimitError(
            f"{counted(number_of, noun)} would take about {byte_size(more_bytes)}, and the memory "
            f"budget is {byte_size(current_limits().memory_budget())}. Take a part "
            f"with top, filter or sample, or stream them with {'batches or ' * (noun == 'set')}write"
        )
