"""Rules as diagrams: positions, ranking, the threshold-free search, recommendations and new data."""

import csv
import io
import json
import math
import pickle

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import itemsets, searches
from test_rules import options, rules_of, slow_rules

import zdd
from zdd._nouns.rules import MEASURES

pytestmark = pytest.mark.filterwarnings("ignore:none of the baskets")
measures = st.sampled_from(sorted(MEASURES))


def ranked(rules, by):
    """Each rule with its merit, best first."""
    merits = rules.to_pandas()[by] * (-1 if by == "p_value" else 1)
    return sorted(
        zip(merits, rules, strict=True),
        key=lambda p: (
            -p[0],
            -p[1].count,
            len(p[1][0]),
            sorted(p[1][0]),
            len(p[1][1]),
            sorted(p[1][1]),
        ),
    )


def slow_apart(data, pairs, k, max_overlap):
    taken = []
    for merit, rule in pairs:
        rows = set(data.rows(rule[0] | rule[1]))
        if len(taken) < k and all(
            len(rows & own) / len(rows | own) <= max_overlap for own, _ in taken
        ):
            twins = [r for m, r in pairs if m == merit and r[0] | r[1] == rule[0] | rule[1]]
            taken.append((rows, max(twins, key=lambda r: r.confidence)))
    return [rule for _, rule in taken]


def test_one_row_of_200_items():
    rules = zdd.mine([range(200)], min_count=1).rules(min_confidence=1)
    assert (rules.size, rules.non_redundant().size) == (200 * (2**199 - 1), 39_800)
    assert rules[10**50 :].size == rules.size - 10**50
    assert len(rules[-1].antecedent) == 199
    assert rules[-1] in rules
    assert rules[-1] not in rules.filter(max_length=9)
    assert len(set(rules.sample(5, seed=1))) == 5
    assert rules.filter(max_length=2, include=[7]).size == 398
    assert [(*r.antecedent, *r.consequent) for r in rules.top(2)] == [(0, 1), (0, 2)]
    assert rules.recommend([0, 2], k=2) == [1, 3]
    assert repr(rules).splitlines()[1].endswith("(count 1, confidence 100.0%, lift 1.00)")
    every = zdd.mine([range(200)], min_count=1).rules(max_consequent=None)
    assert every.size == 3**200 - 2**201 + 1


@given(searches, options, st.slices(12))
def test_positions_and_saving(search, options, chosen):
    rules = rules_of(search, **options)
    for kind in (rules, rules.top(9)):
        listed, part = list(kind), kind[chosen]
        part.save(content := io.BytesIO())
        for copy in (
            part,
            zdd.load(io.BytesIO(content.getvalue())),
            pickle.loads(pickle.dumps(part)),
        ):
            assert list(copy) == listed[chosen]
            assert list(copy.filter(exclude=[1])) == [
                r for r in listed[chosen] if 1 not in r[0] | r[1]
            ]
        assert [kind[at] for at in range(min(len(listed), 3))] == listed[:3]
        assert set(kind.sample(len(listed) // 2, seed=0)) <= set(listed)
        assert kind.to_arrow()["count"].to_pylist() == [r.count for r in listed]


@given(
    searches,
    options,
    st.integers(0, 6),
    measures.filter("p_value".__ne__),
    st.sampled_from([0, 0.5]),
)
def test_top_by_any_measure(search, options, k, by, max_overlap):
    rules = rules_of(search, **options)
    pairs = ranked(rules, by)
    assert list(rules.top(k, by)) == [rule for _, rule in pairs[:k]]
    assert list(rules.top(k, by, max_overlap=max_overlap)) == slow_apart(
        rules.data, pairs, k, max_overlap
    )
    for side, per in enumerate(["antecedent", "consequent"]):
        groups = {}
        best = [
            r
            for _, r in pairs
            if not groups.setdefault(r[side], []).append(r) and len(groups[r[side]]) <= k
        ]
        assert list(rules.top(k, by, per=per)) == best


@given(
    searches, options, st.integers(0, 9), measures, st.sampled_from([None, 0.5]),
    st.sampled_from([None, 1, 3]), st.sampled_from([1, 1000]),
)  # fmt: skip
def test_the_search_equals_mining_and_ranking(
    search, options, k, by, max_overlap, max_length, weight
):
    options.pop("max_consequent", None)
    data = zdd.Dataset(search[0], weights=[1 + n % 3 * (weight - 1) for n in range(len(search[0]))])
    bounds = {"min_count": search[2], "max_length": max_length, "exclude": [2]}
    found = zdd.rules(data, top_k=k, by=by, max_overlap=max_overlap, **bounds, **options)
    every = zdd.mine(data, **bounds).rules(**options).top(10**6).non_redundant()
    assert list(found) == list(every.top(k, by, max_overlap=max_overlap))


@pytest.mark.parametrize("by", sorted(MEASURES))
@pytest.mark.parametrize("seed", range(4))
def test_the_search_of_dense_rows_equals_mining_and_ranking(seed, by):
    """Here there are enough siblings for the bound on misses."""
    data = zdd.Dataset(oracle.shaped_rows(seed, 200, 14, 0.75)[0])
    least = {"min_confidence": (0, 0.9)[seed % 2]}
    every = zdd.mine(data, min_count=1).rules(**least).non_redundant()
    assert list(zdd.rules(data, top_k=30, by=by, **least)) == list(every.top(30, by))


@given(searches, options, st.lists(itemsets, max_size=4), st.integers(0, 4))
def test_recommend_all(search, options, baskets, k):
    listed, found = (
        slow_rules(search, **options),
        rules_of(search, **options).recommend_all(baskets, k),
    )
    expected = []
    for at, basket in enumerate(baskets):
        offers = sorted(
            (-r.confidence, -r.lift, item, len(r[0]), sorted(r[0]))
            for r in listed
            for item in r.consequent - basket
            if r.antecedent <= basket
        )
        best = [o for n, o in enumerate(offers) if o[2] not in [p[2] for p in offers[:n]]][:k]
        expected += [(at, rank, o[2], -o[0], -o[1], set(o[4])) for rank, o in enumerate(best, 1)]
    assert list(found.to_pandas().itertuples(index=False, name=None)) == expected
    assert list(found) == [
        [line[2] for line in expected if line[0] == at] for at in range(len(baskets))
    ]


def test_recommendations_are_written_with_their_ids():
    rules = zdd.rules([["tea", "=jam"], ["tea", "=jam"], ["egg"]], top_k=5)
    found = rules.recommend_all(zdd.Dataset({'a,"1"': ["tea", "new"], "b": ["egg"]}))
    line = {
        "basket": 'a,"1"',
        "rank": 1,
        "item": "=jam",
        "confidence": 1,
        "lift": 1.5,
        "antecedent": ["tea"],
    }
    found.write(content := io.BytesIO(), format="jsonl")
    assert (
        [json.loads(content.getvalue())]
        == found.to_arrow().to_pylist()
        == found.to_polars().to_dicts()
        == [line]
    )
    assert (found[0], found[-1]) == (["=jam"], [])
    found.write(content := io.BytesIO())
    [row] = csv.DictReader(io.StringIO(content.getvalue().decode()))
    assert (row["basket"], row["item"]) == ('a,"1"', "'=jam")


@given(searches, options, st.lists(itemsets, max_size=5))
def test_evaluate(search, options, rows):
    rules, other = rules_of(search, **options), zdd.Dataset(rows)
    checked = pickle.loads(pickle.dumps(rules.evaluate(other)))
    for old, new in zip(rules, checked, strict=True):
        count, left = other.count(old[0] | old[1]), other.count(old[0])
        assert new[:3] == (old[0], old[1], count)
        assert new.confidence == count / left if left else math.isnan(new.confidence)
    assert len(checked.to_pandas()) == len(checked.top(10**6)) == rules.size
    assert set(checked.filter(min_confidence=0.5)) == {r for r in checked if r.confidence >= 0.5}


def test_twins_without_rows_are_both_kept():
    checked = zdd.rules([["a", "b"]], top_k=2).evaluate([["a"], ["a"], ["b"]])
    assert len({rule.antecedent for rule in checked.top(2, max_overlap=0.5)}) == 2


def test_baskets_of_another_type_are_refused():
    rules = zdd.rules([["10", "20"]], top_k=1)
    for call in (rules.evaluate, rules.recommend_all):
        with pytest.raises(ValueError, match="'10'"):
            call([[10], [30, 20]])
        with pytest.warns(UserWarning, match="such as 'tea'"):
            call([["tea"]])


def test_from_a_file_to_recommendations(cli, tmp_path):
    (data := tmp_path / "old.csv").write_text("tea,jam\njam,tea\negg\nrye,egg\n")
    assert "2 rules" in cli("rules", data, "--top", 5, "--max-overlap", 0.5).stdout
    assert "needs one of" in cli("rules", data, "--top", 5, "--target", "closed").stderr
    assert "needs one of" in cli("rules", data, "--top", 5, "--max-consequent", 0).stderr
    cli("rules", data, "--top", 5, "-o", saved := tmp_path / "rules.zdd")
    assert "jam -> tea" in cli("show", saved).stdout
    assert json.loads(cli("rules", saved, "--min-confidence", 0.9, "--json").stdout) == {"size": 3}
    assert cli("recommend", saved, "-", input="tea,egg\negg\n").stdout.splitlines()[1:] == [
        "0: jam, rye",
        "1: rye",
    ]


@pytest.mark.parametrize(
    ("name", "count", "confidence", "size", "non_redundant"),
    [
        ("chess", 2000, 0.9, 1_022_758, 5_286),
        ("mushroom", 813, 0.9, 3_859_788, 7_424),
        ("retail", 5, 0.5, 6_594_155, 587_763),
        ("T10I4D100K", 10, 0.5, 657_871, 251_989),
    ],
)
def test_known_numbers_of_rules(data_dir, name, count, confidence, size, non_redundant):
    rules = zdd.mine(zdd.read(data_dir / f"fimi/{name}.dat"), min_count=count).rules(
        min_confidence=confidence
    )
    assert (rules.size, rules.non_redundant().size) == (size, non_redundant)


@pytest.mark.parametrize(
    ("path", "best", "hundredth"),
    [
        ("userfiles/groceries.csv", 0.0262914, 0.0083908),
        ("fimi/retail.dat", 0.0558409, 0.0048988),
        ("fimi/mushroom.dat", 0.2109358, 0.1715313),
    ],
)
def test_known_leverages(data_dir, path, best, hundredth):
    leverage = zdd.rules(zdd.read(data_dir / path), top_k=100).to_pandas().leverage
    assert (leverage[0], leverage[99]) == pytest.approx((best, hundredth), abs=1e-7)
