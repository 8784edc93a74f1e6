"""Closed sets of few rows and many items, which are held as sets of rows."""

import io
import operator
import random
from collections import Counter

import oracle
import pytest
from oracle import counts_of, meeting

import zdd


def closed_sets(rows, min_count, weights=None):
    found = set()
    for row in rows:
        found |= {row & other for other in found} | {row}
    weighted = list(zip(rows, weights or [1] * len(rows), strict=True))
    counts = {items: sum(n for row, n in weighted if items <= row) for items in found if items}
    return {items: count for items, count in counts.items() if count >= min_count}


def weights_for(rows, heaviest):
    rng = random.Random(heaviest)
    return [rng.randint(1, heaviest) for _ in rows]


@pytest.mark.parametrize("heaviest", [1, 3, 2**40])
@pytest.mark.parametrize("seed", range(8))
def test_every_query(seed, heaviest):
    rows = list(map(frozenset, oracle.shaped_rows(seed, 9, 220, 0.55)[0]))
    min_count, rng, weights = (
        1 + seed % 2 * heaviest,
        random.Random(seed),
        weights_for(rows, heaviest),
    )
    data = zdd.Dataset(rows, weights=weights)
    sets, expected = (
        zdd.mine(data, "closed", min_count=min_count),
        closed_sets(rows, min_count, weights),
    )
    assert sets.node_count < sets.family.node_count / 5
    listed = list(sets)
    assert counts_of(sets) == dict(sets.weighted().items()) == expected
    assert (list(sets[10:40]), sets[17]) == (listed[10:40], listed[17])
    assert set(sets.sample(20, seed=0)) <= set(listed)
    assert [p[:2] for p in sets.top(30)] == oracle.ranked(expected)[:30]
    assert sets.by_count() == Counter(expected.values())
    assert sets.by_length() == Counter(map(len, expected))
    assert sets.by_item() == Counter(item for items in expected for item in items)
    for items in rng.sample(list(expected), 20):
        for probe in (items, items - {min(items)}, items | {999}):
            assert (probe in sets) == (probe in expected)
    for options in (
        {"include": {rng.randrange(220)}, "min_count": 3 * heaviest},
        {"include": {999}},
        {"exclude": rng.sample(range(220), 3)},
        {"within": rows[0] | rows[1]},
        {"min_length": 9, "max_length": 30, "exclude": [5]},
    ):
        assert counts_of(sets.filter(**options)) == meeting(expected, **options)
    assert counts_of(zdd.mine(data, "closed", min_count=min_count, exclude=[3])) == meeting(
        expected, exclude=[3]
    )
    assert sets.maximal() == zdd.mine(data, "maximal", min_count=min_count)
    assert (sets - sets.top(5)).size == len(expected) - 5
    by_items = zdd.mine(data, "closed", min_count=min_count, max_length=999)
    assert set(sets.rules(min_confidence=0.7)) == set(by_items.rules(min_confidence=0.7))
    file = io.BytesIO()
    sets.save(file)
    assert list(zdd.load(io.BytesIO(file.getvalue()))) == listed


def test_all_closed_sets_of_the_lung_data(data_dir):
    data = zdd.read(data_dir / "microarray/lung-all.dat")
    sets = zdd.mine(data, "closed", min_count=1)
    assert sets.size == 100_287_773
    assert sets.filter(min_count=16) == zdd.mine(data, "closed", min_count=16)
    assert all(
        data.count(p.items) == p.count and 1 in p.items for p in sets.filter(include=[1]).sample(20)
    )
    with (
        zdd.limits(max_memory=1e9),
        pytest.raises(zdd.MemoryLimitError, match="held by their rows"),
    ):
        sets.weighted()


@pytest.mark.parametrize(("min_count", "heaviest"), [(1, 1), (2, 1), (3, 1), (4, 3), (900, 1000)])
def test_maximal_sets(min_count, heaviest):
    rows = list(map(frozenset, oracle.shaped_rows(min_count, 11, 260, 0.4)[0]))
    rows[3] = rows[0] & rows[1]
    weights = weights_for(rows, heaviest)
    data, closed = zdd.Dataset(rows, weights=weights), closed_sets(rows, min_count, weights)
    expected = {a: count for a, count in closed.items() if not any(a < b for b in closed)}
    sets = zdd.mine(data, "maximal", min_count=min_count)
    assert sets.node_count < sets.family.node_count / 5
    assert counts_of(sets) == expected
    assert counts_of(zdd.mine(data, "maximal", min_count=min_count, exclude=[3])) == meeting(
        expected, exclude=[3]
    )


@pytest.mark.parametrize("padding", [0, 100])
def test_algebra_with_either_form(padding):
    rows = [*map(frozenset, oracle.shaped_rows(0, 9, 220, 0.55)[0]), *[frozenset()] * padding]
    sets = zdd.mine(rows, "closed", min_count=1)
    assert sets.node_count < sets.family.node_count / 5
    assert counts_of(sets.maximal()) == counts_of(zdd.mine(rows, "maximal", min_count=1))
    others = [
        zdd.mine(rows, "closed", min_count=2).filter(max_length=40),
        sets.sample(20, seed=0),
        zdd.mine(rows, min_count=9, min_length=0, max_length=1),
        zdd.mine(rows, min_count=5, max_length=2).sample(200, seed=0),
    ]
    for other in others:
        for a, b in ((sets, other), (other, sets)):
            counts = counts_of(a) | counts_of(b)
            for how in (operator.and_, operator.or_, operator.sub, operator.xor):
                kept = how(counts_of(a).keys(), counts_of(b).keys())
                assert counts_of(how(a, b)) == {items: counts[items] for items in kept}
            assert a != b and a & b == b & a
    assert list(others[1] & sets) == list(others[1])


def test_the_form_is_chosen_by_cost():
    def is_by_rows(rows, target, min_count):
        sets = zdd.mine(rows, target, min_count=min_count)
        assert sets == zdd.mine(rows, target, min_count=min_count, max_length=10**6)
        return sets.node_count < sets.family.node_count / 3

    assert is_by_rows(oracle.shaped_rows(0, 14, 600, 0.7)[0], "closed", 6)
    assert is_by_rows(oracle.shaped_rows(0, 70, 1500, 0.2)[0], "maximal", 2)


@pytest.mark.parametrize(("weights", "version"), [(None, 1), ([2] * 9, 2)])
def test_only_weights_need_a_later_format(weights, version):
    data = zdd.Dataset(oracle.shaped_rows(0, 9, 220, 0.55)[0], weights=weights)
    zdd.mine(data, "closed", min_count=1).save(file := io.BytesIO())
    assert file.getvalue()[8] == version
