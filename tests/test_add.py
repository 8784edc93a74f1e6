"""Salleb and Vrain's ADD, in CUDD and by formula."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import Counter
from itertools import product

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zdd
from zdd._nouns.add import bundled_cudd

MOVIES = [
    [int(digit) for digit in row]
    for row in [
        "12",
        "124",
        "12",
        "34",
        "12",
        "34",
        "134",
        "123",
        "12",
        "134",
        "12",
        "123",
        "12",
        "134",
        "34",
    ]
]
rows = st.lists(st.frozensets(st.integers(0, 4)), max_size=40)
orders = st.permutations(range(6))


def slow_size(baskets, order):
    """Distinct subtables of the truth table that depend on their first variable, and leaves."""
    weights = Counter(map(frozenset, baskets))
    bits = product([0, 1], repeat=len(order))
    tables = {
        tuple(
            weights[frozenset(i for i, bit in zip(order, row, strict=True) if bit)] for row in bits
        )
    }
    inner = 0
    for _ in order:
        halves = [(t[: len(t) // 2], t[len(t) // 2 :]) for t in tables]
        inner += sum(low != high for low, high in halves)
        tables = {half for pair in halves for half in pair}
    return inner + len(tables), len(tables)


@pytest.mark.parametrize("stream", [False, True])
def test_the_papers_vector(cudd, stream):
    add = zdd.load_add(MOVIES, stream=stream)
    f = [add[[i + 1 for i in range(4) if bits[i]]] for bits in product([0, 1], repeat=4)]
    assert "".join(map(str, f)) == "0003000000036120"
    assert add.count([1, 2]) == 9
    assert add.to_dot().count("shape=box") == 5


@given(rows, orders)
def test_the_formula_equals_the_truth_table(baskets, order):
    assert zdd.sparseness(baskets, order=order)[:2] == slow_size(baskets, order)
    expected = [(n, slow_size(baskets[:n], order)[0]) for n in range(1, len(baskets) + 1)]
    assert zdd.growth(baskets, order=order) == expected


@given(baskets=rows, order=orders, probe=st.frozensets(st.integers(0, 6)))
def test_cudd_agrees(cudd, baskets, order, probe):
    built = zdd.load_add(baskets, order=order)
    streamed = zdd.load_add(iter(baskets), order=order, stream=True)
    sifted = built.reorder()
    assert built.node_count == streamed.node_count >= sifted.node_count
    assert built.order == tuple(order)
    for add in (built, streamed, sifted, pickle.loads(pickle.dumps(sifted))):
        assert add.node_count == zdd.sparseness(baskets, order=add.order).nodes
        assert add[probe] == baskets.count(probe)
        assert add.count(probe) == sum(probe <= row for row in baskets)
        assert add.to_dataset().to_diagram() == zdd.WeightedFamily(Counter(baskets))


@pytest.mark.parametrize(
    ("baskets", "nodes"),
    [([], 1), ([[]], 1), (oracle.subsets("abc") * 2, 1), ([*oracle.subsets("ab"), ["a"]], 4)],
)
def test_no_rows_and_all_rows(cudd, baskets, nodes):
    add = zdd.load_add(baskets)
    assert add.node_count == zdd.sparseness(baskets).nodes == nodes
    assert add.count([]) == len(baskets)


@pytest.mark.parametrize(
    ("name", "nodes", "percent"),
    [("mushroom", 3225, 0.334), ("connect", 171_662, 1.970), ("chess", 18_555, 7.741)],
)
def test_table_2(cudd, data_dir, name, nodes, percent):
    data = zdd.read(data_dir / f"fimi/{name}.dat")
    found = zdd.sparseness(data)
    assert (
        zdd.load_add(data).node_count == found.nodes == zdd.growth(data, points=3)[-1][1] == nodes
    )
    assert found.percent == pytest.approx(percent, abs=0.001)


def test_retail_is_measured_and_refused(cudd, data_dir):
    data = zdd.read(data_dir / "fimi/retail.dat")
    assert zdd.sparseness(data).nodes == 509_312_685
    with zdd.limits(max_memory=1e9), pytest.raises(zdd.MemoryLimitError, match="509,312,685 nodes"):
        zdd.load_add(data)


@pytest.mark.parametrize("stream", [False, True])
def test_100_000_items(cudd, stream):
    add = zdd.load_add([range(100_000), range(0, 100_000, 2), [5]], stream=stream)
    assert add.count([0, 2]) == 2
    assert add.to_dataset().n_rows == 3


def test_limits_inside_cudd(cudd):
    data = zdd.generate(rows=100_000, items=1000, row_length=10, pattern_length=4, seed=0)
    endless = lambda: zdd.load_add(iter(data), order=range(1000), stream=True)  # noqa: E731
    with zdd.limits(timeout=0.1), pytest.raises(zdd.TimeLimitError):
        endless()
    with zdd.limits(max_memory=5e6), pytest.raises(zdd.MemoryLimitError):
        endless()
    add = zdd.load_add(list(data)[:500])
    with zdd.limits(timeout=0.1), pytest.raises(zdd.TimeLimitError):
        add.reorder()
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        add.reorder()
    assert add.count([]) == 500


def test_cudd_does_not_end_the_process_when_memory_runs_out(cudd):
    program = """
import resource, zdd
data = zdd.generate(rows=100_000, items=1000, row_length=10, pattern_length=4, seed=0)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
try:
    with zdd.limits(max_memory=1e11):
        zdd.load_add(data)
except zdd.MemoryLimitError as error:
    print(error, zdd.load_add([[1]]).node_count)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith(
        "to CUDD 3\n"
    )


def test_bad_arguments(cudd, monkeypatch):
    with pytest.raises(ValueError, match="order must list"):
        zdd.load_add(iter([[1]]), stream=True)
    with pytest.raises(ValueError, match="item 2"):
        zdd.load_add(iter([[1, 2]]), order=[1], stream=True)
    with pytest.raises(OverflowError, match=r"2\^53"):
        zdd.load_add(zdd.Dataset([[1]], weights=[2**53 + 1]))
    monkeypatch.setenv("ZDD_CUDD_LIBRARY", bundled_cudd())
    assert zdd.load_add([[1]]).node_count == 3
    for library, cause in [("/no/libcudd.so", "cannot load"), (zdd._core.__file__, "not CUDD 3.0")]:
        monkeypatch.setenv("ZDD_CUDD_LIBRARY", library)
        with pytest.raises(zdd.ZddError, match=cause):
            zdd.load_add([[1]])


@pytest.mark.parametrize(
    ("items", "length", "pattern"), [(1000, 10, 4), (150, 20, 18), (50, 40, 10), (1, 1, 1)]
)
def test_generate(items, length, pattern):
    options = {"rows": 3000, "items": items, "row_length": length, "pattern_length": pattern}
    baskets = list(zdd.generate(**options, seed=1))
    assert len(baskets) == 3000
    assert all(row and row <= set(range(items)) for row in baskets)
    assert sum(map(len, baskets)) / 3000 == pytest.approx(length, rel=0.15)
    assert baskets == list(zdd.generate(**options, seed=1))
    assert items == 1 or baskets != list(zdd.generate(**options, seed=2))


def test_describe():
    found = zdd.Dataset(MOVIES).describe(seconds=60)
    assert (found.n_rows, found.n_items, found.duplicate_rows, found.density) == (15, 4, 10, 0.6)
    assert found.commonest[0] == (1, 12)
    for _, count, *sizes in found.thresholds:
        assert sizes == [
            len(oracle.mine(MOVIES, t, count)) for t in ("frequent", "closed", "maximal")
        ]
    assert found.thresholds[-1].min_count == 1
    assert "not found within" in repr(zdd.Dataset(MOVIES).describe(seconds=0))
    assert repr(zdd.Dataset([]).describe()) == "0 rows, 0 items"


def test_commands(cli):
    made = cli("generate", "--rows", 50, "--items", 20, "--row-length", 4, "--pattern-length", 2)
    assert json.loads(cli("describe", "-", "--json", input=made.stdout).stdout)["n_rows"] == 50
    assert "sparseness coefficient" in cli("describe", "-", input=made.stdout).stdout


def test_fork_while_another_thread_builds(cudd):
    program = """
import os, threading, time, zdd
data = zdd.generate(rows=500, items=1000, row_length=10, pattern_length=4, seed=0)
(sifting := threading.Thread(target=zdd.load_add(data).reorder, daemon=True)).start()
time.sleep(1)
assert sifting.is_alive()
if (child := os.fork()) == 0:
    with zdd.limits(timeout=30):
        os._exit(zdd.load_add([[1], [1]]).count([1]))
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert done.stdout == "2\n"
