import csv
import io
import math
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zdd

TABLE = "sample,g1,g2,class\n" + "".join(f"s{n},{n}.5,{n % 2},{'ab'[n > 5]}\n" for n in range(12))


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def slow_cuts(samples):
    """Fayyad and Irani's recursion, as they state it."""
    labels, n = [label for _, label in samples], len(samples)
    splits = [at for at in range(1, n) if samples[at - 1][0] < samples[at][0]]
    if not splits or len(set(labels)) == 1:
        return []

    def left_over(at):
        return round((at * entropy(labels[:at]) + (n - at) * entropy(labels[at:])) / n, 10)

    at = min(splits, key=left_over)
    whole, low, high = (
        len(set(part)) * entropy(part) for part in (labels, labels[:at], labels[at:])
    )
    delta = math.log2(3 ** len(set(labels)) - 2) - (whole - low - high)
    if entropy(labels) - left_over(at) <= (math.log2(n - 1) + delta) / n:
        return []
    return [
        *slow_cuts(samples[:at]),
        (samples[at - 1][0] + samples[at][0]) / 2,
        *slow_cuts(samples[at:]),
    ]


@given(
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from([0] * 9 + [1])), min_size=1, max_size=90)
)
def test_mdl_equals_the_plain_recursion(pairs):
    samples = sorted((value, (value // 8 + noise) % 3) for value, noise in pairs)
    fitted = zdd.Discretizer().fit(
        [[value] for value, _ in samples], [label for _, label in samples]
    )
    assert fitted.cuts_.get(0, []) == slow_cuts(samples)


@pytest.mark.parametrize("library", [pd, pl])
def test_new_samples_go_by_column_name(library):
    train = library.DataFrame({"noise": [1, 2] * 6, "gene": list(range(12))})
    fitted = zdd.Discretizer().fit(train, "aaaaaabbbbbb")
    assert (fitted.cuts_, fitted.gains_) == ({"gene": [5.5]}, {"gene": 1})
    assert fitted.intervals_["gene=(5.5, inf]"] == ("gene", 5.5, math.inf)
    new = fitted.transform(library.DataFrame({"gene": [5.5, None, 99.0]}))
    assert list(new) == [{"gene=(-inf, 5.5]"}, set(), {"gene=(5.5, inf]"}]
    with pytest.raises(ValueError, match="lacks the fitted column 'gene'"):
        fitted.transform(library.DataFrame({"other": [1]}))


def test_bins():
    values = np.array([[0, 7, 0], [1, 7, 1], [2, 7, 1], [3, 7, 1], [12, 7, 1]])
    assert zdd.Discretizer("width", bins=4).fit(values).cuts_ == {
        0: [3, 6, 9],
        2: [0.25, 0.5, 0.75],
    }
    assert zdd.Discretizer("quantile", bins=2).fit(values).cuts_ == {0: [2], 2: [0]}
    assert list(zdd.Discretizer("quantile", bins=2, top=1).fit(values, "abbbb").cuts_) == [2]
    with pytest.raises(ValueError, match="class of each sample"):
        zdd.Discretizer().fit(values)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", ";").replace(".", ","),
        "Study 7\n\n" + TABLE.replace(",", "\t"),
        TABLE.replace("sample,", ""),
    ],
)
def test_ways_to_save_a_matrix(text):
    matrix = zdd.read_matrix(io.StringIO(text))
    assert (matrix.columns, matrix.row_ids[3], matrix.classes[7]) == (["g1", "g2"], "s3", "b")
    assert matrix.values[3].tolist() == [3.5, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("4.5", "4.5x"), "line 6: '4.5x' in column 'g1'"),
        ("id;g;class\na;1,234;x\n", "decimal=','"),
        (TABLE.replace("class", "kind"), "'kind' are not numbers"),
    ],
)
def test_unclear_matrices(text, cause):
    with pytest.raises(zdd.InputError, match=cause):
        zdd.read_matrix(io.StringIO(text))


def test_command(cli, tmp_path):
    (tmp_path / "new.csv").write_text("id,g1\nx,0\ny,9\n")
    assert "1 of 2 attributes kept" in cli("discretize", "-", input=TABLE).stdout
    done = cli("discretize", "-", "--apply", tmp_path / "new.csv", "-o", "-", input=TABLE)
    assert list(csv.reader(io.StringIO(done.stdout))) == [["g1=(-inf, 6]"], ["g1=(6, inf]"]]


def test_golub_and_lung(data_dir):
    golub = zdd.read_matrix(data_dir / "microarray/golub_all_aml_72.csv.gz")
    fitted = zdd.Discretizer().fit(golub)
    assert (len(fitted.cuts_), len(fitted.intervals_)) == (1012, 2036)
    assert next(iter(fitted.gains_.items())) == ("U46499_at", pytest.approx(0.6984, abs=5e-5))
    assert (
        zdd.mine(zdd.Discretizer(top=100).fit_transform(golub), "closed", min_count=29).size
        == 3_659_637
    )
    lung = zdd.read_matrix(data_dir / "microarray/lungCancer_train.arff")
    assert len(zdd.Discretizer().fit(lung).cuts_) == 2173
    assert (
        zdd.mine(zdd.Discretizer(top=750).fit_transform(lung), "closed", min_count=13).size
        == 31_282
    )


def test_golub_as_it_circulates(data_dir):
    folder = data_dir / "microarray"
    raw = zdd.read_matrix(
        folder / "data_set_ALL_AML_train.csv", transpose=True, classes=folder / "actual.csv"
    )
    assert (raw.values.shape, raw.columns[0], raw.values[1, 0]) == (
        (38, 7129),
        "AFFX-BioB-5_at",
        -139,
    )
    assert Counter(raw.classes) == {"ALL": 27, "AML": 11}


def matrix_of(text, **options):
    return zdd.read_matrix(io.StringIO(text), **options)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("gene,s1,s2\ng1,1,n.d.\ng2,2,4\n", {"transpose": True}, "line 2: 'n.d.' in column 's2'"),
        ("1.5,2.5,0\n1.7,2.6,1\n", {}, "header=False"),
        (TABLE + "Total,72,6,\n", {}, "line 14: .* totals"),
        (TABLE.replace("\n", "\nunit,mg,mg,\n", 1), {}, "line 2: column 'class' has no class"),
    ],
)
def test_matrices_that_would_be_misread(text, options, cause):
    with pytest.raises(zdd.InputError, match=cause):
        matrix_of(text, **options)


def test_ids_are_not_measurements():
    assert matrix_of("SampleID,g\n101,1\n102,2\n")[1:3] == (["g"], ["101", "102"])
    genes = matrix_of("gene,EntrezID,s1\ng1,7157,2\ng2,672,3\n", transpose=True)
    assert genes[1:3] == (["g1", "g2"], ["s1"])
    assert matrix_of("g,class\n1,a\n2,b\n", row_ids="class")[1:] == (["g"], ["a", "b"], None)
    assert matrix_of("g,x\n1,a\n", row_ids="x", ignore=["x"]).row_ids == ["a"]


def test_a_matrix_without_a_header(cli):
    text = "1.5,a\n2.5,b\n"
    assert matrix_of(text, header=False, classes="2").values.tolist() == [[1.5], [2.5]]
    assert "2 samples" in cli("discretize", "-", "--no-header", "--classes", "2", input=text).stdout


def test_a_file_of_classes_with_more_columns(tmp_path):
    path = tmp_path / "classes.csv"
    path.write_text("sample,batch,class\ns1,7,a\n")
    assert matrix_of("id,g\ns1,1\n", classes=path).classes == ["a"]
    path.write_text("sample,batch,kind\ns1,7,a\n")
    with pytest.raises(zdd.InputError, match="line 1: several columns"):
        matrix_of("id,g\ns1,1\n", classes=path)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, lambda y: np.array([y["y"]]).T])
def test_classes_as_a_table_of_one_column(frame):
    y = frame({"y": list("aaaaaabbbbbb")})
    assert zdd.Discretizer().fit(np.arange(12)[:, None], y).cuts_ == {0: [5.5]}
