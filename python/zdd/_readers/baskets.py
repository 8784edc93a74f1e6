"""A basket on each line, ragged or padded, and how to tell one from a table."""

import re
import warnings
from dataclasses import replace

import numpy as np

from zdd import _core
from zdd._dataset import Dataset
from zdd._errors import InputError
from zdd._labels import Labels
from zdd._readers.grid import BLANK, MOST_TITLE_LINES, Grid
from zdd._readers.options import Options
from zdd._readers.roles import FEWEST_NUMBERED, Roles, counts_rows
from zdd._readers.table import Codes, Table, listing

SAMPLE_ROWS = 2000


def _entries(grid: Grid) -> tuple[Codes, Codes, Codes]:
    """The row, the column and the code of each cell with text."""
    rows = np.repeat(np.arange(len(grid), dtype=np.uint32), grid.lengths)
    columns = np.arange(len(rows)) - (np.cumsum(grid.lengths) - grid.lengths)[rows]
    codes = grid.codes[grid.starts[rows] + columns]
    filled = codes != BLANK
    return rows[filled], columns[filled], codes[filled]


def _numbers_its_columns(cells: list[str | None]) -> bool:
    """Whether it is a header such as `Item 1, Item 2, Item 3` or `0, 1, 2`, after any id's."""
    parts = [re.fullmatch(r"(\D*)(\d+)", cell or "") for cell in cells]
    numbered = [part for part in parts[parts[0] is None :] if part]
    if len(numbered) < max(2, len(cells) - 1) or len({part[1] for part in numbered}) > 1:
        return False
    return counts_rows([part[2] for part in numbered])


class Survey:
    """What the cells say about their own layout."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.uses = np.bincount(grid.codes, minlength=len(grid.texts))

    def lone_rows(self) -> int:
        """How many rows at the top have only text that is nowhere else, as headers and titles do.
        Where most rows are like that, it says nothing, and this is 0."""
        sample = self.grid.take(slice(SAMPLE_ROWS))
        rows, _, codes = _entries(sample)
        is_lone = np.bincount(rows, self.uses[codes] > 1, len(sample)) == 0
        on_top = int(np.argmin(is_lone))
        return on_top if on_top <= MOST_TITLE_LINES and is_lone[on_top:].mean() < 0.5 else 0

    def numbered_header(self) -> int:
        """The rows down to a header that only numbers its columns, or 0."""
        above = self.grid.title_rows()
        cells = self.grid.row(above)
        while cells[-1] is None:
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

    def keeps_to_columns(self, body: Grid) -> bool:
        """Whether it looks like a table. In baskets an item turns up in any column."""
        sample = body.take(slice(SAMPLE_ROWS))
        rows, columns, codes = _entries(sample)
        filled = sample.filled()
        if (
            len(sample) < 3
            or filled.min() < 2
            or all("=" in (body.texts[code] or "") for code in set(codes.tolist()))
        ):
            return False
        places = np.unique(codes.astype(np.int64) << 32 | columns) >> 32
        wandering = (np.bincount(places)[codes] > 1).mean()
        repeats = 1 - len(np.unique(rows.astype(np.int64) << 32 | codes)) / len(codes)
        if (filled == filled.max()).mean() > 0.9:
            all_numbers = all(str(body.texts[code]).isdigit() for code in set(codes.tolist()))
            return bool(wandering < 0.3 or repeats > 0.1 or all_numbers)
        return bool(len(sample) >= 10 and (wandering < 0.05 or repeats > 0.3))


def is_certain(grid: Grid, options: Options) -> bool:
    survey = Survey(grid)
    if options.header is None and survey.numbered_header():
        return True
    above = survey.lone_rows() if options.header is None else int(options.header)
    body = grid.take(slice(above, None))
    if not len(body):
        return True
    if (
        above
        and grid.lengths[:above].max() >= max(2, body.lengths.max())
        and options.header is None
    ):
        return False
    if counts_rows(body.table(False).load(0).cells()):
        body = replace(body, starts=body.starts + 1, lengths=body.lengths - 1)
    return not survey.keeps_to_columns(body)


def _rows_above(grid: Grid, header: bool | int | None) -> int:
    if header is not None:
        return int(header)
    survey = Survey(grid)
    if above := survey.numbered_header():
        return above
    if lone := survey.lone_rows():
        raise InputError(
            f"{grid.source}, line {grid.lines[0]}: {listing(filter(None, grid.row(0)))} is nowhere else in the "
            f"file, so it may be a header or a title. Pass header={lone if lone > 1 else True} to skip it, "
            "or header=False to mine it"
        )
    return 0


def read(grid: Grid, options: Options) -> Dataset:
    above = _rows_above(grid, options.header) if len(grid) else 0
    body = grid.take(slice(above, None))
    if not len(body):
        return Dataset([], weights=options.weights, row_ids=options.row_ids)
    table = body.table(False)
    if above:
        header = grid.row(above - 1)
        names = [header[int(n) - 1] or "" if int(n) <= len(header) else n for n in table.names]
        table = replace(table, names=names)
    roles = Roles.of(table, options)
    _mind_first_column(table, body, roles, options)
    gives_items = np.zeros(body.lengths.max(), bool)
    gives_items[np.array(body.table(False).names, int)[roles.items] - 1] = True
    rows, columns, codes = _entries(body)
    chosen = gives_items[columns]
    sets = _core.group(rows[chosen], codes[chosen], len(body))
    return Dataset._assemble(sets, Labels.adopt(sets, grid.texts), roles.weights, roles.row_ids)


def _mind_first_column(table: Table, body: Grid, roles: Roles, options: Options) -> None:
    """A first column whose cells are nowhere else may be ids, and is not mined without a word."""
    if (
        options.columns is not None
        or 0 not in roles.items
        or len(body) < FEWEST_NUMBERED
        or body.filled().max() < 2
    ):
        return
    uses = np.bincount(body.codes)
    others = body.cells(1)
    if (uses[body.cells(0)] == 1).all() and (uses[others[others != BLANK]] > 1).any():
        advice = (
            f"{table.source}: the first column never repeats, so it may hold ids; "
            f"if so, pass row_ids={table.names[0]!r}"
        )
        if options.layout is None:
            raise InputError(f"{advice}. If it holds items, pass layout='baskets'")
        warnings.warn(advice, stacklevel=5)
