"""Values for each row find their rows by id, and ids stay apart."""

import io
import pickle
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

import zdd

LINES = pd.DataFrame({"order": [9, 7, 8], "item": ["tea", "milk", "jam"], "n": [2, 3, 5]})
COLUMNS = {"basket": "order", "item": "item"}
ONE_HOT = pd.DataFrame(np.eye(3, dtype=int), [9, 7, 8], ["tea", "milk", "jam"])
SOURCES = {
    "long": lambda **given: zdd.Dataset.from_long(LINES, **COLUMNS, **given),
    "polars": lambda **given: zdd.Dataset.from_long(pl.from_pandas(LINES), **COLUMNS, **given),
    "csv": lambda **given: zdd.read(io.StringIO(LINES.to_csv()), **COLUMNS, **given),
    "one-hot": lambda **given: zdd.Dataset.from_onehot(ONE_HOT, **given),
    "one-hot csv": lambda **given: zdd.read(io.StringIO(ONE_HOT.to_csv()), **given),
    "mapping": lambda **given: zdd.Dataset({9: ["tea"], 7: ["milk"], 8: ["jam"]}, **given),
    "series": lambda **given: zdd.Dataset(
        pd.Series([["tea"], ["milk"], ["jam"]], [9, 7, 8]), **given
    ),
    "row_ids": lambda **given: zdd.Dataset(
        [["tea"], ["milk"], ["jam"]], row_ids=[9, 7, 8], **given
    ),
}
BY_ID = LINES.groupby("order").n.first()


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    "values",
    [BY_ID, BY_ID.to_dict(), pd.concat([BY_ID, pd.Series({1: 4})]), LINES.n, [2, 3, 5]],
    ids=["series", "mapping", "more ids", "default index", "list"],
)
def test_values_find_their_rows(source, values):
    data = SOURCES[source](weights=values)
    assert [data.count([item]) for item in LINES.item] == [2, 3, 5]
    assert {n: part.items for n, part in data.split(values).items()} == {
        2: ("tea",),
        3: ("milk",),
        5: ("jam",),
    }
    if isinstance(values, pd.Series):
        assert data.subset(values == 3).items == ("milk",)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (pd.Series([2, 3, 5], [4, 5, 6]), "no value for 3 rows, such as 9.*to_numpy"),
        ({7: 1, 9: 1}, "no value for 1 row, such as 8"),
        (pd.Series([1, 1, 1], [7, 7, 9]), "7 more than once"),
        (pd.Series([1] * 20), "20 values for 3 rows"),
    ],
)
def test_values_that_are_not_for_these_rows(values, cause):
    with pytest.raises(ValueError, match=cause):
        SOURCES["long"]().split(values)


def test_rows_without_ids_take_a_series_by_position():
    data = zdd.Dataset([["a"], ["b"], ["c"]])
    for rows in (
        data,
        data.subset([True] * 3),
        pickle.loads(pickle.dumps(data.subset([True] * 3))),
    ):
        assert rows.drop([]).split(pd.Series(list("xyz"), [2, 0, 1]))["x"].items == ("a",)
    assert data.split({2: "x", 1: "y", 0: "z"})["x"].items == ("c",)


def test_a_default_index_is_a_frames_ids():
    frame = pd.DataFrame({"a": [1, 0, 0], "b": [0, 1, 1]})
    classes = pd.Series(list("zyy")).sort_values()
    assert zdd.Dataset.from_onehot(frame).split(classes)["z"].items == ("a",)


def test_a_frames_own_column_is_in_order_whatever_the_ids():
    frame = pd.DataFrame({"who": [2, 0, 1], "w": [5, 1, 1], "cap": list("abb")})
    data = zdd.Dataset.from_table(frame, columns=["cap"], row_ids="who", weights=frame.w)
    assert data.count(["cap=a"]) == 5


def test_new_ids_are_matched_by_the_old():
    data = SOURCES["long"](row_ids=pd.Series({7: "ann", 8: "bob", 9: "cy"}), weights=BY_ID)
    assert (data.rows(["tea"]), data.count(["tea"])) == (["cy"], 2)


@pytest.mark.parametrize("index", [range(12), [f"s{n}" for n in range(12)]])
def test_the_discretizer_matches_classes_by_id(index):
    frame = pd.DataFrame({"gene": range(12)}, index)
    y = pd.Series(list("aaaaaabbbbbb"), index).sample(frac=1, random_state=0)
    for classes in (y, y.to_dict(), y.to_frame()):
        assert zdd.Discretizer().fit(frame, classes).cuts_ == {"gene": [5.5]}
    assert zdd.Discretizer().fit(frame.to_numpy(), y).cuts_ == {}


def test_a_masked_cell_is_missing():
    cells = np.ma.masked_equal([[1], [2], [3], [-999]], -999)
    for table in (cells, list(cells), zdd.Matrix(cells, [0])):
        fitted = zdd.Discretizer("width", bins=2).fit(table)
        assert fitted.cuts_ == {0: [2]}
        assert list(fitted.transform(table))[3] == set()
    assert list(zdd.Dataset.from_onehot(list(np.ma.masked_equal([[1, 9]], 9)))) == [{0}]


CLOCKS_GO_BACK = [datetime(2024, 10, 27, hour, 30, tzinfo=UTC) for hour in (0, 1)]
TIMES = [
    pa.array(CLOCKS_GO_BACK, pa.timestamp("us", "Europe/Berlin")),
    pa.array(CLOCKS_GO_BACK, pa.timestamp("ns", "Europe/Berlin")),
    pa.array([10**18, 10**18 + 1], pa.timestamp("ns")),
    pa.array([10**18 + 1, 10**18 + 2], pa.timestamp("ns", "UTC")),
    pa.array([1, 2], pa.duration("ns")),
    pa.array([1, 2], pa.time64("ns")),
]


@pytest.mark.parametrize("times", TIMES, ids=lambda times: str(times.type))
def test_times_stay_apart(times):
    table = pa.table({"when": times, "shop": ["x", "x"], "item": ["a", "b"]})
    pyarrow.parquet.write_table(table, stored := io.BytesIO())
    assert zdd.read(io.BytesIO(stored.getvalue()), basket="when", item="item").n_rows == 2
    coded = table.set_column(0, "when", times.dictionary_encode())
    for frame in (table, coded, pl.from_arrow(table)):
        for basket in ("when", ["shop", "when"]):
            data = zdd.Dataset.from_long(frame, basket=basket, item="item")
            assert (list(data), len(set(data.rows([])))) == ([{"a"}, {"b"}], 2)
        assert len(zdd.Dataset.from_long(frame, basket="shop", item="when").items) == 2
        assert len(zdd.Dataset.from_table(frame, columns=["when"]).items) == 2
        assert len(data.split(frame["when"])) == 2


@pytest.mark.parametrize("times", TIMES[:4], ids=lambda times: str(times.type))
def test_times_match_as_ids_between_libraries(times):
    table = pa.table({"when": times, "item": ["a", "b"]})
    data = zdd.Dataset.from_long(pl.from_arrow(table), basket="when", item="item")
    assert data.split(table.to_pandas().set_index("when").item[::-1])["a"].items == ("a",)


def test_a_column_of_filtered_lines_is_not_one_of_baskets():
    lines = pd.DataFrame({"order": [9, 1, 1, 2, 2, 2], "item": list("zabcde")})[1:]
    with pytest.raises(ValueError, match="5 values for 2 rows, and its index may be line numbers"):
        zdd.Dataset.from_long(lines, **COLUMNS).split(lines.item)


def test_columns_of_one_frame_stay_together():
    frame = pd.DataFrame({"id": [2, 0, 1], "tea": [1, 0, 0], "jam": [0, 1, 1], "w": [5, 1, 2]})
    data = zdd.Dataset.from_onehot(frame[["id", "tea", "jam"]])
    assert data.subset(frame.tea == 1).items == ("tea",)
    assert data.subset(frame.set_index("id").sort_index().tea == 1).items == ("tea",)
    assert zdd.Dataset([["a"], [], []], row_ids=frame.id, weights=frame.w).count(["a"]) == 5


@pytest.mark.parametrize("times", TIMES[:5], ids=lambda times: str(times.type))
def test_times_in_lists_stay_apart(times):
    lists = pa.ListArray.from_arrays([0, 2], times)
    assert len(zdd.Dataset(lists).items) == len(zdd.Dataset(pl.Series(lists)).items) == 2
