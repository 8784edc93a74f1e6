"""Extreme shapes, threads, forks, and a system that says no."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest

import zdd

MILLION = 10**6


def on_a_small_stack(work):
    previous = threading.stack_size(64 * 1024)
    try:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()
    finally:
        threading.stack_size(previous)


def run(program):
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_one_row_of_a_million_items():
    def work():
        data = zdd.Dataset([range(MILLION), [7]])
        sets = zdd.mine(data, min_count=1)
        assert sets.size == 2**MILLION - 1
        assert list(sets.top(2).tuples()) == [((7,), 2), ((0,), 1)]
        closed = zdd.mine(data, "closed", min_count=1)
        assert sorted((len(p.items), p.count) for p in closed) == [(1, 2), (MILLION, 1)]
        assert (closed - zdd.mine(data, "maximal", min_count=1)).size == 1
        assert zdd.sparseness(data).nodes == 2 * MILLION + 1

    on_a_small_stack(work)


@pytest.mark.parametrize("target", ["frequent", "closed", "maximal", "generators"])
def test_a_million_distinct_items(target):
    def work():
        sets = zdd.mine([[n] for n in range(MILLION)], target, min_count=1)
        assert sets.by_count() == {1: MILLION}
        assert (sets.filter(exclude=[5]).size, sets[MILLION // 2].count) == (MILLION - 1, 1)

    on_a_small_stack(work)


def test_deep_searches():
    rows = [range(n) for n in range(1, 1500)]
    assert (
        on_a_small_stack(lambda: zdd.mine(rows, "closed", min_count=1, order="frequent-first").size)
        == 1499
    )


def test_large_weights_and_ids(tmp_path):
    (tmp_path / "rows").write_text(f"{2**63 - 1} {2**63}\n{2**63}\n")
    data = zdd.read(tmp_path / "rows", weights=[2**40, 2**62])
    listed = on_a_small_stack(lambda: list(zdd.mine(data, "closed", min_count=2**33).tuples()))
    assert listed == [((2**63,), 2**62 + 2**40), ((2**63 - 1, 2**63), 2**40)]


def test_eight_threads_on_one_dataset():
    data = zdd.Dataset(oracle.shaped_rows(1, 500, 22, 0.6)[0])
    shared = zdd.mine(data, "closed", min_count=40)

    def work(_):
        mined = zdd.mine(data, "closed", min_count=40)
        return (
            list(mined.top(9)),
            list(shared.sample(9, seed=1)),
            shared.rules(min_confidence=0.9).size,
        )

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(24))) == [work(0)] * 24


HARD = """
import os, random, resource, threading, time, zdd
random.seed(0)
data = zdd.Dataset([[i for i in range(300) if random.random() < 0.5] for _ in range(400)])
"""


def test_fork_after_mining():
    program = """
size = zdd.mine(data, min_count=60, threads=3).size
if (child := os.fork()) == 0:
    os._exit(zdd.mine(data, min_count=60, threads=3).size != size)
print(os.waitpid(child, 0)[1])
"""
    assert run(HARD + program) == "0\n"


@pytest.mark.parametrize("threads", [1, 4])
def test_a_refused_allocation_is_an_exception(threads):
    program = f"""
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 30_000_000,) * 2)
for target in ("frequent", "closed", "generators"):
    try:
        zdd.mine(data, target, min_count=2, threads={threads})
    except zdd.MemoryLimitError:
        print(zdd.mine(data, min_count=150).size)
"""
    assert run(HARD + program) == "300\n" * 3


@pytest.mark.parametrize("min_count", [2, 110])
def test_the_interpreter_exits_while_a_daemon_thread_mines(min_count):
    program = f"""
def work():
    while True:
        zdd.mine(data, min_count={min_count})
threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
"""
    assert run(HARD + program) == ""


@pytest.mark.parametrize(
    "call",
    [
        "zdd.Dataset(time.sleep(0.001) or ['a'] for _ in iter(int, 1))",
        "zdd.mine([range(50)], min_count=1).write(type('Slow', (), {'write': lambda *_: time.sleep(0.001)})())",
    ],
)
def test_the_interpreter_exits_while_the_engine_has_called_python(call):
    program = f"""
threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.5)
"""
    assert run(HARD + program) == ""


def test_a_closed_pipe_is_a_quiet_exit():
    command = [sys.executable, "-m", "zdd", "mine", "-", "--min-count", "1", "-o", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdin.write(" ".join(map(str, range(50))).encode())
        child.stdin.close()
        assert child.stdout.readline().endswith(b" (1)\n")
        child.stdout.close()
        assert (child.stderr.readlines()[1:], child.wait()) == ([], 141)


def test_a_full_disk_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    program = f"""
import resource, zdd
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    zdd.mine([range(12)], min_count=1).write({str(tmp_path / "out")!r})
except OSError as error:
    print(error.filename.endswith("out"))
"""
    assert run(program) == "True\n"
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
