import operator
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import SET_OPERATORS

import zdd

itemsets = st.frozensets(st.sampled_from([0, 1, 2, 3, "a", "b", (1, 2)]))
families = st.sets(itemsets, max_size=20)
COMPARISONS = [operator.eq, operator.ne, operator.le, operator.lt, operator.ge, operator.gt]


@given(families, itemsets)
def test_acts_like_a_set(sets, probe):
    family = zdd.Family(sets)
    assert Counter(family) == Counter(sets)
    assert (family.size, len(family), bool(family)) == (len(sets), len(sets), bool(sets))
    assert (probe in family) == (probe in sets)
    assert family.by_length() == Counter(map(len, sets))


@given(families, families)
def test_operators(a, b):
    f, g = zdd.Family(a), zdd.Family(b)
    for operation in SET_OPERATORS:
        assert set(operation(f, g)) == operation(a, b)
        assert operation(f, g).node_count == zdd.Family(operation(a, b)).node_count
    for compare in COMPARISONS:
        assert compare(f, g) == compare(a, b)


@given(st.lists(itemsets, max_size=8), st.lists(itemsets, max_size=8))
def test_operators_across_item_orders(rows, other_rows):
    f, g = (zdd.mine(r, min_count=1).family for r in (rows, other_rows))
    for operation in SET_OPERATORS:
        assert set(operation(f, g)) == operation(set(f), set(g))


def test_large_families_in_opposite_orders():
    f = zdd.mine([range(n, 90) for n in range(90)], min_count=1).family
    g = zdd.mine([range(n) for n in range(101)], min_count=1).family
    assert (g - f).size == 2**100 - 2**90
    assert f & g == f


@given(
    families,
    itemsets,
    itemsets,
    st.none() | itemsets,
    st.integers(0, 3),
    st.none() | st.integers(0, 5),
)
def test_filter(sets, include, exclude, within, shortest, longest):
    for wanted, unwanted in ((include, frozenset()), (frozenset(), exclude), (include, exclude)):
        kept = zdd.Family(sets).filter(
            include=wanted, exclude=unwanted, within=within, min_length=shortest, max_length=longest
        )
        assert set(kept) == {
            s
            for s in sets
            if wanted <= s
            and not unwanted & s
            and (within is None or s <= within)
            and shortest <= len(s) <= (99 if longest is None else longest)
        }


def test_len_of_a_huge_family_points_to_size():
    family = zdd.mine([range(200)], min_count=1).family
    assert family
    assert repr(family) == "<Family: 1.6069e60 sets in 399 nodes>"
    with pytest.raises(OverflowError, match="size"):
        len(family)


def family(text):
    return zdd.Family(map(list, text.split()))


def test_table_1_of_the_paper():
    assert family("abd bc").union_max(family("bcd acd")) == family("abd bcd acd")
    assert family("bcd abd") - family("abd ac") == family("bcd")
    assert family("ad bc").join(family("bd ab")) == family("abd bcd abc")
    assert family("ad bc").meet(family("bd ab")) == family("a b d")
    assert family("c abc").maximal() == family("abc")


@given(families, families)
def test_inclusion_and_products(a, b):
    f, g = zdd.Family(a), zdd.Family(b)
    assert set(f.maximal()) == {s for s in a if not any(s < t for t in a)}
    assert set(f.minimal()) == {s for s in a if not any(s > t for t in a)}
    assert set(f.union_max(g)) == {s for s in a | b if not any(s < t for t in a | b)}
    assert set(f.meet(g)) == {s & t for s in a for t in b}
    assert set(f.join(g)) == {s | t for s in a for t in b}


def test_long_chains():
    sets = zdd.mine([[n, n // 2 + 1000] for n in range(600)], min_count=1)
    listed = list(sets)
    assert list(sets[::-3]) == listed[::-3]
    assert all(p.items in sets and p.items | {-1} not in sets for p in listed)
    assert [0, 1] not in sets and set(sets.family.minimal()) == {
        p.items for p in listed if len(p.items) == 1
    }


def test_diagrams_of_one_size_are_equal_only_if_their_sets_are():
    """Every family of three items, so that many share a size and an order."""
    subsets = [[item for item in range(3) if n >> item & 1] for n in range(8)]
    lists = [[s for at, s in enumerate(subsets) if n >> at & 1] for n in range(256)]
    families = [zdd.Family(sets) for sets in lists]
    for sets, family in zip(lists, families, strict=True):
        assert [other for other in families if other == zdd.Family(sets[::-1])] == [family]
