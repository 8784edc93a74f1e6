"""From a file's content to a dataset: which layout it has, or what to pass to say so."""

import io
import re
from functools import partial

from zdd import _core
from zdd._basics.errors import InputError, ZddError
from zdd._basics.labels import encode
from zdd._basics.late import optional_module
from zdd._basics.limits import check
from zdd._io.readers import arff, baskets, categorical, doubts, fimi, frames, long, onehot
from zdd._io.readers.content import Content
from zdd._io.readers.grid import Grid
from zdd._io.readers.options import Options, is_name
from zdd._io.readers.roles import Roles
from zdd._io.readers.separator import SEPARATORS
from zdd._io.readers.survey import Survey
from zdd._io.readers.table import Table, listing
from zdd._io.rows import Rows

# A decoded cell, and a share of the decoder's buffers. In the file it may take a few bits.
PARQUET_CELL_BYTES = 10
BASKET_NAME = r"invoice|order|basket|transaction|receipt|session|member|customer|user|tid|id$"
ITEM_NAME = r"item|product|description|article|sku|name|code"


def _is_one_hot(table: Table, options: Options) -> bool:
    """Whether the names are not flags and all the cells are, but for columns of ids."""
    named = [
        name
        for name in (
            options.weights,
            options.row_ids,
            *(options.columns or ()),
            *(options.ignore or ()),
        )
        if is_name(name)
    ]
    if not all(map(table.find, named)):
        return False
    positions = Roles.of(table, options, quiet=True).items
    if (
        not positions
        or not table.n_rows
        or all(onehot.is_flag(table.names[at]) for at in positions)
    ):
        return False
    has_flags = False
    for at in positions:
        values = table.load(at).listed_values()
        if not all(map(onehot.is_flag, values)):
            return False
        has_flags |= values != [None]
    return has_flags


def _unclear(table: Table, may_be_baskets: bool, has_header: bool = True) -> InputError:
    def guess(pattern: str, taken: object, default: int) -> object:
        for word in pattern.split("|"):
            for name in table.names:
                if name != taken and re.search(word, str(name), re.IGNORECASE):
                    return name
        return next((name for name in table.names[default:] + table.names if name != taken), "...")

    basket = guess(BASKET_NAME, None, 0)
    extra = "" if has_header else ", header=False"
    choices = [
        f"basket={basket!r}, item={guess(ITEM_NAME, basket, 1)!r}{extra} (or other columns) for order lines",
        f"layout='table'{extra} for categories",
        f"layout='onehot'{extra} for a column of quantities per item",
    ]
    if may_be_baskets:
        choices.append(f"layout='baskets', header={has_header} for a basket on each line")
    return table.error(
        f"the layout is not certain. The columns are {listing(table.names)}. Pass {'; '.join(choices)}"
    )


def _from_table(table: Table, options: Options) -> Rows:
    if options.layout == "long":
        return long.read(table, options)
    if options.layout == "table" or options.bins:
        return categorical.read(table, options)
    return onehot.read(table, options)


def _from_parquet(content: Content, options: Options) -> Rows:
    parquet, arrow = (
        optional_module("pyarrow.parquet", "arrow"),
        optional_module("pyarrow", "arrow"),
    )
    try:
        about = parquet.read_metadata(io.BytesIO(content.raw))
        groups = map(about.row_group, range(about.num_row_groups))
        check(
            sum(
                group.column(at).total_uncompressed_size
                + PARQUET_CELL_BYTES * group.column(at).num_values
                for group in groups
                for at in range(group.num_columns)
            )
        )
        stored = parquet.read_table(io.BytesIO(content.raw))
    except ZddError:  # a timeout is an OSError too
        raise
    except (arrow.ArrowException, OSError) as error:
        raise InputError(
            f"{content.name} is a truncated or damaged Parquet file: {error}"
        ) from None
    table = frames.table(frames.wrap(stored), content.name, trim=True)
    lists = [at for at, kind in enumerate(stored.schema.types) if "list<" in str(kind)]
    if options.layout in (None, "baskets") and (lists or options.layout):
        chosen = [
            at for at in lists if options.columns is None or table.names[at] in options.columns
        ]
        if len(chosen) > 1:
            raise table.error(
                f"several columns hold lists; choose one of {listing(table.names[at] for at in chosen)} with columns="
            )
        if chosen:
            roles = Roles.of(table, options._replace(columns=[]))
            return Rows(*encode(stored[chosen[0]]), *roles[1:])
        return categorical.read(table, options, bare=True)
    if options.layout is None and not options.bins and not _is_one_hot(table, options):
        raise _unclear(table, may_be_baskets=True)
    return _from_table(table, options)


def _from_arff(content: Content, options: Options) -> Rows:
    found = arff.parse(content.text, content.name)
    if options.layout in ("long", "onehot"):
        return _from_table(found.table(), options)
    return categorical.read(found.table(), options, found.flags(), found.numeric)


def _blank_is_absence(table: Table, options: Options) -> bool:
    """Whether a row of empty cells could be data: others have empty cells, and none needs an id."""
    if options.layout == "long" or is_name(options.weights) or is_name(options.row_ids):
        return False
    if len(Roles.of(table, Options(), quiet=True).items) < len(table.names):
        return False
    values = {value for at in range(len(table.names)) for value in table.load(at).values}
    is_one_hot = options.layout != "table" and not options.bins
    return None in values and not (is_one_hot and 0 in map(onehot.quantity, values))


def _from_cells(grid: Grid, table: Table, options: Options) -> Rows:
    """From a file's table, which must have nothing but data under its header."""
    above = grid.rows_above(options.header)
    # A one-hot row may equal a header of numbers, and a header of words fails as a quantity.
    if options.layout != "onehot" and 0 < above < len(grid) and len(table.names) > 1:
        is_flags = all(map(onehot.is_flag, table.names))
        if not is_flags and (repeat := grid.repeat_of(above - 1)) is not None:
            raise grid.error(
                "this repeats the header. Delete the line or, if the file has no header, pass header=False",
                repeat,
            )
    if table.n_rows:
        grid.refuse_total()
    if grid.empty_lines.size and _blank_is_absence(table, options):
        table = grid.table(options.header, empty_rows=True)
    return _from_table(table, options)


def _from_grid(content: Content, options: Options) -> Rows:
    grid = content.grid()
    if options.layout not in (None, "baskets") or options.bins:
        return _from_cells(grid, grid.table(options.header), options)
    if not len(grid):
        return baskets.read(grid, options)
    doubts.mind_lists(grid, options)
    if options.layout == "baskets":
        return baskets.read(baskets.unpadded(grid), options)
    if (
        grid.lengths.max() == 1
        and not content.is_workbook
        and content.sep is None
        and " " in "".join(map(str, grid.texts))
    ):
        raise InputError(
            f"{content.name} has no commas, semicolons or tabs. Pass sep=' ' if spaces part the items, "
            "or layout='baskets' if each line is one item"
        )
    try:
        table = grid.table(options.header)
    except InputError:  # the rows are wider than any header
        table = None
    if table and options.header is not False and _is_one_hot(table, options):
        return _from_cells(grid, table, options)
    if baskets.is_certain(unpadded := baskets.unpadded(grid), options):
        return baskets.read(unpadded, options)
    has_header = table is not None and bool(
        Survey(grid).has_header() if options.header is None else options.header
    )
    raise _unclear(table if table and has_header else grid.table(False), True, has_header)


def _from_content(content: Content, options: Options) -> Rows:
    if content.raw.startswith(_core.SAVED_SIGNATURE):
        raise InputError(f"{content.name} was saved by zdd; open it with zdd.load or zdd show")
    if content.is_parquet:
        if options.layout in ("fimi", "arff"):
            raise InputError(f"{content.name} is a Parquet file, not {options.layout}")
        return _from_parquet(content, options)
    if content.sep is None and content.encoding is None:
        parse = partial(_core.parse_fimi, content.raw, content.name)
        if (data := fimi.read_if_plain(content.raw, content.name, parse, options)) is not None:
            return data
    if options.layout == "arff" or (options.layout != "fimi" and content.is_arff):
        return _from_arff(content, options)
    if options.layout == "fimi":
        return fimi.parse(content.text, content.name, options)
    if not content.is_workbook and content.sep in (None, " "):
        if (
            options.layout is None
            and not options.names_columns
            and fimi.is_fimi(content.text, content.name)
        ):
            return fimi.parse(content.text, content.name, options)
        if not any(mark in content.text for mark in SEPARATORS) and fimi.number_lines(
            content.text.start
        ):
            content.sep = " "
    return _from_grid(content, options)


def read(content: Content, options: Options) -> Rows:
    data = _from_content(content, options)
    doubts.mind_spellings(data.labels.items, content.name)
    return data
