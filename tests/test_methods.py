"""Loekito and Bailey's miners, and item orders."""

import random

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import counts_of, spelled

import zdd

COLUMN_WISE = ["zbdd", "zbdd-pruned", "wzdd", "wzdd-pruned"]
MINERS = [
    *(
        (method, target)
        for method in ["auto", *COLUMN_WISE]
        for target in ("frequent", "closed", "maximal")
    ),
    ("rowwise", "closed"),
]
ORDERS = [None, "frequent-first", "item"]


@given(
    st.lists(st.tuples(st.sets(st.integers(0, 7)), st.integers(1, 3)), max_size=10),
    st.integers(1, 5),
    st.sampled_from(ORDERS) | st.permutations(range(9)),
)
def test_every_method_equals_brute_force(weighted_rows, min_count, order):
    rows, weights = [row for row, _ in weighted_rows], [weight for _, weight in weighted_rows]
    data = zdd.Dataset(rows, weights=weights)
    for method, target in MINERS:
        sets = zdd.mine(data, target, min_count=min_count, method=method, order=order, min_length=0)
        assert counts_of(sets) == oracle.mine(rows, target, min_count, weights, min_length=0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shape", [(20, 70, 0.3), (65, 14, 0.6), (129, 65, 0.05), (200, 16, 0.8)])
def test_larger_shapes_under_each_order(shape, seed):
    rows, weights = oracle.shaped_rows(seed, *shape)
    min_count, found = oracle.lowest_threshold(rows, weights, most=600)
    data = zdd.Dataset(rows, weights=weights)
    for order in [*ORDERS, random.Random(seed).sample(data.items, len(data.items))]:
        for method, target in MINERS:
            sets = zdd.mine(
                data, target, min_count=min_count, method=method, order=order, min_length=0
            )
            assert counts_of(sets) == oracle.select(found, target)


def test_orders():
    def order(given):
        return "".join(zdd.mine(spelled("abc bc bd"), min_count=1, order=given).order)

    assert [order(o) for o in (None, "frequent-first", "item", ["c", "x", "b"])] == [
        "adcb",
        "bcad",
        "abcd",
        "cbad",
    ]
    with pytest.raises(ValueError, match="twice"):
        order(["a", "a"])
    with pytest.raises(ValueError, match="order must be one of"):
        order("random")


def test_row_wise_goes_past_the_threshold():
    sets = zdd.mine(spelled("ab ac"), "closed", min_count=1, method="rowwise")
    assert oracle.letters(sets) == {"a": 2, "ab": 1, "ac": 1}
    with pytest.raises(ValueError, match="closed sets only"):
        zdd.mine(spelled("ab ac"), min_count=1, method="rowwise")


def test_closed_sets_carry_their_counts_in_each_miners_own_encoding():
    """Section 3.3: be:3 and abe:2 are closed, and are held as b e r1 r0 and a b e r1."""
    nodes = {
        method: zdd.mine(
            spelled("abe*2 be"), "closed", min_count=1, method=method
        ).stats.output_nodes
        for method in ("auto", "wzdd", "zbdd")
    }
    assert nodes == {"auto": 3, "wzdd": 5, "zbdd": 8}


def test_methods_do_their_own_work():
    data = zdd.Dataset(oracle.shaped_rows(2, 30, 16, 0.6)[0])
    stats = [
        zdd.mine(data, "closed", min_count=6, method=m).stats
        for m in ["auto", "rowwise", *COLUMN_WISE]
    ]
    assert len({s.total_nodes for s in stats}) == len(stats)
    assert all(s.total_nodes >= s.output_nodes for s in stats)


def test_prefix_trees():
    stats = zdd.mine(spelled("abd acd"), "maximal", min_count=1, order="item").stats
    assert (stats.input_nodes, stats.input_tree_nodes, stats.output_tree_nodes) == (4, 5, 5)
    assert zdd.mine([range(100)], min_count=1).stats.output_tree_nodes == 2**100 - 1


@pytest.mark.parametrize("method", [*COLUMN_WISE, "rowwise"])
def test_limits(method):
    data = zdd.Dataset(oracle.shaped_rows(0, 60, 300, 0.6)[0])
    with pytest.raises(zdd.TimeLimitError):
        zdd.mine(data, "closed", min_count=2, method=method, timeout=0.05)
    with pytest.raises(zdd.MemoryLimitError):
        zdd.mine(data, "closed", min_count=2, method=method, max_memory=2e5)


@pytest.mark.parametrize(
    ("file", "target", "min_count", "method", "size"),
    [
        ("allaml-100", "frequent", 29, "wzdd", 11_413_029_537_061),
        ("lung-750", "closed", 10, "rowwise", 252_980),
    ],
)
def test_microarrays(data_dir, file, target, min_count, method, size):
    data = zdd.read(data_dir / f"microarray/{file}.dat")
    sets = zdd.mine(data, target, min_count=min_count, method=method)
    assert sets.size == size
    assert sets == zdd.mine(data, target, min_count=min_count)
