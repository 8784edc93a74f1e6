"""Times contenders, each in a child process with a time limit."""

import argparse
import math
import multiprocessing
import platform
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import zdd

# Does the untimed preparation, and returns the work to time. It must be picklable.
Contender = Callable[[], Callable[[], Any]]

# A run shorter than this is repeated, and the second is timed: the process is then warm.
WARM_UP_SECONDS = 0.5
# A run longer than this varies too little, beside ours, to be worth repeating.
ONCE_SECONDS = 1.5


@dataclass(frozen=True)
class Timing:
    seconds: float
    answer: Any = None
    megabytes: float = math.nan
    """The most that resident memory rose during the work."""
    cut_off: bool = False
    failure: str | None = None


def on_one_thread(work: Callable[[], Any]) -> Any:
    with zdd.limits(threads=1):
        return work()


def resident(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else math.nan


def _serve(contender: Contender, pipe: Connection, warm_up: bool) -> None:
    work = contender()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident("VmRSS")
    for _ in range(2):
        pipe.send(None)
        start = time.perf_counter()
        answer = work()
        seconds = time.perf_counter() - start
        if seconds > WARM_UP_SECONDS or not warm_up:
            break
    pipe.send(Timing(seconds, answer, resident("VmHWM") - before))


def measure(contender: Contender, limit: float, warm_up: bool = True) -> Timing:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(contender, theirs, warm_up))
    child.start()
    theirs.close()
    try:
        while (message := ours.recv()) is None:  # a run has started
            if not ours.poll(limit):
                return Timing(limit, cut_off=True)
        assert isinstance(message, Timing)
        return message
    except EOFError:
        return Timing(math.inf, failure="crashed")
    finally:
        child.kill()
        child.join()


def alternate(contenders: Sequence[Contender], repeats: int, limit: float) -> list[Timing]:
    """Each contender's median run. One that is slow, is cut off or fails is not run again."""
    runs: list[list[Timing]] = [[] for _ in contenders]
    for _ in range(repeats):
        for contender, done in zip(contenders, runs, strict=True):
            if not (done and (done[-1].cut_off or done[-1].seconds > ONCE_SECONDS)):
                done.append(measure(contender, limit))
    return [median(done) for done in runs]


def race(contenders: Sequence[Contender], repeats: int, limit: float) -> list[Timing]:
    """Ours comes first. Each peer runs once, and then the quickest alternates with ours."""
    timings = [measure(contender, limit) for contender in contenders]
    for at, timing in enumerate(timings):
        if not (timing.cut_off or timing.failure) and timing.answer != timings[0].answer:
            timings[at] = Timing(math.inf, failure=f"another answer: {timing.answer}")
    best = min(range(1, len(timings)), key=lambda at: timings[at].seconds)
    if repeats > 1 and not timings[best].failure:
        timings[0], timings[best] = alternate([contenders[0], contenders[best]], repeats, limit)
    return timings


def median(runs: Sequence[Timing]) -> Timing:
    if any(run.failure for run in runs):
        return next(run for run in runs if run.failure)
    if len({repr(run.answer) for run in runs if not run.cut_off}) > 1:
        return Timing(math.inf, failure="answers differ between runs")
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def seconds_text(timing: Timing) -> str:
    return timing.failure or f"{'>' * timing.cut_off}{timing.seconds:.3g}"


def ratio_text(peer: Timing, ours: Timing) -> str:
    return f"{'at least ' * peer.cut_off}{peer.seconds / ours.seconds:.1f}"


def is_selected(name: str, only: Iterable[str]) -> bool:
    return set(only) <= {word.strip("`,") for word in name.split()}


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_comparison(labels: Sequence[object], timings: Sequence[Timing]) -> None:
    """A row of times, ours first, and the ratio to the quickest peer."""
    best = min(timings[1:], key=lambda timing: timing.seconds)
    print_row(*labels, *map(seconds_text, timings), ratio_text(best, timings[0]))


def parser(description: str | None, limit: float = 100) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data", type=Path, required=True, help="the folder of datasets")
    options.add_argument("--repeats", type=int, default=3)
    options.add_argument("--limit", type=float, default=limit, help="seconds for one run")
    options.add_argument("--only", nargs="+", default=[], help="words that a row must have")
    return options


def print_machine() -> None:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"{found[1] if found else platform.machine()}, {multiprocessing.cpu_count()} cores, "
        f"{zdd.simd_level()} kernels, Python {platform.python_version()}"
    )
