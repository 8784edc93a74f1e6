"""Between users' items and the engine's codes. Codes run in item order."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise, repeat
from numbers import Number, Real
from typing import Any, Self

from zdd import _core
from zdd._basics.arguments import choice, integer, optional_integer
from zdd._basics.columns import as_list, is_foreign
from zdd._basics.limits import current_limits
from zdd._basics.per_row import is_series

Items = Iterable[Hashable]
Baskets = Iterable[Items]
# The engine takes its options as tuples of their fields.
ItemOrder = tuple[_core.OrderRule, list[int]]
Constraints = tuple[int, int | None, list[int], list[int], list[int] | None]

ORDER_RULES = {name.replace("_", "-"): rule for name, rule in _core.OrderRule.__members__.items()}
# Rows of an Arrow column that are Python objects at one time.
ARROW_ROWS = 1 << 12
FLAGS = frozenset(
    [0, 1, "0", "1"]
    + [
        spell(word)
        for word in ("yes", "no", "true", "false", "y", "n", "t", "f")
        for spell in (str, str.title, str.upper)
    ]
)
ONE_HOT = "this looks like a one-hot matrix, not like baskets. Use Dataset.from_onehot(matrix)"
OR_ITEM_IDS = "; if its cells are item ids, pass each row as a set"


def _rank(item: Any) -> tuple[Any, ...]:
    """Numbers ascending, then strings, then tuples, then the rest, which stay as first seen."""
    if isinstance(item, str):
        return (1, item)
    if isinstance(item, tuple):
        return (2, tuple(map(_rank, item)))
    # A Decimal is a Number but not a Real, and a complex number has no order.
    is_ordered = type(item).__name__ != "timedelta64" and (
        isinstance(item, Real) or (isinstance(item, Number) and not isinstance(item, complex))
    )
    return (
        (0, item.item() if hasattr(item, "dtype") else item)
        if is_ordered and not is_missing(item)
        else (3,)
    )


def is_missing(item: Any) -> bool:
    """None, or a value that does not equal itself: NaN, NaT and pandas' NA."""
    if item is None:
        return True
    try:
        return bool(item != item)
    except TypeError:  # NA has no truth value
        return True


def in_item_order(items: Sequence[Any]) -> list[Any]:
    """Sorted, and without missing values."""
    if set(map(type, items)) in ({int}, {str}):
        return sorted(items)
    return sorted((item for item in items if not is_missing(item)), key=_rank)


def as_itemset(name: str, items: object) -> Items:
    if hasattr(items, "_labels") or hasattr(items, "columns"):
        raise TypeError(f"{name} must be one collection of items, not a {type(items).__name__}")
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        example = "" if items is None else f", such as [{items!r}]"
        raise TypeError(f"{name} must be a collection of items{example}, not {items!r}")
    return items


def _look(item: Any) -> str:
    """What is left of an item without its type, letter case and spaces."""
    if isinstance(item, tuple):
        return repr(list(map(_look, item)))
    text = item.decode(errors="replace") if isinstance(item, bytes) else str(item)
    text = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d+", text) else text


class Labels:
    """The items of one dataset or family."""

    def __init__(self, items: Iterable[Hashable]) -> None:
        """`items` are distinct and in item order."""
        self.items = tuple(items)

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def code_of(self) -> dict[Hashable, int]:
        return dict(zip(self.items, range(len(self.items)), strict=True))

    @cached_property
    def labeller(self) -> _core.Labeller:
        return _core.Labeller(self.items)

    @classmethod
    def adopt(
        cls, sets: _core.SetList, seen: Sequence[Hashable], limits: _core.Limits | None = None
    ) -> Self:
        """Recodes `sets`, whose codes are positions in `seen`, and drops missing values.

        Values that no set has get no code.
        """
        limits = limits or current_limits()
        used = map(seen.__getitem__, sets.used_codes(len(seen), limits))
        labels = cls(in_item_order(list(dict.fromkeys(used))))
        code_of = labels.code_of
        sets.recode([code_of.get(item, _core.MISSING) for item in seen], limits)
        return labels

    def codes(self, name: str, items: Items) -> list[int]:
        """An unknown item gets a code that no row or set has."""
        if type(items) is tuple and not items:
            return []
        listed = as_itemset(name, items)
        try:
            return list(map(self.code_of.get, listed, repeat(len(self.items))))
        except TypeError as error:
            raise TypeError(f"{name} must be a collection of items: {error}") from None

    @cached_property
    def _types(self) -> set[type]:
        return set(map(type, self.items))

    def basket_codes(self, name: str, items: Items) -> list[int]:
        """Refuses several baskets, and a row of flags, which would pass for unknown items."""
        listed = as_list(as_itemset(name, items))
        if isinstance(items, Mapping) and not all(
            isinstance(n, Real) and n for n in items.values()
        ):
            raise TypeError(f"{name} must be a collection of items, not a mapping")
        codes = self.codes(name, listed)
        is_unknown = codes and min(codes) == len(self)
        if is_unknown and self._types.isdisjoint(kinds := set(map(type, listed))):
            if kinds == {frozenset} or (
                kinds == {tuple}
                and not isinstance(items, set | frozenset)
                and any(part in self.code_of for item in listed for part in item)
            ):
                raise TypeError(f"{name} must be one collection of items, not several")
            if kinds == {bool} or (is_series(items) and FLAGS.issuperset(listed)):
                raise TypeError(f"{name} must be a collection of items, not a row of flags")
        return codes

    @cached_property
    def _by_look(self) -> dict[str, Hashable]:
        return {_look(item): item for item in reversed(self.items)}

    @cached_property
    def _by_digits(self) -> dict[tuple[str, bool], Hashable]:
        looks = self._by_look.items()
        return {
            (look.lstrip("0"), isinstance(item, str)): item
            for look, item in looks
            if look.isdecimal()
        }

    def near(self, item: Hashable) -> Hashable | None:
        """The item that differs only in type, letter case or spaces, if there is one."""
        look = _look(item)
        return self._by_look.get(
            look, self._by_digits.get((look.lstrip("0"), not isinstance(item, str)))
        )

    def exact_codes(self, name: str, items: Items) -> list[int]:
        """For choosing by item, where one that is slightly off would silently choose nothing."""
        if type(items) is tuple and not items:
            return []
        listed = as_list(as_itemset(name, items))
        codes = self.basket_codes(name, items if isinstance(items, Collection) else listed)
        for item, code in zip(listed, codes, strict=True):
            near = None if code < len(self) or is_missing(item) else self.near(item)
            if near is not None and (name == "include" or near not in listed):
                raise ValueError(f"{name}: there is no item {item!r}; did you mean {near!r}?")
        return codes

    def decode(self, codes: Iterable[int]) -> tuple[Any, ...]:
        return tuple(map(self.items.__getitem__, codes))

    def merged(self, other: Labels) -> Labels:
        """Labels with the items of both. They are `self` if it has them all."""
        if other is self or other.code_of.keys() <= self.code_of.keys():
            return self
        return Labels(in_item_order(list(dict.fromkeys(self.items + other.items))))

    def item_order(self, order: str | Items | None) -> ItemOrder:
        """Items that a list leaves out follow it, rarest first."""
        if order is None or isinstance(order, str):
            return choice("order", order or "rarest-first", ORDER_RULES), []
        listed = list(as_itemset("order", order))
        if len(set(listed)) < len(listed):
            raise ValueError("order lists an item twice")
        first = [code for code in self.codes("order", listed) if code < len(self)]
        return _core.OrderRule.rarest_first, first

    def constraints(
        self,
        min_length: int | None,
        max_length: int | None,
        include: Items,
        exclude: Items,
        within: Items | None = None,
    ) -> Constraints:
        return (
            0 if min_length is None else integer("min_length", min_length),
            optional_integer("max_length", max_length),
            self.exact_codes("include", include),
            self.exact_codes("exclude", exclude),
            None if within is None else self.exact_codes("within", within),
        )


def _check_basket(basket: object, position: int) -> None:
    if isinstance(basket, Mapping):
        raise TypeError(
            f"basket {position} is a mapping, whose values would be ignored. Pass its keys, or use "
            "Dataset.from_onehot or Dataset.from_table on a data frame"
        )
    if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
        raise TypeError(
            f"basket {position} is {basket!r:.60}, not a collection of items. Pass a list of "
            "baskets, such as [['milk', 'egg'], ['milk']]; split text into items first"
        )


def _are_flags(sets: _core.SetList, seen: list[Any]) -> bool:
    """Whether rows of one length repeat a yes and a no, and have nothing else below any header."""
    names = next(at for at, value in enumerate(seen) if value in FLAGS or is_missing(value))
    values = list(islice((value for value in seen[names:] if not is_missing(value)), 3))
    if len(values) > 2 or not FLAGS.issuperset(values):
        return False
    if not names and all(type(value).__name__ == "bool" for value in values):
        return True
    if len(sets) == 1 and len(values) == 1:
        return False
    offsets, codes = sets.arrays()
    width, *others = {end - start for start, end in pairwise(offsets.tolist())}
    if others or (names and (names != width or (codes[width:] < names).any())):
        return False
    if len(values) == 1:
        return bool(width > 2)
    return bool(width > 2 or (width == 2 and (codes[::2] == codes[1::2]).any()))


def encode(baskets: Baskets) -> tuple[_core.SetList, Labels]:
    """Reads `baskets` once."""
    if type(baskets) is not list:
        _check_baskets(baskets)
    if is_foreign(baskets):  # whose own scalars equal no Python value
        lists: Any = baskets
        parts = (as_list(lists[at : at + ARROW_ROWS]) for at in range(0, len(lists), ARROW_ROWS))
        baskets = (basket or () for part in parts for basket in part)
    limits = current_limits()
    sets, seen = _core.encode(baskets, _check_basket, limits)
    if not FLAGS.isdisjoint(seen) and _are_flags(sets, seen):
        raise TypeError(ONE_HOT + OR_ITEM_IDS * (type(seen[0]).__name__ != "bool"))
    return sets, Labels.adopt(sets, seen, limits)


def _is_one_hot(array: Any) -> bool:
    """Whether it is a numeric matrix of 0 and 1, or with some value twice in a row."""
    if getattr(array, "ndim", 0) != 2 or array.dtype.kind not in "biuf" or array.size == 0:
        return False
    ordered = array.copy()
    ordered.sort(axis=1)
    return bool(((array == 0) | (array == 1)).all() or (ordered[:, 1:] == ordered[:, :-1]).any())


def _check_baskets(baskets: object) -> None:
    if isinstance(baskets, str | bytes) or hasattr(baskets, "__fspath__"):
        raise TypeError(f"expected baskets, not {baskets!r:.60}; zdd.read(path) reads a file")
    if hasattr(baskets, "_data") and hasattr(baskets, "_labels"):
        raise TypeError(f"expected baskets, not {type(baskets).__name__}; their rows are in .data")
    if hasattr(baskets, "columns"):
        raise TypeError(
            "a data frame is not a list of baskets. Use Dataset.from_long(frame, basket=..., "
            "item=...), Dataset.from_onehot(frame) or Dataset.from_table(frame)"
        )
    if hasattr(baskets, "tocsr") or _is_one_hot(baskets):
        raise TypeError(ONE_HOT + OR_ITEM_IDS)
    if not isinstance(baskets, Iterable):
        raise TypeError(f"expected an iterable of baskets, not {baskets!r:.60}")
