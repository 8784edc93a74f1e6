"""Which character parts the cells of a text file."""

import re
from collections import Counter
from typing import NamedTuple

from zdd._basics.errors import InputError
from zdd._io.readers.text import Text

SEPARATORS = ",;\t|"
SNIFFED_LINES, SNIFFED_CHARACTERS = 100, 20_000
# Lines with a semicolon or tab, per line with a comma, that make the commas text.
RIVAL_SHARE = 0.5
# A rival makes more than this many cuts for each of the chosen separator.
RIVAL_CUTS = 1 / 3
# Fewer lines than this are even by chance. Lines are even if this share has one width.
FEWEST_EVEN, EVEN_SHARE = 8, 0.9
QUOTED = re.compile(r'(?<![^,;\t| \n])"(?:[^"]|"")*+"')


class Split(NamedTuple):
    """What a separator makes of some lines."""

    cuts: int
    distinct_cells: int
    n_lines: int
    is_even: bool

    @classmethod
    def of(cls, lines: list[str], separator: str) -> "Split":
        rows = [line.strip().split(separator) for line in lines if line.strip()]
        cells = [cell.strip() for row in rows for cell in row]
        [(width, uses)] = Counter(map(len, rows)).most_common(1)
        is_even = width > 1 and uses >= EVEN_SHARE * len(rows)
        return cls(len(cells) - len(rows), len(set(cells)), len(rows), is_even)

    def rivals(self, chosen: "Split") -> bool:
        """A wrong separator glues items together, in more ways than there are items."""
        if chosen.is_even and chosen.n_lines >= FEWEST_EVEN and not self.is_even:
            return False
        return self.cuts > RIVAL_CUTS * chosen.cuts and self.distinct_cells <= chosen.distinct_cells


def _confirmed(sample: str, chosen: str | None, present: list[str]) -> str | None:
    """The sniffer looks for even rows, which baskets lack, and then leans to the comma."""
    lines = QUOTED.sub(lambda quoted: quoted[0].encode(errors="replace").hex(), sample).splitlines()
    splits = {separator: Split.of(lines, separator) for separator in present}
    if chosen and (
        (chosen != "," and splits[chosen].is_even)  # any commas are decimal marks, or in names
        or not any(splits[other].rivals(splits[chosen]) for other in present if other != chosen)
    ):
        return chosen
    best = min(present, key=lambda separator: splits[separator].distinct_cells)
    stands_out = all(
        splits[best].rivals(split) and 2 * splits[best].distinct_cells <= split.distinct_cells
        for separator, split in splits.items()
        if separator != best
    )
    return best if stands_out and best != "," else None


def find_separator(text: Text, source: str) -> str:
    lines = text.start[:SNIFFED_CHARACTERS].splitlines()[:SNIFFED_LINES]
    present = [separator for separator in SEPARATORS if separator in text]
    # Beside semicolons or tabs, a comma that always has a space after it is part of a name.
    if "," in present and not any(re.search(r",(?! )", piece) for piece in text):
        rivals = sum(";" in line or "\t" in line.strip() for line in lines)
        if rivals and rivals >= RIVAL_SHARE * sum("," in line for line in lines):
            present.remove(",")
        elif tabbed := [
            n for n, line in enumerate(lines, 1) if re.search(r"[^\s,]\t+[^\s,]", line)
        ]:
            raise InputError(
                f"{source}, line {tabbed[0]}: tabs or commas may part the cells; pass sep='\\t' or sep=','"
            )
    if len(present) < 2 or not any(map(str.strip, lines)):
        return (*present, ",")[0]
    import clevercsv  # noqa: PLC0415

    sample = "\n".join(lines)
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    if not (found := _confirmed(sample, dialect.delimiter if dialect else None, present)):
        options = " or ".join(f"sep={separator!r}" for separator in present)
        raise InputError(f"{source}: the separator is not clear; pass {options}")
    return found
