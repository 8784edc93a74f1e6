"""Requests that could only be met with a misleading answer."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import zdd

ROWS = ["abc", "ab", "ac", "bc", "abc"]


@pytest.fixture
def sets():
    return zdd.mine([list(row) for row in ROWS], min_count=1)


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 0, 1], [0, 1, 1], [1, 1, 0]],
        ((1.0, 0.0), (1.0, 1.0)),
        [["1", "0", "0"]],
        [[1, None, 0], [0, 1, float("nan")]],
        [["yes", "no", "no"], ["no", "yes", "no"]],
        list(np.eye(3, dtype=int)),
        [[True, False]],
        [["a", "b", "c"], ["1", "0", "1"], ["0", "1", "1"]],
        [["Y", "N", "Y"]],
        [[1, 1, 1], [1, 1, 1]],
    ],
)
def test_a_one_hot_matrix_is_not_baskets(rows):
    for take in (zdd.Dataset, lambda rows: zdd.mine(iter(rows), min_count=1), zdd.sparseness):
        with pytest.raises(TypeError, match="from_onehot"):
            take(rows)


@pytest.mark.parametrize("rows", [[[0, 1], [1, 0]], [[0, 1, 1], [1]], [{0, 1}, {1}], [[1, 1]]])
def test_baskets_of_the_items_0_and_1(rows):
    assert list(zdd.Dataset(rows)) == list(map(set, rows))


@pytest.mark.parametrize(
    ("given", "near"),
    [
        (10, "10"),
        (10.0, "10"),
        ("Postage", "POSTAGE"),
        (" tea  pot", "tea pot"),
        ("7", 7),
        (b"10", "10"),
    ],
)
def test_an_item_that_is_slightly_off_is_named(given, near):
    data = zdd.Dataset([["10", "POSTAGE", "tea pot", 7]])
    sets = zdd.mine(data, min_count=1)
    rules, sides = sets.rules(min_confidence=0), ["antecedent", "consequent"]
    calls = [
        (partial(zdd.mine, data, min_count=1), ["include", "exclude"]),
        (partial(zdd.contrast, data, [[]], min_count=1), ["include", "exclude"]),
        (sets.filter, ["include", "exclude", "within"]),
        (sets.family.filter, ["include", "exclude", "within"]),
        (partial(sets.rules, min_confidence=0), sides),
        (rules.filter, ["include", "exclude", *sides]),
        (data.drop, ["items"]),
    ]
    for call, names in calls:
        for name in names:
            with pytest.raises(ValueError, match=f"{name}: .*did you mean {near!r}"):
                call(**{name: [given]})
            call(**{name: ["quite another"]})


def test_an_item_that_is_named_rightly_too_needs_no_error(cli):
    assert zdd.Dataset([["Tea", "x"]]).drop(["Tea", "tea"]).items == ("x",)
    assert zdd.contrast([["tea"]], [["Tea"]], min_count=1, exclude=["Tea"]).size == 1
    with pytest.raises(ValueError, match="did you mean '007'"):
        zdd.Dataset([["007"]]).drop([7])
    done = cli(
        "mine", "-", "--min-count", 1, "--exclude", "postage", input="POSTAGE,a\na,POSTAGE\n"
    )
    assert "did you mean 'POSTAGE'" in done.stderr


def test_many_baskets_are_not_one(sets):
    rules, frame = sets.rules(min_confidence=0), pd.DataFrame({"a": [True]})
    for many in (
        sets.data,
        sets,
        list(sets.data),
        (("a", "b"),),
        {7: ["a"]},
        frame.iloc[0] * 1,
        frame,
        frame.iloc[0],
    ):
        for call in (rules.recommend, sets.data.count, sets.data.rows, sets.data.drop):
            with pytest.raises(TypeError, match="collection of items"):
                call(many)
    assert zdd.Dataset([[("a", "b"), "a"]]).count([("a", "c")]) == 0


def test_a_filter_cannot_lower_a_threshold_of_rules(sets):
    rules = sets.rules(min_confidence=0.7).filter(min_lift=0.9)
    assert set(rules.filter(min_confidence=0.7)) == set(rules)
    for lower in ({"min_confidence": 0.5}, {"min_lift": 0.5}):
        with pytest.raises(ValueError, match="cannot bring back"):
            rules.filter(**lower)


def test_contrasts_differ_by_their_controls():
    def against(controls):
        return zdd.contrast([["a"]], controls, min_count=1, max_support=0.5)

    assert against([["a"], ["b"], ["b"]]) == against([["b"], ["b"], ["a"]])
    assert against([["a"], ["b"], ["b"]]) != against([["b"], ["b"], ["b"]])


def test_loading_a_folder_names_the_cause(tmp_path):
    with pytest.raises((OSError, zdd.InputError), match="irectory"):
        zdd.load(tmp_path)


def test_sets_are_advised_only_where_they_would_be_read():
    with pytest.raises(TypeError, match=r"from_onehot\(matrix\)$"):
        zdd.Dataset([{True}, {False}])
    rows = [[0, 1, 1], [1, 0, 0]]
    with pytest.raises(TypeError, match="pass each row as a set"):
        zdd.Dataset(rows)
    assert zdd.Dataset(map(set, rows)).n_rows == 2
