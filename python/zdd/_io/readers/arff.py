"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from zdd._basics.errors import InputError
from zdd._basics.late import np
from zdd._basics.limits import check
from zdd._io.readers.table import Codes, Column, Table, cleaned
from zdd._io.readers.text import Text

# The decoder makes an object of each cell, which is then kept by row and by attribute.
CELL_BYTES = 120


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

    @cached_property
    def written(self) -> list[dict[int, Any]]:
        """For each attribute, the cells that are written, by row."""
        written: list[dict[int, Any]] = [{} for _ in self.names]
        for row, cells in enumerate(self.rows):
            for attribute, value in cells.items():
                written[attribute][row] = value
        return written

    def _present(self, attribute: int) -> Codes:
        cells, default = self.written[attribute], self.unwritten(attribute)
        rows = cells if default == "0" else range(len(self.rows))
        return np.array(
            [row for row in rows if cleaned(cells.get(row, default)) not in (None, "0")], np.uint32
        )

    def flags(self) -> dict[str, Codes]:
        """The rows that have each attribute that is one item: those of {0, 1}, or of one value."""
        return {
            self.names[attribute]: self._present(attribute)
            for attribute, kind in enumerate(self.kinds)
            if isinstance(kind, list) and (len(kind) == 1 or set(kind) == {"0", "1"})
        }

    @property
    def numeric(self) -> set[str]:
        return {
            name
            for name, kind in zip(self.names, self.kinds, strict=True)
            if kind in ("NUMERIC", "REAL", "INTEGER")
        }

    def table(self) -> Table:
        def load(attribute: int) -> Column:
            cells = self.written[attribute]
            code_of = {self.unwritten(attribute): 0}
            codes = np.zeros(len(self.rows), np.uint32)
            codes[list(cells)] = [
                code_of.setdefault(cleaned(cell), len(code_of)) for cell in cells.values()
            ]
            return Column.sharing(self.names[attribute], codes, list(code_of))

        return Table(self.source, self.names, len(self.rows), load)


def _tidy(text: Text) -> Iterator[str]:
    """Weka allows tabs and trailing comments in the header, which the decoder does not."""
    for line in chain.from_iterable(map(str.splitlines, text)):
        if line.lstrip().startswith("@"):
            line = re.sub(r"""('[^']*'|"[^"]*")|\s*%.*""", r"\1", line).replace("\t", " ")
        yield line


def parse(text: Text, source: str) -> Arff:
    import arff  # noqa: PLC0415

    is_sparse, lines_above, commas = False, 0, 0
    for piece in text:
        if weight := re.search(r"^[^%@\n]*,[ \t]*(\{[\d. ]+\})\s*$", piece, re.MULTILINE):
            line = lines_above + piece.count("\n", 0, weight.start(1)) + 1
            raise InputError(
                f"{source}, line {line}: {weight[1]} is an instance weight, which is not read. "
                "Make the weights an attribute, and name it with weights="
            )
        is_sparse = is_sparse or re.search(r"^\s*\{", piece, re.MULTILINE) is not None
        lines_above += piece.count("\n")
        commas += piece.count(",")
    check(CELL_BYTES * (commas + lines_above))
    try:
        found = arff.load(_tidy(text), return_type=arff.LOD if is_sparse else arff.DENSE)
    except arff.ArffException as error:
        raise InputError(f"{source}: {str(error)[:300]}") from None
    rows = found["data"] if is_sparse else [dict(enumerate(row)) for row in found["data"]]
    names, kinds = zip(*found["attributes"], strict=True) if found["attributes"] else ((), ())
    return Arff(source, list(names), list(kinds), rows)
