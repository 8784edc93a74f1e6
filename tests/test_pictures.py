from itertools import combinations

import matplotlib
import pytest

import zdd

matplotlib.use("agg")

NAMES = [f"{n} SET OF 3 REGENCY CAKE TINS WITH PANTRY DESIGN $x^$" for n in range(9)]
DATA = zdd.Dataset(
    [NAMES[n % 7 : n % 7 + 2 + n % 2] for n in range(70)],
    classes=["$_$" if n % 7 < 3 else "b" for n in range(70)],
)
SETS = zdd.mine(DATA, min_count=2)


@pytest.fixture(autouse=True)
def _closing():
    yield
    matplotlib.pyplot.close("all")


@pytest.mark.parametrize(
    "draw",
    [
        lambda: zdd.plot.graph(SETS.rules()),
        lambda: zdd.plot.rules(SETS.rules()),
        lambda: zdd.plot.covers(SETS, DATA),
        lambda: zdd.plot.covers(zdd.subgroups(DATA, "b")),
    ],
)
def test_long_names_are_whole_and_apart(draw):
    ax = draw()
    ax.figure.canvas.draw()
    named = [text for text in (*ax.texts, *ax.get_yticklabels()) if "REGENCY" in text.get_text()]
    boxes = [text.get_window_extent() for text in named]
    assert any(name in " ".join(text.get_text().split()) for text in named for name in NAMES)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_covers_shows_each_class():
    ax = zdd.plot.covers(best := SETS.top(4), DATA)
    assert [label.get_text() for label in ax.get_xticklabels()] == ["b (40)", "$_$ (30)"]
    for image, name in zip(ax.images, ["b", "$_$"], strict=True):
        assert image.get_array().sum(axis=1).tolist() == [
            DATA.split()[name].count(s.items) for s in best
        ]


def test_empty_results_draw_no_names():
    none = zdd.mine([], min_count=1)
    for ax in (zdd.plot.graph(none.rules()), zdd.plot.covers(none)):
        ax.figure.canvas.draw()
        assert not ax.get_yticklabels()


def test_covers_goes_by_weight():
    sets = zdd.mine(zdd.Dataset([["a"], ["b"]], weights=[999, 1]), min_count=1).top(2)
    assert zdd.plot.covers(sets).images[0].get_array().mean(axis=1).tolist() == pytest.approx(
        [0.999, 0.001]
    )
    with pytest.raises(TypeError, match="draws Rules, not Patterns"):
        zdd.plot.graph(sets)
    with pytest.raises(TypeError, match="not Patterns"):
        zdd.mine(sets, top_k=1)
