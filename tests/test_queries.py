"""Each query equals the same query on a Python dict of frozensets."""

import operator
import pickle
import random
from collections import Counter

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import SET_OPERATORS, counts_of, meeting, spelled
from strategies import TARGETS, few_items, itemsets, searches, tables

import zdd

constraints = st.fixed_dictionaries(
    {},
    optional={
        "include": few_items,
        "exclude": few_items,
        "min_length": st.integers(0, 3),
        "max_length": st.integers(0, 4),
    },
)
bounds = st.none() | st.integers(-70, 70)


def both(rows, target, min_count):
    return zdd.mine(rows, target, min_count=min_count, min_length=0), oracle.mine(
        rows, target, min_count, min_length=0
    )


@given(searches, constraints, st.none() | itemsets, st.integers(0, 3))
def test_filter(search, options, within, more):
    sets, counts = both(*search)
    options = options | {"within": within, "min_count": search[2] + more}
    assert counts_of(sets.filter(**options)) == meeting(counts, **options)
    assert [p[:2] for p in sets.top(20).filter(**options)] == list(
        meeting(dict(oracle.ranked(counts)[:20]), **options).items()
    )


def test_a_filter_cannot_go_below_the_mined_count():
    with pytest.raises(ValueError, match="min_count 1 is below the 2"):
        zdd.mine(spelled("ab*2"), min_count=2).filter(min_count=1)


@given(
    searches,
    constraints,
    st.sampled_from(["auto", "zbdd", "zbdd-pruned", "wzdd", "wzdd-pruned"]),
    st.integers(0, 40),
)
def test_constraints_and_top_k_in_the_search(search, options, method, k):
    rows, target, min_count = search
    options = {"min_length": 0} | options
    found = zdd.mine(rows, target, min_count=min_count, method=method, **options)
    assert counts_of(found) == meeting(both(*search)[1], **options)
    best = zdd.mine(rows, target, top_k=k, method=method, **options)
    assert [p[:2] for p in best] == oracle.ranked(meeting(both(rows, target, 1)[1], **options))[:k]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "shape", [(60, 70, 0.3), (120, 30, 0.5), (700, 20, 0.7), (3000, 300, 0.02)]
)
def test_constraints_in_every_kernel(shape, seed):
    rows, weights = oracle.shaped_rows(seed, *shape)
    min_count, found = oracle.lowest_threshold(rows, weights, most=3000)
    data, rng = zdd.Dataset(rows, weights=weights), random.Random(seed)
    items = sorted(set().union(*found))
    for target in TARGETS:
        counts = oracle.select(found, target)
        for options in (
            {},
            {"max_length": 1 + seed},
            {"exclude": rng.sample(items, 3)},
            {"include": {rng.choice(items)}, "max_length": 2 + seed},
            {"min_length": 3, "max_length": 6, "exclude": rng.sample(items, 1)},
        ):
            sets = zdd.mine(data, target, min_count=min_count, **{"min_length": 0} | options)
            expected = meeting(counts, **options)
            assert counts_of(sets) == expected
            assert sets.by_count() == Counter(expected.values())


@given(searches, st.integers(0, 1))
def test_histograms(search, min_length):
    sets = zdd.mine(*search[:2], min_count=search[2], min_length=min_length)
    counts = oracle.mine(*search, min_length=min_length)
    assert sets.by_count() == Counter(counts.values())
    assert sets.by_length() == Counter(map(len, counts))
    assert sets.by_item() == Counter(item for items in counts for item in items)


@given(searches, bounds, bounds, st.sampled_from([None, 1, 2, -1, -3]))
def test_positions(search, start, stop, step):
    for sets in (both(*search)[0], both(*search)[0].top(30)):
        listed = list(sets)
        assert list(sets[start:stop:step]) == listed[start:stop:step]
        assert set(sets.family[start:stop:step]) == set(list(sets.family)[start:stop:step])
        if start is not None and -len(listed) <= start < len(listed):
            assert sets[start] == listed[start]
        with pytest.raises(IndexError):
            sets[len(listed)]


def test_queries_on_astronomically_many_sets():
    sets = zdd.mine([range(200), range(100)], min_count=1)
    assert sets.by_count() == {1: 2**200 - 2**100, 2: 2**100 - 1}
    assert set(sets.by_item().values()) == {2**199}
    assert (sets[-1].items, sets[2**100 - 2].items) == (set(range(200)), set(range(100)))
    assert sets[10**40 : 10**50].size == 10**50 - 10**40
    assert sets.filter(min_count=2).size == 2**100 - 1
    assert 90 < sum(len(p.items) for p in sets.sample(200, seed=0)) / 200 < 110
    assert (sets.closed().size, sets.maximal().size) == (2, 1)


def test_samples_are_uniform_and_seeded():
    sets = zdd.mine(spelled("abc*2 cd"), min_count=1)
    firsts, members = Counter(), Counter()
    for seed in range(1800):
        sample = list(sets.sample(3, seed=seed))
        assert len(set(sample)) == 3
        firsts[sample[0]] += 1
        members.update(sample)
    assert set(members) == set(sets)
    assert all(140 < n < 260 for n in firsts.values())
    assert all(520 < n < 680 for n in members.values())
    assert list(sets.sample(9, seed=1)) == list(sets.sample(9, seed=1))
    with pytest.raises(ValueError, match="only 9 sets"):
        sets.sample(10)


@given(searches, constraints, st.sampled_from(TARGETS[1:]))
def test_closed_and_maximal_members_commute_with_filter(search, options, kind):
    sets, counts = both(*search)
    options = options | {"min_count": search[2] + 1}
    of_kind = both(search[0], kind, search[2])[1]
    expected = meeting({s: c for s, c in counts.items() if s in of_kind}, **options)
    assert counts_of(getattr(sets.filter(**options), kind)()) == expected
    assert counts_of(getattr(sets, kind)().filter(**options)) == expected


@given(searches, searches)
def test_algebra(first, second):
    a, counts = both(*first)
    for rows, kind in ((first[0], zdd.Patterns), ([*second[0], [99]], zdd.Family)):
        b, others = both(rows, *second[1:])
        assert (a == b) == (counts == others)
        for operation in SET_OPERATORS:
            result, expected = operation(a, b), operation(set(counts), set(others))
            assert type(result) is kind
            assert set(operation(a.family, b)) == expected
            if kind is zdd.Patterns:
                assert counts_of(result) == {items: (counts | others)[items] for items in expected}
            else:
                assert set(result) == expected


@given(
    tables.filter(bool),
    st.lists(itemsets, min_size=1, max_size=8),
    st.integers(1, 3),
    st.integers(0, 3),
    st.booleans(),
    constraints,
)
def test_contrast(cases, controls, min_count, most, minimal, options):
    options = {"min_length": 0} | options
    in_controls = {s: sum(s <= row for row in controls) for s in oracle.frequent(cases, min_count)}
    rare = {s for s, count in in_controls.items() if count <= most}
    kept = {
        s: sum(s <= row for row in cases)
        for s in rare
        if not (minimal and any(t < s for t in rare))
    }
    found = zdd.contrast(
        cases,
        controls,
        min_count=min_count,
        max_support=min(1, most / len(controls)),
        minimal=minimal,
        **options,
    )
    found = pickle.loads(pickle.dumps(found))
    assert counts_of(found) == meeting(kept, **options)
    for p in found:
        assert p.control_count == in_controls[p.items]
        assert p.growth == pytest.approx(
            p.support / (p.control_count / len(controls)) if p.control_count else float("inf")
        )


@pytest.mark.parametrize("shape", [(200, 14, 0.7), (2000, 120, 0.05)])
def test_contrast_on_many_rows(shape):
    cases, controls = (oracle.shaped_rows(seed, *shape)[0] for seed in (1, 2))
    min_count, found = oracle.lowest_threshold(cases, None, most=3000)
    most = min_count // 2
    common = oracle.frequent([row & set().union(*found) for row in controls], most + 1)
    expected = {s for s in found if s not in common and all(s - {item} in common for item in s)}
    assert expected
    assert (
        set(
            zdd.contrast(
                cases, controls, min_count=min_count, max_support=most / len(controls)
            ).family
        )
        == expected
    )


@given(tables, st.integers(1, 4), st.integers(1, 4))
def test_a_combination_has_one_threshold_either_way_round(rows, first, second):
    a, b = zdd.mine(rows, min_count=first), zdd.mine(rows, min_count=second)
    for combine, choose in ((operator.and_, max), (operator.or_, min), (operator.xor, min)):
        count = choose(first, second)
        maximal = zdd.mine(rows, "maximal", min_count=count)
        for both in (combine(a, b), combine(b, a)):
            assert (both.min_count, both.maximal().family) == (count, both.family & maximal.family)


@pytest.mark.parametrize("combine", [operator.and_, operator.or_, operator.xor])
def test_a_combination_of_contrasts_is_the_same_either_way_round(combine):
    def against(controls, **options):
        return zdd.contrast(
            map(set, ["ab", "a"]),
            map(set, controls),
            min_count=1,
            max_support=1,
            minimal=False,
            **options,
        )

    a = against(["a", "b"])
    for b, kind in [
        (against(["ab", "ab"], max_length=1), zdd.Patterns),
        (against(["a", "b"], max_length=1), zdd.Contrasts),
        (zdd.mine(a.data, min_count=2), zdd.Contrasts),
    ]:
        assert type(combine(a, b)) is type(combine(b, a)) is kind
        assert list(combine(a, b)) == list(combine(b, a))


def test_judging_members_looks_at_no_other_set():
    rng = random.Random(0)
    rows = [[item for item in range(200) if rng.random() < 0.8] for _ in range(12)]
    sets = zdd.mine(rows, "maximal", min_count=2)
    with zdd.limits(max_memory=5e6):
        assert (sets.generators().size, sets.closed(), sets.maximal()) == (0, sets, sets)


def test_a_higher_count_among_quadrillions_of_frequent_sets():
    rows = [[item for item in range(72) if item // 6 != row] for row in range(12)]
    sets = zdd.mine(rows, min_count=2)
    higher = sets.filter(min_count=4)
    assert higher.family == zdd.mine(rows, min_count=4).family
    assert higher.size > 10**15
    assert not higher.maximal()  # that is still judged at the count that they were mined at
