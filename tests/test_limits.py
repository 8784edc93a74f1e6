import collections
import gc
import gzip
import io
import itertools
import os
import random
import signal
import sqlite3
import threading
import time

import numpy as np
import pandas as pd
import pytest

import zdd
from zdd import _interruptible, _limits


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


@pytest.fixture
def alarm_as_ctrl_c():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    gc.disable()  # Hypothesis has a collector callback, which would swallow the interrupt
    yield
    gc.enable()
    signal.signal(signal.SIGALRM, previous)


def test_an_iterator_goes_on_after_ctrl_c(alarm_as_ctrl_c):
    listed = []
    sets = zdd.mine([range(60)], min_count=1)
    patterns = sets.tuples()
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        listed.extend(patterns)
    listed.extend(itertools.islice(patterns, 5000))
    assert listed == list(sets[: len(listed)].tuples())


@pytest.fixture
def pass_an_hour(monkeypatch):
    return lambda: monkeypatch.setattr(_limits, "monotonic", lambda: time.monotonic() + 3600)


def test_the_steps_of_a_call_share_its_timeout(endless, pass_an_hour):
    with _limits.Call(timeout=1000):
        pass_an_hour()
        with pytest.raises(zdd.TimeLimitError, match="1000 s"):
            zdd.mine(endless, min_count=100)


def test_a_call_has_its_own_limits_while_it_loads():
    with zdd.limits(max_memory=1e6):
        assert zdd.mine((range(9),) * 20_000, min_count=1, max_memory=1e9).size == 511


def test_batches_asked_for_long_ago_have_their_own_timeout(pass_an_hour):
    sets = zdd.mine([range(30), range(20)] * 4000, min_count=1)
    with zdd.limits(timeout=1000):
        batches = sets.batches(3)
    pass_an_hour()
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
        lambda: zdd.Dataset.from_table(pd.DataFrame(np.ones((100_000, 20), int))),
        lambda: zdd.read(io.StringIO("@relation r\n@attribute a {x}\n@data\n" + "x\n" * 10**5)),
        lambda: zdd.read(io.StringIO("a,b,c\nb,d\n" * 10**5)),
    ],
)
def test_loading_keeps_to_the_memory_budget(load):
    with zdd.limits(max_memory=5e6), pytest.raises(zdd.MemoryLimitError, match="5 MB"):
        load()


def test_a_small_parquet_file_of_many_cells_is_refused_before_it_is_decoded(monkeypatch):
    content = pd.DataFrame({"a": np.zeros(10**6, int), "b": 1}).to_parquet()
    monkeypatch.delattr("pyarrow.parquet.read_table")
    with zdd.limits(max_memory=5e6), pytest.raises(zdd.MemoryLimitError, match="5 MB"):
        zdd.read(io.BytesIO(content), basket="a", item="b")


def test_a_slow_source_is_stopped():
    def endless_baskets():
        while True:
            time.sleep(0.005)
            yield [1]

    with pytest.raises(zdd.TimeLimitError):
        zdd.mine(endless_baskets(), min_count=1, timeout=0.05)


def test_rules_asked_for_long_ago_have_their_own_timeout(monkeypatch):
    rules = zdd.mine([range(14)], min_count=1).rules(min_confidence=1)
    with zdd.limits(timeout=1000), _limits.Call():
        monkeypatch.setattr(_limits, "monotonic", lambda: time.monotonic() + 3600)
        listed = iter(rules)
    assert sum(1 for _ in listed) == 14 * (2**13 - 1)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, zdd.TimeLimitError])
@pytest.mark.parametrize("next_step", [lambda: _limits.Call().check(), None])
def test_a_call_leaves_a_step_that_cannot_be_stopped(stop, next_step, endless, alarm_as_ctrl_c):
    step_ends, work_ended = threading.Event(), threading.Event()

    def work():
        try:
            if stop is KeyboardInterrupt:
                signal.setitimer(signal.ITIMER_REAL, 0.01)
            step_ends.wait()
            next_step() if next_step else zdd.mine(endless, min_count=2)
        except zdd.ZddError:
            work_ended.set()

    with zdd.limits(timeout=0.01 if stop is zdd.TimeLimitError else None), pytest.raises(stop):
        _interruptible.interruptibly(work, _interruptible.LARGE)
    assert _interruptible.is_work_left()
    step_ends.set()
    assert work_ended.wait(60)


def test_a_large_input_is_read_like_a_small_one():
    text = "order,item\r\n" + "".join(f'{n // 3},"é\r\n{n % 7}"\r\n' for n in range(150_000))
    database = sqlite3.connect(":memory:")
    weights = (database.execute("select 2").fetchone()[0] for _ in range(50_000))
    data = zdd.read(io.StringIO(text), basket="order", item="item", weights=weights)
    database.close()
    assert (data.total_weight, data.items) == (100_000, tuple(f"é\r\n{n}" for n in range(7)))
    with pytest.raises(zdd.InputError, match="line 300002: more cells"):
        zdd.read(io.StringIO(text + "1,2,3"), basket="order", item="item")
    spmf = "@ITEM=1=tea\n" + "1 2\n# a, b\n" * 200_000 + "@ITEM=2=jam\n"
    assert zdd.read(io.StringIO(spmf)).count(["tea", "jam"]) == 200_000


@pytest.mark.parametrize(
    "listing",
    [
        lambda sets: sets.rules(min_confidence=1),
        lambda sets: sets.batches(1000),
        lambda sets: zdd.contrast(sets.data, [[]], min_count=1, minimal=False),
    ],
)
def test_an_interrupted_iterator_does_not_look_finished(listing, alarm_as_ctrl_c):
    iterator = iter(listing(zdd.mine([range(40)], min_count=1)))
    next(iterator)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        collections.deque(iterator, 0)
    for _ in range(2):
        with pytest.raises(zdd.ZddError, match="interrupted"):
            collections.deque(iterator, 0)


def test_large_work_runs_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert zdd.Dataset.from_onehot(np.ones((1100, 1000), bool)).count([999]) == 1100
