import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import zdd
from zdd.sklearn import PatternFeatures

RNG = np.random.default_rng(0)
FLAGS = RNG.random((120, 5)) < 0.5
Y = np.where(FLAGS[:, 0] & FLAGS[:, 1], "both", np.where(FLAGS[:, 2], "third", "rest"))
NUMBERS = FLAGS * 5 + RNG.random(FLAGS.shape)
FORMS = {
    "baskets": [np.flatnonzero(row).tolist() for row in FLAGS],
    "series": pd.Series(
        [set(np.array(list("abcde"))[row]) for row in FLAGS], index=range(120, 0, -1)
    ),
    "one-hot": pd.DataFrame(FLAGS, columns=list("abcde")),
    "sparse": sparse.csr_array(FLAGS),
    "categories": pd.DataFrame(np.where(FLAGS, "hi", "lo"), columns=list("abcde")).astype(
        {"a": "category"}
    ),
    "numbers": NUMBERS,
    "lists": NUMBERS.tolist(),
    "mixed": pl.DataFrame(
        {"a": FLAGS[:, 0], "b": NUMBERS[:, 1], "c": np.where(FLAGS[:, 2], "hi", "lo")}
    ),
}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([PatternFeatures(top_k=5, discretizer=zdd.Discretizer("quantile"))])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("form", FORMS)
def test_cross_validation(form):
    model = make_pipeline(PatternFeatures(top_k=10), LogisticRegression())
    assert cross_val_score(model, FORMS[form], pd.Series(Y, index=range(7, 127)), cv=3).min() > 0.9


def test_the_features_are_the_subgroups_of_each_class():
    fitted = PatternFeatures(top_k=3).fit(FORMS["one-hot"], Y)
    data = zdd.Dataset.from_onehot(FORMS["one-hot"], classes=Y)
    best = [
        s.items
        for case in sorted(set(Y))
        for s in zdd.subgroups(data, case, top_k=3, by="p_value", max_length=3)
    ]
    assert fitted.patterns_ == list(dict.fromkeys(best))
    assert fitted.get_feature_names_out()[0] == "a & b"
    expected = [[pattern <= row for pattern in fitted.patterns_] for row in data]
    assert fitted.transform(FORMS["one-hot"]).toarray().tolist() == expected


def test_nothing_is_learnt_from_the_test_fold():
    noise, y = RNG.normal(size=(60, 1000)), np.arange(60) % 2
    model = make_pipeline(PatternFeatures(max_length=2), LogisticRegression())
    assert model.fit(noise, y).score(noise, y) > 0.95
    assert cross_val_score(model, noise, y).mean() < 0.7


def test_a_grid_over_the_discretizer():
    cutter = zdd.Discretizer("quantile", bins=2)
    assert repr(clone(cutter)) == repr(cutter)
    for steps, key in [
        ([PatternFeatures(discretizer=cutter)], "patternfeatures__discretizer__bins"),
        ([cutter, PatternFeatures()], "discretizer__bins"),
    ]:
        search = GridSearchCV(
            make_pipeline(*steps, LogisticRegression()), {key: [2, 3]}, cv=3, error_score="raise"
        )
        assert search.fit(NUMBERS, Y).best_score_ > 0.8
    assert not hasattr(cutter, "cuts_")
    with pytest.raises(ValueError, match="bins"):
        cutter.set_params(bins=1)


def test_a_column_means_the_same_in_every_fold():
    frame = pd.DataFrame({"c": pd.Categorical([1, 2] * 5), "note": [None] * 10})
    fitted = PatternFeatures().fit(frame, [0, 1] * 5)
    later = pd.DataFrame({"c": pd.Categorical([1, None, 2]), "note": ["x", None, "y"]})
    assert fitted.transform(later).toarray().tolist() == [[1, 0], [0, 0], [0, 1]]
    with pytest.raises(TypeError, match="table or baskets"):
        fitted.fit([[20, 20], [21, 30]], [0, 1])
    fitted.fit(np.arange(10.0)[:, None], [0] * 5 + [1] * 5)
    assert fitted.get_feature_names_out(["age"])[0] == "age=(-inf, 4.5]"
    with pytest.raises(ValueError, match="same order"):
        fitted.fit(pd.DataFrame({10: [0, 1], 20: [1, 0]}), [0, 1]).transform(
            pd.DataFrame({20: [1], 10: [0]})
        )
    with pytest.warns(UserWarning, match="constant"):
        assert fitted.fit_transform([[1.5], [1.5]], [0, 1]).toarray().tolist() == [[1], [1]]
