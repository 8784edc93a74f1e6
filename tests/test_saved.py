import datetime
import io
import pickle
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
    body = saved(zdd.Family())[:-4].replace(b"\n\x01", b"\n\x02", 1)
    with pytest.raises(zdd.InputError, match="version 2"):
        load(body + zlib.crc32(body).to_bytes(4, "little"))


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with zdd.limits(timeout=0.02), pytest.raises(zdd.TimeLimitError):
        zdd.mine([range(27)], min_count=1).write(tmp_path / "out")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
