"""Work made of other libraries' passes, which heed neither Ctrl-C nor a timeout."""

from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

from zdd._errors import ZddError
from zdd._limits import Call, stop_when

T = TypeVar("T")

# Below this many bytes or cells every pass is short, and a thread would only add to the time.
LARGE = 1 << 20
THREAD_NAME = "zdd-reader"
POLL_SECONDS = 0.02
# Most steps end within this, and then no thread is left behind.
GRACE_SECONDS = 0.05


def interruptibly(work: Callable[[], T], size: int) -> T:
    """Returns `work()`, under the limits in force. It must change nothing that it did not make.

    Large work runs on a thread of its own. An interrupted call leaves that thread, which ends at
    its next look at the limits.
    """
    with Call() as call:
        if size < LARGE:
            return work()
        import threading

        finished, abandoned = threading.Event(), threading.Event()
        results: list[T] = []
        errors: list[BaseException] = []

        def heed(_share: float) -> None:
            if abandoned.is_set():
                raise ZddError("the call was interrupted")

        def run() -> None:
            stop_when(heed)
            try:
                results.append(work())
            except BaseException as error:
                if not abandoned.is_set():
                    errors.append(error)
            finished.set()

        thread = threading.Thread(target=copy_context().run, args=(run,), name=THREAD_NAME)
        try:
            try:
                thread.start()
            except RuntimeError:  # the system has no thread to give
                return work()
            while not finished.wait(POLL_SECONDS):
                call.check()
        except BaseException:
            abandoned.set()
            finished.wait(GRACE_SECONDS)
            results.clear()
            errors.clear()
            raise
        if errors:
            raise errors.pop()  # a name for it would make a cycle, which would hold the memory
        return results.pop()


def is_work_left() -> bool:
    """Whether the interpreter would wait at exit for an interrupted call's thread."""
    import threading

    return any(thread.name == THREAD_NAME for thread in threading.enumerate())
