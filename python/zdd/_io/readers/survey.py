"""What the cells of a file say about its header, and whether it is a table or baskets."""

import re

from zdd._basics.late import np
from zdd._io.readers.grid import MOST_TITLE_LINES, Grid
from zdd._io.readers.roles import FEWEST_NUMBERED, counts_rows
from zdd._io.readers.table import Codes, distinct

SAMPLE_ROWS = 2000
NEARLY_ALL, NEARLY_NONE = 0.9, 0.05
# With this share of rows whose text is nowhere else, one more at the top is nothing special.
COMMONLY_LONE = 0.5
# The share of cells whose value is in several columns, above which they are items of baskets.
WANDERING = 0.3
# The share of cells that repeat another of their row, above which they are a table's values.
REPEATS_IF_ALIGNED, REPEATS_IF_RAGGED = 0.1, 0.3
# The share of rows with an empty cell before a filled one, above which columns have a meaning.
GAPPED = 0.1
FEWEST_IF_ALIGNED, FEWEST_IF_RAGGED = 3, 10
TITLE_WORDS = re.compile(
    r"^#\s|\b(report|export(ed)?|sales|baskets|transactions|items|products|data)\b", re.IGNORECASE
)


def wandering(columns: Codes, codes: Codes) -> float:
    """The share of cells whose value is also in another column."""
    places = distinct(codes.astype(np.int64) << 32 | columns) >> 32
    return float((np.bincount(places)[codes] > 1).mean())


def names_its_columns(grid: Grid, codes: Codes) -> bool:
    """Whether the cells are items such as `cap=flat`, which keep to columns and are baskets."""
    return all("=" in (grid.texts[code] or "") for code in distinct(codes).tolist())


def keeps_to_columns(body: Grid) -> bool:
    """Whether it looks like a table. In baskets an item turns up in any column."""
    sample = body.take(slice(SAMPLE_ROWS))
    rows, columns, codes = sample.entries()
    if len(sample) < FEWEST_IF_ALIGNED or names_its_columns(body, codes):
        return False
    filled = sample.filled()
    moving = wandering(columns, codes)
    repeats = 1 - len(distinct(rows.astype(np.int64) << 32 | codes)) / len(codes)
    gapped = len(distinct(rows[columns - columns.min() >= filled[rows]])) / len(sample)
    if gapped > GAPPED and (moving < NEARLY_NONE or repeats > REPEATS_IF_ALIGNED):
        return True
    if (filled < 2).mean() > NEARLY_NONE:
        return False
    if (filled == filled.max()).mean() > NEARLY_ALL:
        all_numbers = all(str(body.texts[code]).isdigit() for code in set(codes.tolist()))
        return moving < WANDERING or repeats > REPEATS_IF_ALIGNED or all_numbers
    return len(sample) >= FEWEST_IF_RAGGED and (moving < NEARLY_NONE or repeats > REPEATS_IF_RAGGED)


def _numbers_its_columns(cells: list[str | None]) -> bool:
    """Whether it is a header such as `Item 1, Item 2, Item 3` or `0, 1, 2`, after any id's."""
    parts = [re.fullmatch(r"(\D*)(\d+)", cell or "") for cell in cells]
    numbered = [part for part in parts[parts[0] is None :] if part]
    if len(numbered) < max(2, len(cells) - 1) or len({part[1] for part in numbered}) > 1:
        return False
    return counts_rows([part[2] for part in numbered])


class Survey:
    """What stands above the data."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.uses = np.bincount(grid.codes, minlength=len(grid.texts))
        self.sample = grid.take(slice(SAMPLE_ROWS))
        rows, _, codes = self.sample.entries()
        self.is_lone = np.bincount(rows, self.uses[codes] > 1, len(self.sample)) == 0

    def lone_rows(self) -> int:
        """How many rows at the top have only text that is nowhere else, as headers and titles do.
        Where most rows are like that, only a title's looks tell."""
        on_top = int(np.argmin(self.is_lone))
        if on_top <= MOST_TITLE_LINES and self.is_lone[on_top:].mean() < COMMONLY_LONE:
            return on_top
        return int(self.is_lone[0] and self._looks_like_title())

    def _looks_like_title(self) -> bool:
        """One cell that has a title's words, or is the only one alone or above a blank line."""
        filled, steps = self.sample.filled(), np.diff(self.sample.lines)
        if filled[0] != 1 or len(filled) < 2:
            return False
        if TITLE_WORDS.search("".join(filter(None, self.grid.row(0)))):
            return True
        stands_out = (filled[1:] > 1).all() or steps[0] > steps[1:].max(initial=1)
        return len(filled) > FEWEST_NUMBERED and bool(stands_out)

    def has_header(self) -> bool:
        """Whether a table's first row would be names."""
        return bool(self.numbered_header() or self.lone_rows() or self.is_lone[0])

    def numbered_header(self) -> int:
        """The rows down to a header that only numbers its columns, or 0."""
        above = self.grid.title_rows()
        cells = self.grid.row(above)
        while len(cells) > 1 and cells[-1] is None:
            cells.pop()
        spans_all = len(cells) >= self.grid.filled().max()
        if not (spans_all and _numbers_its_columns(cells)):
            return 0
        # Among items that are numbers too, it may be the basket 0, 1, 2.
        start = self.grid.starts[above]
        recurring = self.uses[self.grid.codes[start + 1 : start + len(cells)]] > 1 + (
            cells[0] is None
        )
        return 0 if recurring.any() and cells[0] is not None else above + 1
