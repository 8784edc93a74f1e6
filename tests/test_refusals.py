"""Requests that could only be met with a misleading answer."""

import pytest

import zdd

ROWS = ["abc", "ab", "ac", "bc", "abc"]


@pytest.fixture
def sets():
    return zdd.mine([list(row) for row in ROWS], min_count=1)


@pytest.mark.parametrize("name", ["sets.xlsx", "sets.json", "sets.csv.gz"])
def test_an_ending_never_promises_another_format(sets, tmp_path, name):
    with pytest.raises(ValueError, match="cannot write this as"):
        sets.write(tmp_path / name)
    assert not list(tmp_path.iterdir())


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
