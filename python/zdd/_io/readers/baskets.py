"""A basket on each line, ragged or padded."""

import warnings
from dataclasses import replace

from zdd import _core
from zdd._basics.labels import Labels, encode
from zdd._basics.late import np
from zdd._basics.limits import current_limits
from zdd._io.readers import doubts
from zdd._io.readers.grid import BLANK, MOST_TITLE_LINES, Grid
from zdd._io.readers.options import Options
from zdd._io.readers.roles import Roles, counts_rows
from zdd._io.readers.survey import Survey, keeps_to_columns
from zdd._io.readers.table import MISSING_MARKS, distinct, listing
from zdd._io.rows import Rows


def unpadded(grid: Grid) -> Grid:
    """Without marks such as NA, where they fill the rows to one length."""
    marks = [code for code, text in enumerate(grid.texts) if text in MISSING_MARKS]
    if not marks:
        return grid
    below_titles = grid.lengths[min(grid.title_rows(), MOST_TITLE_LINES) + 1 :]
    if len(distinct(below_titles)) > 1:
        return grid
    return replace(grid, codes=np.where(np.isin(grid.codes, marks), BLANK, grid.codes))


def _known_rows_above(survey: Survey, header: bool | int | None) -> int | None:
    """By the caller's word or by a numbered header, which may have a title above it."""
    if header is None or header is True:
        return survey.numbered_header() or header
    return int(header)


def is_certain(grid: Grid, options: Options) -> bool:
    survey = Survey(grid)
    known = _known_rows_above(survey, options.header)
    above = survey.lone_rows() if known is None else int(known)
    body = grid.take(slice(above, None))
    if not len(body):
        return True
    if known is None and above and grid.lengths[:above].max() >= max(2, body.lengths.max()):
        return False
    if counts_rows([body.texts[code] for code in body.cells(0).tolist()]):
        body = replace(body, starts=body.starts + 1, lengths=body.lengths - 1)
    return not keeps_to_columns(body)


def _rows_above(grid: Grid, header: bool | int | None) -> int:
    survey = Survey(grid)
    if (known := _known_rows_above(survey, header)) is not None:
        return int(known)
    if lone := survey.lone_rows():
        raise grid.error(
            f"{listing(filter(None, grid.row(0)))} is nowhere else in the file, so it may be a header or a "
            f"title. Pass header={lone if lone > 1 else True} to skip it, or header=False to mine it",
            0,
        )
    return 0


def read(grid: Grid, options: Options) -> Rows:
    above = _rows_above(grid, options.header) if len(grid) else 0
    body = grid.take(slice(above, None))
    if not len(body):
        return Rows(*encode([]), options.weights, options.row_ids)
    header = grid.row(above - 1) if above else []
    rows, columns, codes = body.entries()
    positions: list[int] = np.flatnonzero(np.bincount(columns)).tolist()
    names = [(header[at] or "") if at < len(header) else str(at + 1) for at in positions]
    table = body.columns(positions, names)
    ignored = options.ignore or []
    drops_last = doubts.LAST in ignored and not table.find(doubts.LAST)
    named = [name for name in ignored if not (drops_last and name == doubts.LAST)]
    roles = Roles.of(table, options._replace(ignore=named), quiet=True)
    chosen = np.isin(columns, [positions[at] for at in roles.items])
    if drops_last:
        chosen[doubts.ends_of_rows(rows)] = False
    rows, columns, codes = rows[chosen], columns[chosen], codes[chosen]
    doubts.mind_items(
        body, (rows, columns, codes), dict(zip(positions, names, strict=True)), options
    )
    for mark in sorted(MISSING_MARKS.intersection(grid.texts)):
        if (marked := rows[codes == grid.texts.index(mark)]).size:
            cause = f"{mark!r} pads no rows, so it is an item; if it means missing, use data.drop([{mark!r}])"
            warnings.warn(str(body.error(cause, marked[0])), stacklevel=2)
    sets = _core.group([(rows, codes)], len(body), current_limits())
    return Rows(sets, Labels.adopt(sets, grid.texts), *roles[1:])
