import gc
import gzip
import io
import itertools
import os
import random
import signal
import threading
import time

import numpy as np
import pandas as pd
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


def test_the_steps_of_a_call_share_its_timeout(endless):
    def slow_baskets():
        yield from itertools.islice(endless, 100)
        time.sleep(0.5)

    with pytest.raises(zdd.TimeLimitError):
        zdd.mine(slow_baskets(), min_count=35, timeout=0.4)


def test_batches_asked_for_long_ago_have_their_own_timeout():
    sets = zdd.mine([range(30), range(20)] * 4000, min_count=1)
    with zdd.limits(timeout=0.5):
        batches = sets.batches(3)
    time.sleep(0.55)
    assert len(next(batches).counts) == 3


@pytest.mark.parametrize(
    "load",
    [
        lambda: zdd.Dataset([range(100)] * 20_000),
        lambda: zdd.Dataset.from_onehot(np.ones((20_000, 100))),
        lambda: zdd.Dataset.from_long(
            pd.DataFrame({"a": np.arange(10**6), "b": 1}), basket="a", item="b"
        ),
        lambda: zdd.read(io.BytesIO(gzip.compress(b"1 2 3\n" * 10**6))),
        lambda: zdd.read(io.StringIO("a,b,c\nb,d\n" * 10**5)),
    ],
)
def test_loading_keeps_to_the_memory_budget(load):
    with zdd.limits(max_memory=5e6), pytest.raises(zdd.MemoryLimitError, match="5 MB"):
        load()
