"""Subgroups and significant sets, against exact arithmetic on every set."""

import io
import math
import pickle
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom

import zdd

ITEMS = "abcdef"
row_sets = st.frozensets(st.sampled_from(ITEMS))
groups = st.lists(st.tuples(row_sets, st.sampled_from([1, 1, 2, 7])), min_size=1, max_size=9)
lengths = st.none() | st.integers(0, 3)
some_items = st.lists(st.sampled_from(ITEMS), max_size=1)


def dataset(group):
    return zdd.Dataset([row for row, _ in group], weights=[weight for _, weight in group])


class Study:
    def __init__(self, cases, controls, exclude=()):
        self.rows, self.n_cases = cases + controls, len(cases)
        self.P, self.C = (sum(weight for _, weight in group) for group in (cases, controls))
        items = [item for item in ITEMS if item not in exclude]
        every = [frozenset(s) for n in range(7) for s in combinations(items, n)]
        covers = {s: frozenset(i for i, (r, _) in enumerate(self.rows) if s <= r) for s in every}
        self.cover = {s: rows for s, rows in covers.items() if rows}

    def weight(self, rows):
        return sum(self.rows[i][1] for i in rows)

    def counts(self, s):
        p = self.weight(i for i in self.cover[s] if i < self.n_cases)
        return p, self.weight(self.cover[s]) - p

    def p_value(self, p, n, alternative="greater"):
        ways = [math.comb(self.P, a) * math.comb(self.C, p + n - a) for a in range(p + n + 1)]
        tail = ways[p:] if alternative == "greater" else [w for w in ways if w <= ways[p]]
        return Fraction(sum(tail), sum(ways))

    def merit(self, s, by, alternative="greater"):
        p, n = self.counts(s)
        if by == "growth":
            return Fraction(p, n) if n else math.inf
        if by in ("count", "wracc"):
            return p if by == "count" else p * self.C - n * self.P
        return -self.p_value(p, n, alternative)

    def top(self, sets, k, by, max_overlap, alternative="greater"):
        taken = []
        for s in sorted(sets, key=lambda s: (-self.merit(s, by, alternative), len(s), sorted(s))):
            own, others = self.cover[s], [self.cover[t] for t in taken]
            if all(self.weight(own & o) / self.weight(own | o) <= max_overlap for o in others):
                taken.append(s)
        return taken[:k]

    def significant(self, alpha, alternative, target, min_count, max_length):
        def is_hypothesis(s):
            twins = [t for t, rows in self.cover.items() if rows == self.cover[s]]
            is_target = not any(t > s if target == "closed" else t < s for t in twins)
            return is_target and 0 < len(s) <= max_length and sum(self.counts(s)) >= min_count

        def psi(x):
            possible = range(max(0, x - self.C), min(x, self.P) + 1)
            return min(self.p_value(p, x - p, alternative) for p in possible)

        levels = {s: psi(sum(self.counts(s))) for s in self.cover if is_hypothesis(s)}
        fitting = [
            tau
            for tau in map(psi, range(1, self.P + self.C + 1))
            if tau * sum(level <= tau for level in levels.values()) <= alpha
        ]
        tested = [s for s, level in levels.items() if level <= max(fitting, default=0)]
        passing = {
            s for s in tested if self.p_value(*self.counts(s), alternative) <= alpha / len(tested)
        }
        return len(tested), passing


@given(
    groups,
    groups,
    st.integers(0, 8),
    st.sampled_from(["wracc", "p_value"]),
    st.sampled_from([1, 1, 0.5, 0]),
    st.integers(1, 3),
    lengths,
    some_items,
    some_items,
)
def test_subgroups(cases, controls, k, by, overlap, min_count, max_length, include, exclude):
    study, first_of = Study(cases, controls, exclude), {}
    for s in sorted(study.cover, key=lambda s: (len(s), sorted(s))):
        fits = set(include) <= s and len(s) <= (6 if max_length is None else max_length)
        if fits and study.merit(s, "wracc") > 0 and study.counts(s)[0] >= min_count:
            first_of.setdefault(study.cover[s], s)
    found = zdd.subgroups(
        dataset(cases), dataset(controls), top_k=k, by=by, max_overlap=overlap,
        min_count=min_count, max_length=max_length, include=include, exclude=exclude,
    )  # fmt: skip
    assert [s.items for s in found] == study.top(first_of.values(), k, by, overlap)
    total = study.P + study.C
    for s in found:
        assert (s.count, s.control_count) == study.counts(s.items)
        assert s.wracc == pytest.approx(study.merit(s.items, "wracc") / total**2)
        assert s.p_value == pytest.approx(study.p_value(s.count, s.control_count))


def group(text):
    return [(frozenset(row.rstrip("0123456789")), int(row.lstrip(ITEMS))) for row in text.split()]


@given(
    groups,
    groups,
    st.sampled_from([Fraction(1, 20), Fraction(1, 2)]),
    st.sampled_from(["two-sided", "greater"]),
    st.sampled_from([None, "closed", "generators"]),
    st.sampled_from([1, 1, 4]),
    lengths,
    some_items,
)
@example(group("ab6 c1"), group("c6 b1"), Fraction(1, 20), "two-sided", None, 1, None, [])  # equal
@example(group("ab1"), group("b9 c10"), Fraction(1, 20), "two-sided", None, 1, None, [])  # one row
# A hole: a and c are tested, and b, whose count is between theirs, is not.
@example(group("ab2"), group("bc9 c11"), Fraction(1, 20), "two-sided", "generators", 1, None, [])
def test_significant(cases, controls, alpha, alternative, target, min_count, max_length, exclude):
    study = Study(cases, controls, exclude)
    hypotheses = target or ("closed" if max_length is None else "generators")
    longest = 6 if max_length is None else max_length
    tested, expected = study.significant(alpha, alternative, hypotheses, min_count, longest)
    found = zdd.significant(
        dataset(cases), dataset(controls), alpha=float(alpha), alternative=alternative,
        target=target, min_count=min_count, max_length=max_length, exclude=exclude,
    )  # fmt: skip
    assert (found.tested, found.threshold) == (tested, pytest.approx(tested and alpha / tested))
    counts = {s: study.counts(s) for s in expected}
    assert {s.items: (s.count, s.control_count) for s in found} == counts
    for s in found:
        assert s.p_value == pytest.approx(study.p_value(*counts[s.items], alternative))
    for by in ("count", "growth", "wracc", "p_value"):
        for k, overlap in [(1, 1), (3, 0.5)]:
            best = [s.items for s in found.top(k, by, overlap)]
            assert best == study.top(expected, k, by, overlap, alternative)


def one_table(p, n, P, C):
    rows = [({"x"}, p), (set(), P - p)], [({"x"}, n), (set(), C - n)]
    return [dataset([row for row in side if row[1]]) for side in rows]


@pytest.mark.parametrize("seed", range(40))
def test_p_values_are_scipys(seed):
    rng = random.Random(seed)
    P, C = (rng.randint(30, 10 ** rng.randint(2, 6)) for _ in range(2))
    C = P if seed % 4 == 0 else C
    share, shift = rng.uniform(0.1, 0.6), rng.uniform(1.5, 12) / min(P, C) ** 0.5
    p, n = min(P, round(P * (share + shift))), round(C * share)
    for alternative, flipped in [("greater", False), ("two-sided", False), ("two-sided", True)]:
        table = (n, p, C, P) if flipped else (p, n, P, C)
        [found] = zdd.significant(*one_table(*table), alpha=0.99, alternative=alternative)
        expected = fisher_exact([[p, P - p], [n, C - n]], alternative).pvalue
        assert found.p_value == pytest.approx(expected, rel=1e-7, abs=1e-300)


def test_p_values_below_the_least_float():
    [found] = zdd.subgroups(*one_table(4000, 300, 5000, 6000))
    assert found.p_value == 0
    assert found.log_p_value == pytest.approx(hypergeom.logsf(3999, 11000, 5000, 4300), rel=1e-10)


@pytest.mark.parametrize("unit", [10**6, 10**14 + 1])
def test_large_weights(unit):
    step = 2 * math.isqrt(unit)
    cases, controls = one_table(unit + step, unit - step, 2 * unit, 2 * unit)
    one_sided = math.erfc(2 * step / unit**0.5 / 2**0.5) / 2
    for found, tails in [
        (zdd.subgroups(cases, controls), 1),
        (zdd.significant(cases, controls), 2),
    ]:
        assert [(s.count, s.control_count) for s in found] == [(unit + step, unit - step)]
        assert found[0].p_value == pytest.approx(tails * one_sided, rel=0.01)
    assert zdd.contrast(cases, controls, min_count=unit, max_support=0.5).size == 1


@pytest.mark.parametrize("options", [{}, {"max_length": 2}, {"alternative": "greater"}])
def test_shuffled_classes_rarely_give_anything(options):
    rng = np.random.default_rng(0)
    cells = rng.random((80, 12)) < 0.2 + 0.4 * rng.random((80, 1))
    rows = [set(np.flatnonzero(row).tolist()) for row in cells]
    runs = [
        zdd.significant(
            zdd.Dataset(rows, classes=rng.permutation(80) < 30), True, alpha=0.2, **options
        )
        for _ in range(300)
    ]
    assert 0 < sum(map(bool, runs)) <= 0.2 * len(runs)


SHOP = zdd.Dataset(
    [["a", "b"]] * 9 + [["b", "c"]] * 9 + [["b"]] * 2, classes=["x"] * 9 + ["y"] * 9 + ["z"] * 2
)


@pytest.mark.parametrize(
    "search", [zdd.subgroups, zdd.significant, lambda *a: zdd.contrast(*a, min_count=1)]
)
def test_groups(search):
    rest = SHOP.subset([name != "x" for name in SHOP.classes])
    assert list(search(SHOP, "x")) == list(search(SHOP.split()["x"], rest)) != []
    with pytest.raises(
        ValueError, match=r"no row has the class 'X'. The classes are 'x', 'y', 'z'"
    ):
        search(SHOP, "X")
    with pytest.raises(ValueError, match=r"no controls. The classes are 'x'"):
        search(SHOP.split()["x"], "x")
    with pytest.raises(TypeError, match="has no classes"):
        search([["a"]], "x")
    with pytest.raises(ValueError, match="controls has no rows"):
        search(SHOP, [])


def test_members_that_no_case_has_answer_every_query():
    found = zdd.significant(SHOP, "x")
    assert {s.items: s.count for s in found} == {frozenset("ab"): 9, frozenset("bc"): 0}
    assert found.by_count() == {0: 1, 9: 1}
    assert [s.count for s in found.top(5)] == [9, 0]
    assert found.filter(min_count=1) == found.closed() == found.maximal() == found.top(1)
    assert found.weighted().size == 1
    assert {rule.count for rule in found.rules()} == {9}
    assert found.covers(SHOP).sum() == 18
    assert found.filter(include=["c"]).tested == found.tested == 2


def test_equal_p_values_tie():
    found = zdd.subgroups([["a", "b"]] * 2 + [["a"], []], [["a"]] + [[]] * 4, by="p_value")
    assert [s.items for s in found] == [{"a"}, {"b"}]


def test_algebra_across_searches():
    cases, controls = [["a", "b"]] * 10 + [["z"]], [["c"]] * 11
    found, mined = zdd.significant(cases, controls), zdd.mine(cases, min_count=1)
    assert (found & mined).tested == (mined & found).tested == 2
    assert [s.count for s in found - mined] == [0] and (mined - found).size == 3
    assert (found | mined).tested is None and {s.items: s.p_value for s in mined | found}[
        frozenset("z")
    ] == 1
    assert [s.control_count for s in zdd.contrast(cases, controls, min_count=2) | found].count(
        11
    ) == 1


def test_contrasts_are_saved_whole():
    found = zdd.significant(SHOP, "x")
    for sets in (found, found.top(2, "p_value"), zdd.subgroups(SHOP, "y")):
        sets.save(file := io.BytesIO())
        for copy in (zdd.load(io.BytesIO(file.getvalue())), pickle.loads(pickle.dumps(sets))):
            assert list(copy) == list(sets)
            assert (copy.threshold, copy.tested) == (sets.threshold, sets.tested)
            assert list(copy.controls) == list(sets.controls)


def test_the_best_of_trillions_of_contrasts():
    cases, controls = [range(50)] * 5 + [range(1, 50)], [range(2, 50), [50]]
    found = zdd.contrast(cases, controls, min_count=1, minimal=False)
    assert found.size > 10**14
    assert [sorted(s.items) for s in found.top(3, "p_value")] == [[1], [1, 2], [1, 3]]


def test_a_limit_names_what_shrinks_the_search():
    cells = np.random.default_rng(0).random((2000, 300)) < 0.9
    data = zdd.Dataset.from_onehot(cells, classes=np.arange(2000) % 2)
    for search in (zdd.subgroups, zdd.significant):
        with pytest.raises(zdd.TimeLimitError, match="max_length=2"):
            search(data, 1, timeout=0.05)


class TestItemsChosenWithTheClasses:
    y = np.arange(60) % 2
    X = np.random.default_rng(0).normal(size=(60, 8)) + 3 * y[:, None]

    def is_refused(self, *groups):
        try:
            zdd.significant(*groups)
        except ValueError as error:
            assert "quantile" in str(error) and "held-out" in str(error)
            return True
        return False

    @pytest.mark.parametrize("cutter", [zdd.Discretizer(), zdd.Discretizer("quantile", top=2)])
    def test_are_refused_in_every_form(self, cutter):
        data = cutter.fit_transform(self.X, self.y)
        data.save(file := io.BytesIO())
        forms = [
            data,
            data.subset(np.arange(60) < 40),
            data.drop(data.items[:1]),
            data.aggregate({}),
            zdd.Dataset(data, classes=self.y),
            zdd.load(io.BytesIO(file.getvalue())),
            pickle.loads(pickle.dumps(data)),
        ]
        assert all(self.is_refused(form, 1) for form in forms)
        again = pickle.loads(pickle.dumps(cutter)).transform(self.X[::-1].astype(np.float32))
        assert self.is_refused(*again.split(self.y[::-1]).values())
        assert zdd.subgroups(data, 1)

    def test_the_ways_on(self):
        assert zdd.significant(zdd.Discretizer("quantile").fit_transform(self.X, self.y), 1)
        both = zdd.Discretizer().fit(self.X[:30], self.y[:30]).transform(self.X)
        assert self.is_refused(*both.split(self.y).values())
        assert zdd.significant(*both.subset(np.arange(60) >= 30).split(self.y[30:]).values())

    def test_each_group_of_a_result_remembers_its_own(self):
        both = zdd.Discretizer().fit(self.X[:30], self.y[:30]).transform(self.X)
        fitted, new = (both.subset((np.arange(60) < 30) == is_first) for is_first in (True, False))
        found = pickle.loads(pickle.dumps(zdd.subgroups(new, fitted).top(1)))
        assert self.is_refused(new, found.controls) and not self.is_refused(found.data, new)

    def test_a_repeated_sample_and_new_ids_hide_nothing(self):
        frame = pd.DataFrame(self.X[[0, *range(59)]], index=[f"s{n}" for n in range(60)])
        data = zdd.Discretizer().fit(frame, self.y).transform(frame.reset_index(drop=True))
        assert self.is_refused(*data.split(self.y).values())

    @pytest.mark.parametrize(("rows", "columns"), [(20, 4), (1000, 5)])
    def test_new_coarse_samples_pass(self, rows, columns):
        y, cutter = np.arange(rows) % 2, zdd.Discretizer("width", top=2)
        for seed in range(10):
            old, new = map(
                pd.DataFrame, np.random.default_rng(seed).integers(0, 3, (2, rows, columns))
            )
            assert not self.is_refused(*cutter.fit(old, y).transform(new).split(y).values())

    def test_coarse_values_that_repeat_by_chance(self):
        frame = pd.DataFrame(self.X[:, :2].round(), columns=["a", "b"])
        for X in (frame, frame.to_numpy()):
            cutter = zdd.Discretizer().fit(X[:30], self.y[:30])
            assert not self.is_refused(*cutter.transform(X[30:]).split(self.y[30:]).values())
            for n in (20, 30, 60):
                assert self.is_refused(*cutter.transform(X[:n]).split(self.y[:n]).values())


@pytest.mark.parametrize(
    ("name", "wracc", "correction"),
    [
        ("vote", (0.217566, 0.189758), (15, 108_483, 4.609017e-7, 62_080)),
        ("mushroom", (0.193768, 0.146834), (20, 98_723, 5.064676e-7, 71_062)),
        ("german", (0.0722, 0.0688), (18, 88_192_168, 5.669438e-10, 71_593)),
        ("chess", (0.157241, 0.155771), None),
    ],
)
def test_answers_of_independent_programs(data_dir, name, wracc, correction):
    from benchmarks.classes import study

    data, case = study(data_dir, name)
    best = zdd.subgroups(data, case)
    assert (best[0].wracc, best[9].wracc) == pytest.approx(wracc, abs=1e-6)
    if correction:
        found = zdd.significant(data, case)
        figures = found._native.correction[2], found.tested, found.threshold, found.size
        assert figures == pytest.approx(correction, rel=1e-6, abs=0)
        assert found.tested == correction[1]


def test_commands(cli, tmp_path):
    lines = [
        f"{row},{item},{name}" for row, name in enumerate(SHOP.classes) for item in list(SHOP)[row]
    ]
    (path := tmp_path / "lines.csv").write_text("\n".join(["order,item,shop", *lines]))
    reading = [path, "--basket", "order", "--item", "item", "--classes", "shop", "--case", "x"]
    assert "9 (100.0%)  0 (0.0%)  0.2475  5.95e-06  a\n" in cli("subgroups", *reading).stdout
    assert (
        cli("contrast", *reading, "--min-count", 1, "-o", "-")
        .stdout.splitlines()[1]
        .startswith('"a",9,1.0,0,inf,')
    )
    cli("significant", *reading, "-o", tmp_path / "found.zdd")
    shown = cli("show", tmp_path / "found.zdd", "--top", 1, "--by", "p_value").stdout
    assert "2 sets tested, each at p <= 0.025" in shown and shown.endswith("a, b\n")
    assert "The classes are 'x', 'y', 'z'" in cli("significant", *reading[:-1], "w").stderr


@pytest.mark.parametrize("alternative", ["greater", "two-sided"])
@pytest.mark.parametrize("seed", range(3))
def test_dense_rows_with_a_least_count(seed, alternative):
    """Tables of sets are then tallied and judged at once, and both sides in one search."""
    rng = np.random.default_rng(seed)
    is_case = np.arange(600) < 220 + 80 * seed
    shares = np.where(is_case[:, None], rng.uniform(0.7, 0.97, 13), rng.uniform(0.7, 0.97, 13))
    data = zdd.Dataset.from_onehot(rng.random((600, 13)) < shares, classes=is_case)
    cases, n_cases = data.subset(is_case), is_case.sum()
    closed = dict(zdd.mine(data, "closed", min_count=150).tuples())
    tables = {
        frozenset(s): (
            hits := cases.count(s),
            rows - hits,
            n_cases - hits,
            600 - n_cases - rows + hits,
        )
        for s, rows in closed.items()
    }
    p_values = {
        table: fisher_exact(np.reshape(table, (2, 2)), alternative).pvalue
        for table in set(tables.values())
    }
    found = zdd.significant(data, True, min_count=150, alternative=alternative)
    assert found.tested == len(closed)
    expected = {s for s, table in tables.items() if p_values[table] <= 0.05 / len(closed)}
    assert {s.items for s in found} == expected != set()
