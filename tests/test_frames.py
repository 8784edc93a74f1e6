"""Data frames and matrices."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import zdd

libraries = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


@libraries
@given(
    lines=st.lists(
        st.tuples(
            st.integers(-2, 3), st.sampled_from("xy"), st.sampled_from(["a", "b", " c", None])
        ),
        min_size=1,
    )
)
def test_from_long(frame, lines):
    table = frame(
        dict(zip(["who", "day", "what"], map(list, zip(*lines, strict=True)), strict=True))
    )
    for basket, key in [("who", lambda line: line[0]), (["who", "day"], lambda line: line[:2])]:
        expected = {
            key(line): {other[2] for other in lines if key(other) == key(line)} - {None}
            for line in lines
        }
        data = pickle.loads(pickle.dumps(zdd.Dataset.from_long(table, basket=basket, item="what")))
        assert list(zip(data.rows([]), data, strict=True)) == list(expected.items())


@libraries
def test_long_weights_and_large_ids(frame):
    table = frame(
        {"order": [1, 1, 2], "sku": np.array([2**64 - 1, 5, 5], np.uint64), "n": [3, 3, 4]}
    )
    data = zdd.Dataset.from_long(table, basket="order", item="sku", weights="n")
    assert (data.items, data.count([5])) == ((5, 2**64 - 1), 7)


@pytest.mark.parametrize(
    "matrix", [np.array, np.asfortranarray, list, scipy.sparse.csr_array, scipy.sparse.coo_matrix]
)
def test_one_hot_matrices(matrix):
    data = zdd.Dataset.from_onehot(
        matrix([[2, 0, 0], [np.nan, 0, 1], [0, 0, 0]]), items=["a", "b", "c"], weights=[1, 2, 3]
    )
    assert (list(data), data.items, data.total_weight) == ([{"a"}, {"c"}, set()], ("a", "c"), 6)
    with pytest.raises(zdd.InputError, match="row 1: the cell in column 0 is negative"):
        zdd.Dataset.from_onehot(matrix([[0, 1], [-1, 0]]))


@libraries
@pytest.mark.parametrize(
    "b", [[0, 2, 1], [False, True, True], [None, 1.5, 1.0], ["no", "Yes", "TRUE"]]
)
def test_one_hot_frames(frame, b):
    data = zdd.Dataset.from_onehot(frame({"id": [7, 8, 9], "a": [1, 1, 0], "b": b}))
    assert (list(data), data.rows(["b"])) == ([{"a"}, {"a", "b"}, {"b"}], [8, 9])


@pytest.mark.parametrize("fill", [0, np.nan, 1])
def test_pandas_sparse_columns_and_index(fill):
    frame = pd.DataFrame({10: [1.0, 0], 20: [1.0, 1]}, index=["x", "y"]).astype(
        pd.SparseDtype(float, fill)
    )
    data = zdd.Dataset.from_onehot(frame)
    assert (list(data), data.rows([10])) == ([{10, 20}, {20}], ["x"])


def test_two_columns_of_one_name():
    with pytest.raises(ValueError, match="two columns"):
        zdd.Dataset.from_onehot(pd.DataFrame([[1, 0]], columns=["a", "a"]))


@libraries
def test_from_table(frame):
    table = frame({"colour": ["red", None, "red"], "size": [1, 2, None]})
    assert list(zdd.Dataset.from_table(table)) == [
        {"colour=red", "size=1"},
        {"size=2"},
        {"colour=red"},
    ]
    measured = frame({"t": [n + 0.5 for n in range(30, 0, -1)]})
    with pytest.raises(zdd.InputError, match="'t' are numeric"):
        zdd.Dataset.from_table(measured)
    assert zdd.Dataset.from_table(measured, bins=2).count(["t=(-inf, 16]"]) == 15


def test_parts():
    data = zdd.Dataset([["a", "b"], [], ["b", "c"]], weights=[1, 2, 3])
    assert (list(data.drop(["b", "z"])), data.drop(["b"]).total_weight) == (
        [{"a"}, set(), {"c"}],
        6,
    )
    part = data.subset(np.array([False, True, True]))
    assert (part.items, part.total_weight, part.rows(["c"])) == (("b", "c"), 5, [2])
    assert {k: list(v) for k, v in data.split(["x", "y", "x"]).items()} == {
        "x": [{"a", "b"}, {"b", "c"}],
        "y": [set()],
    }
    with pytest.raises(TypeError, match="True or False"):
        data.subset([0, 2, 1])


def test_one_hot_ids_are_no_items():
    crossed = pd.crosstab(pd.Series([5, 5, 9], name="InvoiceNo"), pd.Series(list("aba")))
    data = zdd.Dataset.from_onehot(crossed.reset_index())
    assert (data.items, data.rows(["a"])) == (("a", "b"), [5, 9])
    with pytest.warns(UserWarning, match="row_ids='bon'"):
        zdd.Dataset.from_onehot(pd.DataFrame({"bon": [5, 9, 11, 20], "a": [1, 0, 1, 1]}))


def test_masked_cells_are_absent():
    assert list(zdd.Dataset.from_onehot(np.ma.array([[1, 1]], mask=[[0, 1]]))) == [{0}]


def test_text_in_several_chunks():
    parts = [
        pa.table({"o": ["x", "y"], "p": ["a", None]}),
        pa.table({"o": ["z", "x"], "p": ["", "b"]}),
    ]
    table = pa.concat_tables(parts)
    for frame in (table, table.to_pandas()):
        assert list(zdd.Dataset.from_long(frame, basket="o", item="p")) == [
            {"a", "b"},
            set(),
            set(),
        ]


class Word(str):
    pass


def test_labels_that_look_alike_to_the_coder_stay_apart():
    alike = ["", "a", "a\0", "\0a", "aa", "\u6161", "é", "\U00010000", "\0\1", "\u0100"]
    alike += [f"the same start {n:03} and the same end" for n in range(300)]
    alike += ["x" * before + "y" + "x" * after for before in range(28) for after in range(28)]
    rows = [[Word("a")], *(["".join(label)] for label in alike * 3)]
    data = zdd.Dataset(rows)
    assert {item: data.count([item]) for item in data.items} == Counter(row[0] for row in rows)


def test_the_classes_of_a_split():
    data, days = zdd.Dataset([[1], [2]]), np.array(["2020-01-01", "2020-01-02"], "datetime64[ns]")
    assert list(data.split(days)) == list(days)
    with pytest.raises(TypeError, match="one column"):
        data.split(pd.DataFrame(np.eye(2)))


def test_numbers_of_any_size_in_baskets_of_any_length():
    odd = [-1, -(2**30), 2**30 - 1, 2**30, 2**64, 0.5, "7"]
    rows = [[*range(300), *odd], list(range(300)), [3, *odd, 4], [0, 299]]
    assert list(zdd.Dataset(rows)) == list(map(frozenset, rows))
