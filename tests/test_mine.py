"""What `mine` promises about thresholds, labels and arguments."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from oracle import counts_of, letters, spelled

import zdd


@pytest.mark.parametrize(
    ("rows", "target", "threshold", "expected"),
    [
        ("ab*7 c*18", "frequent", {"min_support": 0.28}, {"a": 7, "b": 7, "ab": 7, "c": 18}),
        ("ab*7 c*18", "closed", {"min_support": 0.28}, {"ab": 7, "c": 18}),
        ("ab*7 c*18", "maximal", {"min_support": 0.28}, {"ab": 7, "c": 18}),
        ("ab ac a", "frequent", {"min_count": 1}, {"a": 3, "b": 1, "c": 1, "ab": 1, "ac": 1}),
        ("ab ac a", "closed", {"min_count": 1}, {"a": 3, "ab": 1, "ac": 1}),
        ("ab ac a", "maximal", {"min_count": 2}, {"a": 3}),
        ("ab*2", "frequent", {"min_count": 1}, {"a": 2, "b": 2, "ab": 2}),
        ("aab b", "frequent", {"min_count": 1}, {"a": 1, "b": 2, "ab": 1}),
        ("a b", "frequent", {"min_support": 0.9}, {}),
        ("", "closed", {"min_support": 0.5}, {}),
        ("ab", "frequent", {"min_count": 10**30}, {}),
    ],
)
def test_known_answers(rows, target, threshold, expected):
    assert letters(zdd.mine(spelled(rows), target, **threshold)) == expected


@pytest.mark.parametrize("total", [3, 25, 49, 72, 1000, 2**60 + 1])
def test_a_support_of_k_over_n_is_count_k(total):
    for k in range(1, min(total, 200)):
        data = zdd.Dataset([["a"], ["b"]], weights=[k, total - k])
        sets = zdd.mine(data, min_support=k / total)
        assert sets.min_count == k
        assert {p.support for p in sets if "a" in p.items} == {k / total}


@pytest.mark.parametrize("length", [28, 64, 200])
def test_one_long_row(length):
    sets = zdd.mine([range(length)], min_count=1)
    assert sets.size == 2**length - 1
    assert sets.by_length() == {k: math.comb(length, k) for k in range(1, length + 1)}


@pytest.mark.parametrize("support", [2, 0, -0.1, math.nan])
def test_impossible_support(support):
    with pytest.raises(ValueError, match="min_count=2" if support == 2 else "min_support"):
        zdd.mine([["a"]], min_support=support)


@pytest.mark.parametrize(
    ("arguments", "error", "named"),
    [
        ({}, TypeError, "min_support"),
        ({"min_count": 1, "min_support": 0.5}, TypeError, "exactly one"),
        ({"min_count": 0}, ValueError, "min_count"),
        ({"min_count": 0.5}, ValueError, "min_support=0.5"),
        ({"min_count": "3"}, TypeError, "min_count"),
        ({"min_support": "1%"}, TypeError, "min_support"),
        ({"min_count": 1, "target": "open"}, ValueError, "target"),
        ({"min_count": 1, "method": "apriori"}, ValueError, "method"),
        ({"min_count": 1, "threads": 0}, ValueError, "threads"),
        ({"min_count": 1, "timeout": -1}, ValueError, "timeout"),
        ({"min_count": 1, "max_memory": 0}, ValueError, "max_memory"),
        ({"min_count": 1, "include": "milk"}, TypeError, "include"),
    ],
)
def test_wrong_arguments_are_named(arguments, error, named):
    with pytest.raises(error, match=named):
        zdd.mine([["a"]], **arguments)


@pytest.mark.parametrize("missing", [None, math.nan, np.float32("nan"), pd.NA, pd.NaT])
def test_missing_values_are_no_items(missing):
    assert letters(zdd.mine([["a", "b"], ["a", missing]], min_count=1)) == {"a": 2, "b": 1, "ab": 1}


@pytest.mark.parametrize(
    "ordered",
    [
        [1, "a"],
        [np.str_("a"), np.str_("b")],
        [1.5, 2.5],
        [-3, Decimal("0.5"), 2**70, "10", "9", (1, "b"), ("a", 0), b"z", frozenset()],
    ],
)
def test_labels_come_back_unchanged_in_item_order(ordered):
    known = ordered[:7]
    [(items, _)] = zdd.mine([known[::-1] + ordered[7:]], "closed", min_count=1).tuples()
    assert all(got is given for got, given in zip(items, ordered, strict=True))


@pytest.mark.parametrize(
    ("baskets", "advice"),
    [
        (["milk", "egg"], r"\[\['milk', 'egg'\]"),
        ([1, 2], "not a collection"),
        ("baskets.dat", "zdd.read"),
        (pd.DataFrame({"a": [1]}), "from_long"),
        (np.eye(3), "from_onehot"),
        (np.array([[2, 0, 1], [0, 1, 1]]), "from_onehot"),
        ([[True, False]], "from_onehot"),
        ([[1, [2]]], "basket 0"),
        ([{"a": True, "b": False}], "mapping"),
    ],
)
def test_things_that_are_not_baskets(baskets, advice):
    with pytest.raises(TypeError, match=advice):
        zdd.mine(baskets, min_count=1)


def test_dataset():
    data = zdd.Dataset(
        iter([["b", "a"], [], ("a",)]), weights=np.array([2, 1, 5]), row_ids=["x", "y", "z"]
    )
    assert (data.n_rows, data.total_weight, data.items) == (3, 8, ("a", "b"))
    assert list(data) == [{"a", "b"}, set(), {"a"}]
    assert (data.count(["a"]), data.count([]), data.count(["a", "q"])) == (7, 8, 0)
    assert data.support(["b"]) == 0.25
    assert data.rows(["a"]) == ["x", "z"]
    assert zdd.Dataset({7: ["a"], 9: ["b"]}).rows(["b"]) == [9]
    assert counts_of(zdd.mine(data, min_count=8, min_length=0)) == {frozenset(): 8}


@pytest.mark.parametrize(
    "weights", [[1], [1, 0], [1, -2], [1, 1.5], [1, math.nan], [2**62, 2**62], [1, 2**64]]
)
def test_bad_weights(weights):
    with pytest.raises(ValueError, match="weights"):
        zdd.Dataset([["a"], ["b"]], weights=weights)
