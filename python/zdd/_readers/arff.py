"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from zdd._errors import InputError
from zdd._readers.table import Column, Table, column_of


def is_arff(text: str) -> bool:
    return re.match(r"(?:\s|%[^\r\n]*+)*+@relation\s", text, re.IGNORECASE) is not None


@dataclass(frozen=True)
class Arff:
    source: str
    names: list[str]
    kinds: list[Any]
    """A list of values, or "NUMERIC", "REAL", "INTEGER" or "STRING"."""
    rows: list[dict[int, Any]]
    """The cells that are written, by attribute."""

    def unwritten(self, attribute: int) -> Any:
        """What a sparse row means by leaving an attribute out."""
        kind = self.kinds[attribute]
        return kind[0] if isinstance(kind, list) else None if kind == "STRING" else 0.0

    def table(self) -> Table:
        def load(attribute: int) -> Column:
            code_of: dict[Any, int] = {}
            default = self.unwritten(attribute)
            codes = [
                code_of.setdefault(row.get(attribute, default), len(code_of)) for row in self.rows
            ]
            return column_of(self.names[attribute], np.array(codes, np.uint32), list(code_of))

        return Table(self.source, self.names, len(self.rows), load)


def _tidy(text: str) -> Iterator[str]:
    """Weka allows tabs and trailing comments in the header, which the decoder does not."""
    for line in text.splitlines():
        if line.lstrip().startswith("@"):
            line = re.sub(r"""('[^']*'|"[^"]*")|\s*%.*""", r"\1", line).replace("\t", " ")
        yield line


def parse(text: str, source: str) -> Arff:
    import arff

    is_sparse = re.search(r"^\s*\{", text, re.MULTILINE) is not None
    try:
        found = arff.load(_tidy(text), return_type=arff.LOD if is_sparse else arff.DENSE)
    except arff.ArffException as error:
        raise InputError(f"{source}: {str(error)[:300]}") from None
    rows = found["data"] if is_sparse else [dict(enumerate(row)) for row in found["data"]]
    names, kinds = zip(*found["attributes"], strict=True) if found["attributes"] else ((), ())
    return Arff(source, list(names), list(kinds), rows)
