import csv
import functools
import io
import json
import math
import pickle
from fractions import Fraction
from itertools import islice

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import association_rules
from oracle import spelled
from scipy.stats import fisher_exact, hypergeom, norm
from strategies import itemsets, searches

import zdd

options = st.fixed_dictionaries(
    {"min_confidence": st.sampled_from([0, 0.5, 2 / 3, 1])},
    optional={
        "min_lift": st.sampled_from([1, 1.5]),
        "antecedent": itemsets,
        "consequent": itemsets,
        "max_consequent": st.sampled_from([2, None]),
    },
)


def slow_rules(
    search, min_confidence, min_lift=0, antecedent=None, consequent=None, max_consequent=1
):
    rows, counts = search[0], oracle.frequent(search[0], search[2])
    found = []
    for items, count in oracle.mine(*search).items():
        for right in oracle.subsets(items)[1:-1]:
            left = items - right
            rule = (
                left,
                right,
                count,
                count / len(rows),
                count / counts[left],
                count * len(rows) / (counts[left] * counts[right]),
            )
            fits = (antecedent is None or left <= antecedent) and (
                consequent is None or right <= consequent
            )
            if (
                fits
                and rule[4] >= min_confidence
                and rule[5] >= min_lift
                and len(right) <= (max_consequent or 99)
            ):
                found.append(zdd.Rule(*rule))
    return found


def rules_of(search, **options):
    return zdd.mine(*search[:2], min_count=search[2]).rules(**options)


def spell(rules):
    return {
        "".join(sorted(r.antecedent)) + ">" + "".join(sorted(r.consequent)): r.confidence
        for r in rules
    }


def test_known_answers():
    assert "a>b" in spell(rules_of((spelled("ab*4 a c"), "frequent", 1), min_confidence=0.8))
    for target in ("closed", "maximal"):
        assert spell(rules_of((spelled("ab*2 a"), target, 1), min_confidence=0.5)) == {
            "a>b": 2 / 3,
            "b>a": 1,
        }
    assert rules_of((spelled("abc*2"), "closed", 1), min_confidence=1).size == 3
    none = rules_of((spelled("ab a*3 c"), "frequent", 3), min_confidence=0)
    assert not none
    assert list(none.to_pandas())[:3] == ["antecedents", "consequents", "antecedent support"]


@given(searches, options)
def test_rules_and_filters(search, options):
    expected = set(slow_rules(search, **options))
    rules = rules_of(search, **options)
    assert (set(rules), rules.size) == (expected, len(expected))
    everything = rules_of(search, min_confidence=0, max_consequent=None)
    for wide in (everything, everything.top(10**6)):
        narrowed = pickle.loads(
            pickle.dumps(wide.filter(**{"max_consequent": 1} | options, exclude=[0]))
        )
        assert set(narrowed) == {r for r in expected if 0 not in r.antecedent | r.consequent}


@given(searches, options, st.integers(0, 9), st.sampled_from(["lift", "confidence", "support"]))
def test_top(search, options, k, by):
    def rank(r):
        return -getattr(r, by), -r.count, len(r[0]), sorted(r[0]), len(r[1]), sorted(r[1])

    assert (
        list(rules_of(search, **options).top(k, by))
        == sorted(slow_rules(search, **options), key=rank)[:k]
    )


@given(searches, options, itemsets)
def test_non_redundant_and_recommend(search, options, basket):
    rules, listed = rules_of(search, **options), slow_rules(search, **options)
    by_consequent = {r.consequent: [] for r in listed}
    for r in listed:
        by_consequent[r.consequent].append(r)
    assert set(rules.non_redundant()) == {
        r
        for r in listed
        if not any(o[0] < r[0] and o.confidence >= r.confidence for o in by_consequent[r[1]])
    }
    best = {}
    for r in listed:
        for item in r.consequent - basket if r.antecedent <= basket else ():
            best[item] = max(best.get(item, (0, 0)), (r.confidence, r.lift))
    expected = sorted(best, key=lambda item: (-best[item][0], -best[item][1], item))[:3]
    assert rules.recommend(basket, k=3) == rules.top(10**6).recommend(basket, k=3) == expected


def test_p_values_are_fishers():
    rows = oracle.shaped_rows(5, 300, 6, 0.5)[0]
    data = zdd.Dataset(rows)
    frame = zdd.mine(data, min_count=1, max_length=3).rules(min_confidence=0).to_pandas()
    for left, right, both, p in frame[
        ["antecedents", "consequents", "count", "p_value"]
    ].itertuples(index=False):
        a, c = data.count(left), data.count(right)
        assert p == pytest.approx(
            fisher_exact([[both, a - both], [c - both, 300 - a - c + both]], "greater").pvalue
        )


def rule_of(table):
    """a -> b, in rows with these weights."""
    rows = [row for row, weight in zip(["ab", "a", "b", ""], table, strict=True) if weight]
    data = zdd.Dataset(map(set, rows), weights=list(filter(None, table)))
    return next(zdd.mine(data, min_count=1).rules(consequent=["b"]).to_pandas().itertuples())


def exact_p_value(both, first, second, neither):
    ways = sum(
        math.comb(both + first, both + step) * math.comb(second + neither, second - step)
        for step in range(min(first, second) + 1)
    )
    return Fraction(ways, math.comb(both + first + second + neither, both + second))


@given(st.tuples(st.integers(1, 300), *[st.integers(0, 300)] * 3))
def test_p_values_are_exact_in_both_tails(table):
    assert rule_of(table).p_value == pytest.approx(float(exact_p_value(*table)), rel=1e-10, abs=0)


@pytest.mark.parametrize("weight", [10**5, 159_000, 161_000, 10**6, 10**7])
@pytest.mark.parametrize("deviations", [-3, 0, 0.4, 2, 9, 30])
def test_p_values_of_large_tables_are_scipys(weight, deviations):
    shift = int(deviations * weight**0.5 / 2)
    both, first, second, neither = weight + shift, weight - shift, weight - shift, weight + shift
    # SciPy's terms, summed here because its own sum stops early.
    steps = np.arange(int(20 * weight**0.5))
    terms = hypergeom.pmf(both, 4 * weight, 2 * weight, 2 * weight) * np.append(
        1,
        np.cumprod(
            (first - steps) * (second - steps) / ((both + steps + 1.0) * (neither + steps + 1))
        ),
    )
    assert rule_of((both, first, second, neither)).p_value == pytest.approx(
        terms.sum(), rel=1e-7, abs=0
    )


@pytest.mark.parametrize("weight", [10**14, 2 * 10**18])
@pytest.mark.parametrize("deviations", [0, -1, 2, 20])
def test_measures_at_any_weight(weight, deviations):
    shift = deviations * math.isqrt(weight) // 2
    rule = rule_of((weight + shift, weight - shift, weight - shift, weight + shift))
    assert rule.p_value == pytest.approx(norm.sf(deviations), rel=1e-5, abs=0)
    assert (rule.leverage, rule.certainty) == pytest.approx(
        (shift / (4 * weight), shift / weight), rel=1e-12, abs=0
    )


def test_p_values_that_round_to_0_or_1_still_rank():
    data = zdd.Dataset(
        map(set, ["ab", "cd", "c", "d", ""]), weights=[20000, 30000, 20000, 20000, 30000]
    )
    ranked = zdd.mine(data, min_count=1).rules(min_confidence=0).top(4, by="p_value")
    assert list(spell(ranked)) == ["a>b", "b>a", "c>d", "d>c"]
    data = zdd.Dataset(map(set, ["ab", "cd", "ac", "bd"]), weights=[1, 50, 9000, 9000])
    ranked = zdd.mine(data, min_count=1).rules(min_confidence=0).top(8, by="p_value")
    assert list(spell(ranked))[4:] == ["c>d", "d>c", "a>b", "b>a"]


def test_lift_is_rounded_once_at_any_weight():
    weights = [3**35, 7**19, 5**24 + 1, 11**15]
    data = zdd.Dataset(spelled("ab a b c"), weights=weights)
    lift = weights[0] * sum(weights) / (data.count(["a"]) * data.count(["b"]))
    assert [r.lift for r in zdd.mine(data, min_count=1).rules(min_confidence=0, min_lift=lift)] == [
        lift,
        lift,
    ]


def test_rules_are_lazy():
    rules = zdd.mine([range(60)], "closed", min_count=1).rules(
        min_confidence=1, max_consequent=None
    )
    assert len(set(islice(rules, 50_000))) == 50_000
    with zdd.limits(max_memory=5e7), pytest.raises(zdd.MemoryLimitError):
        rules.to_pandas()


def test_written_rules():
    rules = zdd.mine([[4, 7, 9]] * 3 + [[4, 7]], "closed", min_count=1).rules(
        min_confidence=0, consequent=[9]
    )

    def written(format):
        out = io.BytesIO()
        rules.write(out, format=format)
        return out.getvalue().decode()

    assert written("spmf") == "4 7 ==> 9 #SUP: 3 #CONF: 0.75\n"
    [row] = csv.DictReader(io.StringIO(written(None)))
    assert (row["antecedents"], row["confidence"]) == ("4, 7", "0.75")
    assert json.loads(written("jsonl"))["antecedents"] == [4, 7]


def test_groceries_agree_with_mlxtend(data_dir):
    sets = zdd.mine(zdd.read(data_dir / "userfiles/groceries.csv"), min_count=10)
    assert sets.rules(min_confidence=0.5).size == 5668
    sides = ["antecedents", "consequents"]
    ours = sets.rules(min_confidence=0.5, max_consequent=None).to_pandas()
    theirs = association_rules(sets.to_pandas(), min_threshold=0.5 - 1e-9)
    assert list(ours) == [*theirs, "count", "p_value"]
    both = ours.merge(theirs, on=sides)
    assert len(ours) == len(theirs) == len(both) == 5829
    for column in list(theirs)[2:]:
        assert list(both[f"{column}_x"]) == pytest.approx(list(both[f"{column}_y"]))


def test_pickles_do_not_follow_the_callers_arguments():
    sets, side = zdd.mine([[1, 2, 3], [1, 2]], min_count=1), [1]
    rules = sets.rules(min_confidence=0, antecedent=side).filter(include=iter([3]))
    side.append(2)
    assert [rule[:2] for rule in pickle.loads(pickle.dumps(rules))] == [({1}, {3})]


def test_the_order_of_rules_does_not_depend_on_the_memory_budget():
    rules = zdd.mine([range(14), range(9)], min_count=1).rules(min_confidence=1, max_consequent=2)
    with zdd.limits(max_memory=2e7):
        in_little = list(rules)
    assert in_little == list(rules)


def test_two_constrained_sides_leave_few_sets_to_split():
    sets = zdd.mine([range(80)], min_count=1)
    assert sets.rules(min_confidence=1, antecedent=[1, 2], consequent=[3, 4]).size == 6


@pytest.mark.parametrize("seed", range(60))
def test_rules_of_dense_rows(seed):
    """These are searched for with two counts, and the same members less the singles are looked up."""
    rows, weights = oracle.shaped_rows(seed, 300, 15, 0.85)
    data = zdd.Dataset(rows, weights=weights)
    sets = zdd.mine(data, min_support=0.15 + seed % 3 / 10)
    options = {
        "min_confidence": (0, 0.5, 5 / 6, 0.9, 1)[seed % 5],
        "min_lift": (0, 1, 1.02)[seed // 20],
    }
    if seed % 7 == 0:
        options |= {"consequent": data.items[::2], "antecedent": data.items[1:]}
    searched, looked_up = sets.rules(**options), sets.filter(min_length=2).rules(**options)
    assert searched.to_arrow().equals(looked_up.to_arrow())
    assert set(searched.non_redundant()) == set(searched[:].non_redundant())


@pytest.mark.parametrize("target", ["frequent", "closed"])
@pytest.mark.parametrize("seed", range(8))
def test_rules_of_many_items_have_the_rows_counts(seed, target):
    """Chains are long enough to be cut, and copied items to be left out of the table of counts."""
    rows, weights = oracle.shaped_rows(seed, 150, 140, 0.06)
    data = zdd.Dataset(rows, weights=weights)
    sets = zdd.mine(data, target, min_support=0.03, max_length=4)
    count, total = functools.cache(data.count), data.total_weight
    splits = [(s.items - {item}, frozenset([item]), s.count) for s in sets for item in s.items]
    expected = {
        (left, right, both, both / count(left))
        for left, right, both in splits
        if left and both / count(left) >= 0.4 and both * total >= 1.5 * count(left) * count(right)
    }
    rules = sets.rules(min_confidence=0.4, min_lift=1.5)
    assert expected
    assert {(*rule[:3], rule.confidence) for rule in rules} == expected


def test_measures_are_the_same_either_side_of_a_total_that_squares_exactly():
    rows = [{1, 2}, {1}, {2, 3}, {1, 2, 3}, {3}]
    below, above = (
        zdd.mine(zdd.Dataset(rows, weights=[n * scale for n in (3, 1, 5, 4, 3)]), min_count=1)
        .rules()
        .to_arrow()
        .drop_columns(["count", "p_value"])
        for scale in (2**22, 2**23)
    )
    assert below.equals(above)
