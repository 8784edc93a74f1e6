"""Small inputs for the property tests."""

from hypothesis import strategies as st

TARGETS = ["frequent", "closed", "maximal", "generators"]
itemsets = st.frozensets(st.integers(0, 7))
few_items = st.frozensets(st.integers(0, 8), max_size=2)
tables = st.lists(itemsets, max_size=12)
searches = st.tuples(tables, st.sampled_from(TARGETS), st.integers(1, 3))
