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
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import zdd
from zdd._basics.limits import Call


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


def test_the_steps_of_a_call_share_its_timeout(endless):
    with Call(timeout=0.01), pytest.raises(zdd.TimeLimitError, match=r"0\.01 s"):
        time.sleep(0.02)
        zdd.mine(endless, min_count=100, timeout=1000)


def test_what_a_call_has_made_counts_until_it_is_dropped():
    def two_megabytes():
        return zdd.generate(rows=25_000, items=900, row_length=20, pattern_length=4, seed=0)

    with Call(max_memory=1e7):
        for _ in range(8):
            two_megabytes()
        with pytest.raises(zdd.MemoryLimitError, match="10 MB"):
            [two_megabytes() for _ in range(8)]


def test_a_command_has_one_timeout_for_all_its_steps(cli, tmp_path):
    os.mkfifo(tmp_path / "rows")

    def write_late():
        with suppress(BrokenPipeError), open(tmp_path / "rows", "w") as pipe:
            time.sleep(0.6)
            pipe.write("1 2\n")

    threading.Thread(target=write_late).start()
    done = cli("describe", tmp_path / "rows", "--timeout", 0.5)
    assert (done.returncode, done.stderr) == (3, "zdd: not finished within the timeout of 0.5 s\n")


def test_a_call_has_its_own_limits_while_it_loads():
    with zdd.limits(max_memory=1e6):
        assert zdd.mine((range(9),) * 20_000, min_count=1, max_memory=1e9).size == 511


def test_the_time_between_batches_is_not_the_iterators():
    sets = zdd.mine([range(8)], min_count=1)
    with zdd.limits(timeout=1):
        listings = sets.batches(3), iter(sets), iter(sets.rules(min_confidence=1))
    time.sleep(1.1)
    assert [sum(1 for _ in listing) for listing in listings] == [85, 255, 8 * 127]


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
        lambda: zdd.read(io.StringIO("@relation r\n@attribute a {x}\n@data\n" + "x\n" * 10**6)),
        lambda: zdd.read(io.StringIO("a,b,c\nb,a\n" * 10**6)),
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


def test_a_column_that_repeats_is_not_searched_for_ids(monkeypatch):
    looked_at = []
    monkeypatch.setattr("zdd._io.readers.infer.tables.to_number", looked_at.append)
    zdd.Dataset.from_table(pd.DataFrame({"a": np.arange(10_000) % 9, "b": 1}))
    assert 0 < len(looked_at) < 1000
