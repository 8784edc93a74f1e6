import gc
import os
import random
import signal
import threading

import pytest

import zdd


@pytest.fixture(scope="module")
def endless():
    """Data whose search at count 2 would take years."""
    rng = random.Random(0)
    return zdd.Dataset([i for i in range(300) if rng.random() < 0.6] for _ in range(400))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("target", ["frequent", "closed", "maximal"])
def test_timeout_and_memory_budget(endless, target, threads):
    with pytest.raises(zdd.TimeLimitError, match=r"0\.05 s"):
        zdd.mine(endless, target, min_count=2, timeout=0.05, threads=threads)
    with pytest.raises(zdd.MemoryLimitError, match="2 MB"):
        zdd.mine(endless, target, min_count=2, max_memory=2e6, threads=threads)
    assert zdd.mine(endless, target, min_count=200).size == 300


def test_limits_are_local_to_their_block(endless):
    with zdd.limits(timeout=0.05):
        with zdd.limits(threads=1), pytest.raises(TimeoutError):
            zdd.mine(endless, min_count=2)
        with open(os.devnull, "wb") as nowhere, pytest.raises(TimeoutError):
            zdd.mine([range(60)], min_count=1).write(nowhere)
    with zdd.limits(max_memory=100), pytest.raises(MemoryError):
        zdd.Family([[1]])
    assert zdd.Family([[1]]).size == 1


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_from_a_thread_that_runs_meanwhile(endless, threads):
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        zdd.mine(endless, min_count=2, threads=threads, timeout=60)
    timer.join()


def test_the_memory_error_names_long_rows():
    rng = random.Random(0)
    rows = [rng.sample(range(900), 3) for _ in range(3000)]
    rows += [rng.sample(range(900), 400 + n) for n in range(0, 400, 20)]
    with pytest.raises(zdd.MemoryLimitError, match=r"20 have 30 or more: row 3019 \("):
        zdd.mine(rows, min_count=3, max_memory=5e6)


def test_a_bar_appears_after_a_second(endless, capsys):
    with pytest.raises(zdd.TimeLimitError):
        zdd.mine(endless, "closed", min_count=2, timeout=1.5, progress=True, threads=1)
    assert "mining" in capsys.readouterr().err


def test_an_iterator_goes_on_after_ctrl_c():
    listed = []
    patterns = zdd.mine([range(19)], min_count=1).tuples()
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    gc.disable()  # Hypothesis has a collector callback, which would swallow the interrupt
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.003)
        listed.extend(patterns)
    gc.enable()
    signal.signal(signal.SIGALRM, previous)
    listed.extend(patterns)
    assert len(listed) == len(set(listed)) == 2**19 - 1
