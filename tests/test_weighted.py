from collections import Counter

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zdd

itemsets = st.frozensets(st.sampled_from("abcde"))
weights = st.dictionaries(itemsets, st.integers(1, 3) | st.integers(1, 2**61), max_size=12)
EXAMPLE = {frozenset("ace"): 1, frozenset("abe"): 2, frozenset("ab"): 2}


def test_the_papers_example():
    family = zdd.WeightedFamily(EXAMPLE)
    assert (family.total, family.node_count) == (5, 5)  # the two e nodes differ in weight
    assert (family["a", "b", "e"], family[["a"]]) == (2, 0)
    drawing = family.to_dot()
    assert drawing.count('[label="e"]') == 2
    assert 'start -> n7 [style=solid, label=" 5"]' in drawing
    assert drawing.count("style=dotted") == 2


@given(weights, weights, itemsets)
def test_acts_like_a_counter(a, b, probe):
    total = zdd.WeightedFamily(a) + zdd.WeightedFamily(b)
    expected = Counter(a) + Counter(b)
    assert dict(total.items()) == expected
    assert (total.total, total[probe], len(total)) == (
        expected.total(),
        expected[probe],
        len(expected),
    )
    assert total.family == zdd.Family(expected.keys())
    assert total == zdd.WeightedFamily(expected)
    assert total.node_count == zdd.WeightedFamily(expected).node_count
    assert (zdd.WeightedFamily(a) == zdd.WeightedFamily(b)) == (a == b)


@given(st.lists(itemsets, max_size=12), st.sampled_from(["frequent", "closed", "maximal"]))
def test_rows_and_patterns_as_weighted_families(rows, target):
    data = zdd.Dataset(rows)
    assert data.to_diagram() == zdd.WeightedFamily(Counter(rows))
    assert dict(zdd.mine(data, target, min_count=1).weighted().items()) == oracle.mine(
        rows, target, 1
    )


def test_overflow_never_gives_a_wrong_weight():
    heavy = zdd.WeightedFamily({(n,): 2**62 for n in range(9)})
    assert heavy.total == 9 * 2**62
    with pytest.raises(OverflowError, match=r"2\^63"):
        heavy + heavy
    with pytest.raises(OverflowError):
        zdd.WeightedFamily({(1,): 2**64})
    assert zdd.mine([range(100)] * 3, min_count=1).weighted().total == 3 * (2**100 - 1)


def test_labels_stay_text_in_a_drawing():
    drawing = zdd.Family([['say "hi"', "a\\N", "<b>&amp;", "two\nlines"]]).to_dot()
    for label in (r'"say \"hi\""', r'"a\\N"', '"<b>&amp;amp;"', r'''"'two\\nlines'"'''):
        assert f"[label={label}]" in drawing


def test_diagrams_of_rows_are_data():
    data = zdd.Dataset([["a", "b"], ["a"], ["a", "b"], []], weights=[2, 1, 3, 4])
    for rows in (data.to_diagram(), zdd.Dataset(data)):
        assert zdd.mine(rows, min_support=0.5) == zdd.mine(data, min_count=5)
    with pytest.raises(zdd.MemoryLimitError):
        zdd.mine(zdd.mine([range(80)], min_count=1).weighted(), min_count=1)
