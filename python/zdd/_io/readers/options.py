"""How to read: what the caller said and, once `infer` has filled it in, all of it."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from zdd._basics.arguments import choice, integer
from zdd._basics.columns import as_list
from zdd._basics.labels import as_itemset

LAYOUTS = ("fimi", "baskets", "long", "onehot", "table", "arff")
PER_ROW = ("weights", "row_ids", "classes")
# The layouts that an option is for, where that is not all.
FOR_LAYOUTS = {
    **dict.fromkeys(["basket", "quantity"], ("long",)),
    **dict.fromkeys(["item", "item_sep"], ("long", "baskets")),
    **dict.fromkeys(["columns", "ignore"], ("baskets", "onehot", "table", "arff")),
    "bins": ("table", "arff"),
}


def is_name(value: object) -> bool:
    """Whether an option names a column, and is not the values themselves."""
    return isinstance(value, str | int)


class Options(NamedTuple):
    layout: str | None = None
    basket: Any = None
    item: Any = None
    item_sep: str | None = None
    quantity: Any = None
    columns: Any = None
    ignore: Any = None
    weights: Any = None
    row_ids: Any = None
    classes: Any = None
    bins: int | None = None
    decimal: str | None = None
    missing: Any = None
    header: bool | int | None = None
    footer: int | None = None
    sep: str | None = None
    quote: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None

    def checked(self) -> Self:
        given = self.given()
        if self.basket is not None or self.item is not None:
            given.setdefault("layout", "baskets" if self.basket is None else "long")
        if layout := given.get("layout"):
            choice("layout", layout, dict.fromkeys(LAYOUTS))
        for name, value in given.items():
            if layout and layout not in FOR_LAYOUTS.get(name, [layout]):
                raise ValueError(f"{name}= does not apply to the layout {layout!r}")
            if name in ("quantity", "item_sep") and self.item is None:
                raise ValueError(f"{name}= needs item=, the column that has the items")
            if name in ("columns", "ignore", "missing") or isinstance(value, Iterator):
                given[name] = as_list(as_itemset(name, value))
            elif name in ("bins", "header", "footer") and not isinstance(value, bool):
                given[name] = integer(name, value, 2 * (name == "bins"))
        if self.sep is not None and (len(self.sep) != 1 or self.sep in "\r\n"):
            raise ValueError(f"sep must be one character, not {self.sep!r}")
        if self.item_sep == "":
            raise ValueError("item_sep must not be empty")
        choice("quote", self.quote or "", dict.fromkeys(['"', "'", ""]))
        choice("decimal", self.decimal or ".", dict.fromkeys(".,"))
        return self._replace(**given)

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def unless_given(self, **inferred: Any) -> Self:
        return self._replace(**inferred | self.given())

    @property
    def baskets(self) -> list[Any]:
        return list(self.basket) if isinstance(self.basket, list | tuple) else [self.basket]

    @property
    def names(self) -> list[Any]:
        """The columns that it names."""
        single = [*self.baskets, self.item, self.quantity, *(getattr(self, key) for key in PER_ROW)]
        return [*filter(is_name, single), *(self.columns or ()), *(self.ignore or ())]
