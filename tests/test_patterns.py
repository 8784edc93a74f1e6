import io
import itertools

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import spelled

import zdd

small_rows = st.lists(st.sets(st.integers(0, 8)), max_size=10)
targets = st.sampled_from(["frequent", "closed", "maximal"])


@given(small_rows, targets, st.integers(0, 60), st.integers(0, 3))
def test_top(rows, target, k, min_length):
    best = zdd.mine(rows, target, min_count=1, min_length=min_length).top(k)
    expected = oracle.ranked(oracle.mine(rows, target, 1, min_length=min_length))[:k]
    assert [(p.items, p.count) for p in best] == expected
    assert set(best.family) == {items for items, _ in expected}


@pytest.mark.parametrize("length", [1, 2, 100])
def test_top_among_astronomically_many_ties(length):
    best = zdd.mine([range(200)], min_count=1, min_length=length).top(150)
    expected = itertools.islice(itertools.combinations(range(200), length), 150)
    assert [items for items, _ in best.tuples()] == list(expected)


def test_iteration_is_lazy_and_outlives_its_result():
    patterns = iter(zdd.mine([range(200), range(100)], min_count=1))
    for pattern in itertools.islice(patterns, 5000):
        assert pattern.count == 1 + (max(pattern.items) < 100)


def test_membership():
    sets = zdd.mine(spelled("ab ac a"), "closed", min_count=1)
    assert {"a", "b"} in sets
    assert ["b", "a", "b"] in sets
    assert next(iter(sets)) in sets
    assert {"b"} not in sets
    assert {"a", "z"} not in sets


def test_to_pandas():
    frame = zdd.mine(spelled("ab*3 a"), min_count=1).top(3).to_pandas()
    assert frame.to_dict("list") == {
        "support": [1, 0.75, 0.75],
        "itemsets": [{"a"}, {"b"}, {"a", "b"}],
        "count": [4, 3, 3],
    }
    empty = zdd.mine(spelled("a b"), min_support=0.9).to_pandas()
    assert (len(empty), list(empty)) == (0, ["support", "itemsets", "count"])


def test_too_many_sets_to_list_are_refused(tmp_path):
    sets = zdd.mine([range(50)], min_count=1)
    for materialise in (sets.to_pandas, lambda: sets.top(10**14)):
        with pytest.raises(zdd.MemoryLimitError, match=r"\d sets .*top, filter or sample.*batches"):
            materialise()
    with pytest.raises(OSError, match="needs at least"):
        sets.write(tmp_path / "sets.txt")
    assert not list(tmp_path.iterdir())


def test_write_fimi(tmp_path):
    zdd.mine([[9, 4, 7]] * 31 + [[4]], "closed", min_count=1).write(tmp_path / "out")
    assert (tmp_path / "out").read_text() == "4 (32)\n4 7 9 (31)\n"


def test_written_names_are_never_ambiguous():
    out = io.BytesIO()
    zdd.mine(
        [[1, "1", "whole milk", "(2)", "a\nb", "é"], []], "closed", min_count=1, min_length=0
    ).write(out)
    assert out.getvalue().decode() == '(2)\n1 "(2)" "1" "a\\nb" "whole milk" é (1)\n'


def test_stats():
    sets = zdd.mine(spelled("abc abd cd"), min_count=1)
    assert sets.stats.output_nodes == sets.node_count <= sets.stats.total_nodes
    assert sets.stats.seconds > 0
    assert sets.stats.bytes > 0
    assert sets.order == ("a", "b", "c", "d")


def test_top_with_a_common_item_at_the_bottom():
    rest = list(range(1, 61))
    sets = zdd.mine([rest] * 5 + [[*rest, 0]] * 5 + [[0]] * 100, min_count=1, include=[0])
    assert list(sets.top(3).tuples()) == [((0,), 105), ((0, 1), 5), ((0, 2), 5)]
    assert list(zdd.mine([range(20_000)], min_count=1).top(1).tuples()) == [((0,), 1)]
