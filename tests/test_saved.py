import datetime
import io
import pickle
import subprocess
import sys
import zlib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from oracle import letters, spelled
from strategies import searches

import zdd

FIXTURES = Path(__file__).parent / "fixtures"


def saved(thing):
    out = io.BytesIO()
    thing.save(out)
    return out.getvalue()


def load(content):
    return zdd.load(io.BytesIO(content))


@given(searches)
def test_round_trips(search):
    rows, target, min_count = search
    data = zdd.Dataset(
        rows, weights=range(1, len(rows) + 1), row_ids=[f"r{n}" for n in range(len(rows))]
    )
    sets = zdd.mine(data, target, min_count=min_count, min_length=0)
    for copy in (lambda thing: load(saved(thing)), lambda thing: pickle.loads(pickle.dumps(thing))):
        for thing in (sets, sets.top(5), sets.family, sets.weighted()):
            assert (copy(thing), list(copy(thing)), copy(thing).node_count) == (
                thing,
                list(thing),
                thing.node_count,
            )
        assert (copy(sets).min_count, copy(sets).stats, copy(sets).by_count()) == (
            min_count,
            sets.stats,
            sets.by_count(),
        )
        assert (list(copy(data)), copy(data).rows([]), copy(data).total_weight) == (
            list(data),
            data.rows([]),
            data.total_weight,
        )


def test_labels():
    labels = [
        True,
        -2,
        2**80,
        0.1,
        float("inf"),
        Decimal("2.50"),
        Fraction(1, 3),
        np.int8(9),
        "é\ud800",
        b"\0",
        (1, ("a", b"")),
    ]
    data = zdd.Dataset([labels])
    assert load(saved(data)).items == data.items
    with pytest.raises(TypeError, match="is a date"):
        saved(zdd.Dataset([[datetime.date(2020, 1, 1)]]))


def test_saved_patterns_hold_no_row_ids():
    assert b"patient" not in saved(zdd.mine(zdd.Dataset([[1]], row_ids=["patient 7"]), min_count=1))


def test_files_of_version_1():
    assert letters(zdd.load(FIXTURES / "patterns-v1.zdd")) == {"a": 6, "ab": 2, "ac": 3}
    assert list(letters(zdd.load(FIXTURES / "ranked-v1.zdd"))) == ["a", "ac"]
    assert zdd.load(FIXTURES / "dataset-v1.zdd").rows(["b"]) == [("x", 1)]
    assert zdd.load(FIXTURES / "family-v1.zdd") == zdd.Family(spelled("a ab ac"))
    assert zdd.load(FIXTURES / "weighted-v1.zdd")[{"a", "c"}] == 3


def test_any_cut_or_changed_byte_is_an_error():
    content = saved(zdd.mine(spelled("abc ab c"), min_count=1))
    assert zlib.crc32(content[:-4]).to_bytes(4, "little") == content[-4:]
    for at in range(len(content)):
        for damaged in (content[:at], content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]):
            with pytest.raises(zdd.InputError):
                load(damaged)


def test_a_later_version_is_named():
    body = saved(zdd.Family())[:-4].replace(b"\n\x01", b"\n\x63", 1)
    with pytest.raises(zdd.InputError, match="version 99"):
        load(body + zlib.crc32(body).to_bytes(4, "little"))


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with zdd.limits(timeout=0.02), pytest.raises(zdd.TimeLimitError):
        zdd.mine([range(27)], min_count=1).write(tmp_path / "out")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def unpickled(name):
    return pickle.loads((FIXTURES / f"{name}-v1.pickle").read_bytes())


@pytest.mark.usefixtures("cudd")
def test_pickles_of_version_1():
    old = unpickled("objects")
    sets = zdd.mine(old["dataset"], min_count=2)
    assert (
        old["dataset"].rows(["a"])
        == old["patterns"].data.rows([])
        == ["x", "y", datetime.date(2024, 1, 5)]
    )
    assert letters(old["patterns"]) == {"a": 6, "b": 2, "c": 3, "ab": 2, "ac": 3}
    assert (old["family"], old["weighted"], old["pattern"]) == (
        sets.family,
        sets.weighted(),
        sets[0],
    )
    assert list(old["ranked"]) == list(sets.top(2))
    assert [rule[:3] for rule in old["rules"]] == [({"b"}, {"a"}, 2), ({"a"}, {"c"}, 3)]
    assert set(old["all_rules"]) == set(sets.rules(min_confidence=0))
    assert [(*c.items, c.control_count) for c in old["contrasts"]] == [("a", 1), ("c", 0)]
    assert (old["stats"].output_nodes, old["stats"].input_nodes) == (
        sets.node_count,
        sets.stats.input_nodes,
    )
    assert old["description"].thresholds[-1].frequent == 5
    assert (
        old["by_rows"]
        == zdd.load(FIXTURES / "rows-v1.zdd")
        == zdd.mine(old["by_rows"].data, "closed", min_count=1)
    )
    assert old["discretizer"].transform([[3]]).items == ("0=(-inf, 5]",)
    assert unpickled("arrays").counts == sets.to_arrays().counts.tolist()
    assert unpickled("add")[{"a", "c"}] == 3


@pytest.mark.usefixtures("cudd")
def test_old_pickles_open_before_zdd_is_imported():
    for name in ("arrays", "add"):
        program = f"import pickle; pickle.load(open({str(FIXTURES / name)!r} + '-v1.pickle', 'rb'))"
        subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.usefixtures("cudd")
def test_new_pickles_name_no_private_place():
    named = set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    things = [*unpickled("objects").values(), unpickled("add"), unpickled("arrays")]
    Watching(io.BytesIO(pickle.dumps(things))).load()
    ours = {(module, name) for module, name in named if module.startswith("zdd")}
    assert ours - {("zdd", name) for name in zdd.__all__} == {("zdd", "_unpickle")}


def test_version_3_opens():
    [found] = sets = zdd.load(FIXTURES / "contrasts-v3.zdd")
    assert (found.items, found.count, found.control_count, sets.tested) == ({"a"}, 0, 5, 1)
    with pytest.raises(ValueError, match="classes of 8 rows"):
        zdd.significant(zdd.load(FIXTURES / "fitted-v3.zdd"), "x")


def test_version_2_opens():
    data = zdd.load(FIXTURES / "dataset-v2.zdd")
    assert (list(data), data.rows([]), list(data.classes)) == (
        [{"a", "b"}, {"a"}],
        [7, 9],
        ["x", "y"],
    )
    rules = zdd.load(FIXTURES / "rules-v2.zdd")
    assert list(rules) == [zdd.Rule({"b"}, {"a"}, 1, 0.5, 1, 1)]
