import csv
import io
import json
import math

import matplotlib.figure
import numpy as np
import oracle
import pyarrow.parquet
import pytest
from oracle import spelled

import zdd

TRICKY = [
    "=1+1",
    "<b>",
    "$x$",
    'say "hi"',
    "two words",
    "a\nb",
    "a, b",
    "-x",
    "#SUP:",
    "(3)",
    "7",
    7,
]


def written(sets, format):
    out = io.BytesIO()
    sets.write(out, format=format)
    return out.getvalue()


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("ranked", [False, True])
def test_every_export_lists_the_same(threads, ranked):
    sets = zdd.mine(
        [[f"i{n:02}" for n in row] for row in oracle.shaped_rows(0, 150, 18, 0.75)[0]], min_count=8
    )
    sets = sets.top(70_000) if ranked else sets
    assert 65_000 < sets.size < 600_000
    expected = [(list(items), count) for items, count in sets.tuples()]

    def from_arrays(offsets, codes, counts):
        names = np.array(sets.data.items, object)[codes].tolist()
        return [
            (names[offsets[i] : offsets[i + 1]], count) for i, count in enumerate(counts.tolist())
        ]

    with zdd.limits(threads=threads):
        assert from_arrays(*sets.to_arrays()) == expected
        assert [pair for batch in sets.batches(50_000) for pair in from_arrays(*batch)] == expected
        assert written(sets, "fimi").decode() == "".join(
            f"{' '.join(items)} ({n})\n" for items, n in expected
        )
        part, expected = sets[:500], expected[:500]
        for columns in (
            part.to_arrow().to_pydict(),
            part.to_polars().to_dict(as_series=False),
            pyarrow.parquet.read_table(io.BytesIO(written(part, "parquet"))).to_pydict(),
        ):
            assert list(zip(columns["itemsets"], columns["count"], strict=True)) == expected
            assert columns["support"] == [count / 150 for _, count in expected]


def test_line_formats(tmp_path):
    sets = zdd.mine([[4, 7, 9], []], "closed", min_count=1)
    assert written(sets, "spmf") == b"4 7 9 #SUP: 1\n"
    assert written(sets, "csv") == b'itemsets,count,support\n"4, 7, 9",1,0.5\n'
    sets.write(tmp_path / "sets.JSONL")
    assert json.loads((tmp_path / "sets.JSONL").read_text()) == {
        "itemsets": [4, 7, 9],
        "count": 1,
        "support": 0.5,
    }


def test_empty_results_keep_their_columns():
    sets = zdd.mine(spelled("a b"), min_support=0.9)
    assert (
        sets.to_arrow().column_names == sets.to_polars().columns == ["support", "itemsets", "count"]
    )
    assert pyarrow.parquet.read_table(io.BytesIO(written(sets, "parquet"))).num_rows == 0
    assert (sets.to_arrays().offsets.tolist(), sets.covers().shape, list(sets.batches(3))) == (
        [0],
        (2, 0),
        [],
    )


@pytest.mark.parametrize("item", TRICKY)
def test_items_stay_text(item):
    sets = zdd.mine([[item], [item], TRICKY], "closed", min_count=2).filter(
        include=[item], max_length=1
    )
    [row] = csv.DictReader(io.StringIO(written(sets, "csv").decode()))
    [line] = written(sets, "fimi").decode().splitlines()
    assert row["itemsets"][0] not in "=+-@"
    for token in (row["itemsets"], line.removesuffix(" (3)")):
        assert (json.loads(token) if token[0] in '"7' else token) == item
    assert json.loads(written(sets, "jsonl"))["itemsets"] == [item]
    *header, line = written(sets, "spmf").decode().splitlines()
    assert len(header) == (0 if item == 7 else 2)
    assert line.removesuffix(" #SUP: 3").isdigit()


def test_previews_escape_labels_at_any_size():
    sets = zdd.mine([["<b>", "$x$", *map(str, range(90))]], min_count=1, include=["<b>", "$x$"])
    for thing in (
        sets,
        sets.family,
        sets.rules(min_confidence=0),
        zdd.contrast([["<b>"]], [[1]], min_support=1),
    ):
        page = thing._repr_html_().split("</b>", 1)[1]
        assert "&lt;b&gt;" in page
        assert "<b>" not in page
        assert "$x" not in page


def test_contrasts_export_both_counts():
    found = zdd.contrast(spelled("ab*3 c"), spelled("a*3 b"), min_support=0.5, max_support=0.25)
    expected = {"count": 3, "support": 0.75, "control_count": 1, "growth": 3}
    measures = {"p_value": 17 / 70, "log_p_value": math.log(17 / 70), "wracc": 1 / 8}
    expected |= {name: pytest.approx(value) for name, value in measures.items()}
    assert found.to_pandas().to_dict("records") == [{"itemsets": {"b"}, **expected}]
    assert json.loads(written(found, "jsonl")) == {"itemsets": ["b"], **expected}


@pytest.mark.parametrize("shape", [(30, 8, 0.5), (900, 60, 0.02)])
def test_covers(shape):
    sets = zdd.mine(oracle.shaped_rows(0, *shape)[0], min_count=2, min_length=0)
    others = [row | {"new"} for row in oracle.shaped_rows(1, *shape)[0]]
    assert sets.covers(others).toarray().tolist() == [
        [p.items <= row for p in sets] for row in others
    ]
    assert sets.covers().sum(axis=0).tolist() == [p.count for p in sets]


def test_plots_draw_the_right_numbers():
    def axes():
        return matplotlib.figure.Figure().subplots()

    sets = zdd.mine(spelled("ab*3 a"), min_count=1)
    assert [bar.get_height() for bar in zdd.plot.lengths(sets, ax=axes()).patches] == [2, 1]
    assert list(zdd.plot.thresholds(sets, ax=axes()).lines[0].get_xdata()) == [100, 75]
    assert zdd.plot.rules(sets.rules(min_confidence=0.9), ax=axes()).collections[
        0
    ].get_offsets().tolist() == [[75, 1]]
    ax = zdd.plot.growth(zdd.growth(sets.data), label="$\\nonsense$", ax=axes())
    ax.figure.savefig(io.BytesIO())
    huge = zdd.mine([range(1200)], min_count=1)
    assert "1e" in zdd.plot.lengths(huge, ax=axes()).get_ylabel()


def test_contrasts_are_equal_if_their_counts_in_the_controls_are():
    def against(controls):
        return zdd.contrast([range(12)], controls, min_count=1, max_support=1, minimal=False)

    assert against([[0, 1], [2]]) == against([[2, 99], [0, 1]])
    assert against([[0, 1], [2]]) != against([[0], [1, 2]])
