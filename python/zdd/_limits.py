"""Time, memory and thread limits, and the progress bar that rides on them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, NamedTuple, Self

from zdd import _core
from zdd._arguments import integer, real
from zdd._errors import MemoryLimitError, TimeLimitError
from zdd._wording import byte_size, number

MAX_THREADS = 1024
QUIET_SECONDS = 1.0
# Asking the system what is free costs more than making this little.
ALWAYS_AFFORDABLE = 1 << 24


class Settings(NamedTuple):
    timeout: float | None = None
    max_memory: int | None = None
    threads: int = 0
    progress: bool | None = None
    heed: Callable[[float], None] | None = None
    """Runs at each look at the limits, and may raise."""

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


# The limits in force and, within a long call, when that call started.
_scope: ContextVar[tuple[Settings, float | None]] = ContextVar(
    "zdd.limits", default=(Settings(), None)
)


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
    token = _scope.set((_scope.get()[0].overridden(timeout, max_memory, threads, progress), None))
    try:
        yield
    finally:
        _scope.reset(token)


def stop_when(heed: Callable[[float], None]) -> None:
    """For the rest of this context, which has no bars."""
    settings, started = _scope.get()
    _scope.set((settings._replace(heed=heed, progress=False), started))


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
            from tqdm import tqdm

            self._shown = tqdm(
                desc=self._action, total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}"
            )
            self._shown.start_t -= QUIET_SECONDS
        self._shown.n = min(share, 1)
        self._shown.refresh()

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


class Call:
    """One long call, as a context. `limits` is for the engine; Python loops call `check`.

    Calls made within the context are its steps: they have its limits, and share its timeout.
    """

    __slots__ = ("_bar", "_budget", "_report", "_start", "_token", "limits", "settings")

    def __init__(
        self,
        action: str | None = None,
        timeout: float | None = None,
        max_memory: int | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        """`action` names the call on its bar. Without one there is no bar."""
        outer, started = _scope.get()
        self.settings = settings = outer.overridden(timeout, max_memory, threads, progress)
        now = monotonic()
        self._start = now if started is None or timeout is not None else started
        self._budget: int | None = settings.max_memory
        self._bar = None
        if action and settings.progress is not False:
            self._bar = Bar(action, bool(settings.progress))
        self._report = self._bar.update if self._bar else settings.heed
        self.limits = self.renewed_limits(now - self._start)

    def renewed_limits(self, seconds_spent: float = 0) -> _core.Limits:
        timeout, max_memory, threads, _, _ = self.settings
        return _core.Limits(timeout, max_memory, threads, self._report, seconds_spent)

    def __enter__(self) -> Self:
        self._token = _scope.set((self.settings, self._start))
        return self

    def __exit__(self, *exception: object) -> None:
        _scope.reset(self._token)
        if self._bar:
            self._bar.close()

    def check(self, share: float = 0) -> None:
        timeout = self.settings.timeout
        if timeout is not None and monotonic() - self._start > timeout:
            raise TimeLimitError(f"not finished within the timeout of {timeout:g} s")
        if self._report:
            self._report(share)

    def affords(self, size: int) -> bool:
        if self.settings.max_memory is None and size <= ALWAYS_AFFORDABLE:
            return True
        return size <= self.budget

    @property
    def budget(self) -> int:
        """The default is fixed when first asked for, before the call has taken much of it."""
        if self._budget is None:
            self._budget = _core.memory_budget(self.limits)
        return self._budget

    def require_bytes(self, size: int) -> None:
        """For a step that is about to have `size` bytes in use. It also checks the time."""
        self.check()
        if not self.affords(size):
            raise MemoryLimitError(
                f"more memory is needed than the budget of {byte_size(self.budget)} (max_memory)"
            )

    def require_room(self, sets: int, size: int) -> None:
        """Refuses to make `size` bytes of objects out of `sets` sets, if they would not fit."""
        if not self.affords(size):
            raise MemoryLimitError(
                f"{number(sets)} sets would take about {byte_size(size)}, and the memory "
                f"budget is {byte_size(self.budget)}. Take a part "
                "with top, filter or sample, or stream them with batches or write"
            )


def current_limits() -> _core.Limits:
    """For a call that is one step in the engine, and shows no bar."""
    return Call().limits
