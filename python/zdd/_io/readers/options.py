"""What the caller said about the data's layout."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from zdd._basics.arguments import integer
from zdd._basics.labels import as_itemset

LAYOUTS = ("fimi", "baskets", "long", "onehot", "table", "arff")


def is_name(value: object) -> bool:
    """Whether `weights` or `row_ids` names a column, and is not the values themselves."""
    return isinstance(value, str | int)


class Options(NamedTuple):
    layout: str | None = None
    basket: Any = None
    item: Any = None
    header: bool | int | None = None
    columns: Any = None
    weights: Any = None
    row_ids: Any = None
    bins: int | None = None
    ignore: Any = None
    decimal: str | None = None

    def checked(self) -> Self:
        # Another thread may do the reading, and an iterator such as a database's is not for that.
        options = self._replace(
            weights=list(self.weights) if isinstance(self.weights, Iterator) else self.weights,
            row_ids=list(self.row_ids) if isinstance(self.row_ids, Iterator) else self.row_ids,
        )
        if self.basket is not None or self.item is not None:
            if self.layout not in (None, "long"):
                raise ValueError(f"basket= and item= are for layout='long', not {self.layout!r}")
            options = options._replace(layout="long")
        if self.columns is not None:
            if options.layout in ("long", "fimi"):
                raise ValueError(f"columns= does not apply to layout={options.layout!r}")
            options = options._replace(columns=list(as_itemset("columns", self.columns)))
        if self.ignore is not None:
            if options.layout in ("long", "fimi"):
                raise ValueError(f"ignore= does not apply to layout={options.layout!r}")
            options = options._replace(ignore=list(as_itemset("ignore", self.ignore)))
        if self.bins is not None:
            if options.layout not in (None, "table", "arff"):
                raise ValueError("bins= is for layout='table' and for ARFF")
            integer("bins", self.bins, 2)
        if self.header is not None and not isinstance(self.header, bool):
            integer("header", self.header, 1 if self.header else 0)
        return options

    @property
    def names_columns(self) -> bool:
        chooses = self.columns is not None or bool(self.ignore)
        return chooses or is_name(self.weights) or is_name(self.row_ids)
