"""The best rules of some data, with no threshold to guess."""

from zdd import _core
from zdd._basics.arguments import integer, optional_integer
from zdd._basics.history import recorded
from zdd._basics.labels import Baskets, Items
from zdd._basics.limits import Call
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.rules import Rules, rule_options, top_options
from zdd._verbs.mine import optional_threshold


@recorded
def rules(
    data: Dataset | Baskets,
    *,
    top_k: int,
    by: str = "leverage",
    max_overlap: float | None = None,
    min_confidence: float = 0,
    min_lift: float | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    antecedent: Items | None = None,
    consequent: Items | None = None,
    exclude: Items = (),
) -> Rules:
    """The best `top_k` non-redundant rules with one item in the consequent.

    They are exactly `mine(data, min_count=1).rules().non_redundant().top(top_k, by, max_overlap=...)`,
    with any of the other options given to those calls. The search looks only where a better rule can be.
    """
    top = top_options(integer("top_k", top_k), by, None, max_overlap)
    with Call("mining") as call:
        data = as_dataset(data)
        options = (
            top,
            rule_options(data._labels, min_confidence, min_lift, antecedent, consequent, 1),
            optional_threshold(data, min_support, min_count),
            optional_integer("max_length", max_length),
            data._labels.exact_codes("exclude", exclude),
        )
        return Rules(_core.best_rules(data._native, options, call.limits), data)
