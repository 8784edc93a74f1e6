"""The default miner against brute force, on shapes that cross each kernel's boundaries."""

import functools
import random

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import counts_of

import zdd
from benchmarks.mining import workloads

TARGETS = ["frequent", "closed", "maximal"]
EDGES = [63, 64, 65, 129]
SHAPES = [
    *((rows, items, density) for rows in EDGES for items in EDGES for density in (0.08, 0.5)),
    *((rows, items, 0.8) for rows in (128, 200, 700) for items in (7, 12, 13, 17, 33, 65)),
    *((rows, items, 0.55) for rows in (300, 1500) for items in (11, 16, 24, 40)),
    *((rows, items, 4 / items) for rows in (400, 3000) for items in (150, 900)),
    (5, 300, 0.02),
    (1, 9, 0.8),
]


@functools.cache
def case(seed):
    rows, weights = oracle.shaped_rows(seed, *SHAPES[seed])
    min_count, found = oracle.lowest_threshold(rows, weights, most=5000)
    return (
        zdd.Dataset(rows, weights=weights),
        min_count,
        {t: oracle.select(found, t) for t in TARGETS},
    )


@pytest.mark.parametrize("seed", range(len(SHAPES)))
def test_shapes_equal_brute_force(seed, simd):
    data, min_count, expected = case(seed)
    for target in TARGETS:
        sets = zdd.mine(data, target, min_count=min_count, min_length=0)
        assert counts_of(sets) == expected[target]


@given(
    st.lists(st.tuples(st.sets(st.integers(0, 8)), st.integers(1, 4)), max_size=12),
    st.sampled_from(TARGETS),
    st.integers(1, 6),
    st.integers(0, 2),
)
def test_small_data_equals_brute_force(weighted_rows, target, min_count, min_length):
    rows, weights = [row for row, _ in weighted_rows], [weight for _, weight in weighted_rows]
    sets = zdd.mine(
        zdd.Dataset(rows, weights=weights), target, min_count=min_count, min_length=min_length
    )
    assert counts_of(sets) == oracle.mine(rows, target, min_count, weights, min_length)


def test_dense_pockets_in_sparse_data(simd):
    """The search changes kernel below the root, and brings passed items along."""
    rng = random.Random(3)
    rows = [set(rng.sample(range(20, 700), 3)) for _ in range(6000)]
    rows += [
        {i for i in range(13) if rng.random() < 0.8} | {rng.randrange(13, 16)} for _ in range(900)
    ]
    rows += [{rng.randrange(13), rng.randrange(20, 700)} for _ in range(9000)]
    found = oracle.frequent(rows, 25)
    for target in TARGETS:
        assert counts_of(zdd.mine(rows, target, min_count=25, min_length=0)) == oracle.select(
            found, target
        )


def test_more_items_than_fit_16_bits(simd):
    rows = [[i, i + 1, 100_000 + i % 3] for i in range(70_000)]
    shared = {frozenset([i]) for i in range(1, 70_000)}
    singles = {frozenset([100_000 + k]) for k in range(3)}
    assert set(zdd.mine(rows, min_count=2).family) == shared | singles
    assert set(zdd.mine(rows, "maximal", min_count=1).family) == set(map(frozenset, rows))
    assert set(counts_of(zdd.mine(rows, "closed", min_count=1)).values()) == {1, 2, 23_333, 23_334}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("shape", "share"), [((900, 30, 0.7), 0.1), ((60, 150, 0.4), 0.2), ((9000, 300, 0.03), 0.0005)]
)
def test_threads_change_nothing(target, shape, share):
    data = zdd.Dataset(oracle.shaped_rows(1, *shape)[0])
    one = zdd.mine(data, target, min_support=share, threads=1)
    for threads in (2, 7):
        many = zdd.mine(data, target, min_support=share, threads=threads)
        assert many.family == one.family
        assert many.node_count == one.node_count
        assert all(a == b for a, b, _ in zip(one, many, range(2000), strict=False))


@pytest.mark.parametrize("threads", [1, 2])
def test_benchmark_workloads(data_dir, simd, threads):
    for workload in workloads(data_dir):
        sets = zdd.mine(
            zdd.read(workload.path), workload.target, min_count=workload.min_count, threads=threads
        )
        assert sets.size == workload.size, workload.name


def test_unknown_instruction_set(monkeypatch):
    monkeypatch.setenv("ZDD_SIMD", "mmx")
    with pytest.raises(ValueError, match=r"ZDD_SIMD.*mmx"):
        zdd.mine([[1]], min_count=1)


def test_nearly_full_rows_are_a_power_set():
    rng = random.Random(0)
    rows = [[i for i in range(60) if rng.random() < 0.99] for _ in range(1000)]
    assert zdd.mine(rows, min_count=100).size == 2**60 - 1
    assert zdd.mine(rows, "maximal", min_count=100).size == 1


def test_at_count_one_the_maximal_sets_of_long_rows_are_the_rows():
    data = zdd.Dataset(oracle.shaped_rows(0, 100, 4000, 0.5)[0], weights=[2] * 100)
    assert zdd.mine(data, "maximal", min_count=1, timeout=60).family == zdd.Family(data)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("rows", "share"), [(50, 0.2), (200, 0.5), (3000, 0.05), (3000, 0.6)])
def test_items_that_always_occur_together(rows, share, threads):
    rng = random.Random(rows)
    bundles = [[i for i in range(12) if rng.random() < share] for _ in range(rows)]
    data = zdd.Dataset([[10 * i + j for i in row for j in range(10)] for row in bundles])
    for target in ("frequent", "closed", "maximal"):
        sets = zdd.mine(data, target, min_count=2, threads=threads)
        assert sets.family == zdd.mine(data, target, min_count=2, method="wzdd").family


@pytest.mark.parametrize("max_length", [None, 17])
def test_long_baskets_that_are_alike(max_length, simd):
    rng = random.Random(0)
    rows = [[n for n in range(60) if rng.random() < 0.8] for _ in range(12)]
    rows += [rng.sample(range(60), 3) for _ in range(400)]
    sets = zdd.mine(rows, min_count=4, max_length=max_length)
    assert (
        sets.family
        == zdd.mine(rows, min_count=4, max_length=max_length, method="wzdd-pruned").family
    )
