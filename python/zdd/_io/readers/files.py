"""From files to rows: each step in turn."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import Any

from zdd import _core
from zdd._basics.columns import as_list
from zdd._basics.errors import InputError
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits
from zdd._io.readers import arff, checks, fimi, frames, infer, layouts, workbook
from zdd._io.readers.delimited import Delimited
from zdd._io.readers.options import Options
from zdd._io.readers.source import HEAD, Source, Sources, files_in, is_blank
from zdd._io.readers.table import Stack, Table
from zdd._io.rows import Rows

# What may differ from one file of a dataset to the next.
OF_ONE_FILE = ("header", "sep", "quote", "encoding", "sheet")


def text_of(source: Source, options: Options) -> tuple[bytes, Iterator[bytes], Options]:
    """The first piece of a file's or a sheet's text, and all the pieces."""
    if source.is_saved:
        raise InputError(f"{source.name} was saved by zdd; open it with zdd.load or zdd show")
    if source.head.startswith(workbook.SIGNATURES):
        sheet, text = workbook.open_sheet(source, options.sheet)
        options = options.unless_given(sheet=sheet)._replace(sep=",", quote='"')
    else:
        text = source.text()
    first = next(text)
    while len(first) < HEAD and (more := next(text, None)) is not None:
        first += more
    if hint := re.match(rb"(?i)sep=(.)(?=[\r\n])", first):  # Excel's
        first, options = first[hint.end() :], options.unless_given(sep=hint[1].decode())
    return first, chain([first], text), options


def _opened(
    source: Source, options: Options, is_one_of_many: bool
) -> tuple[Table | tuple[str, Iterator[bytes]], Options]:
    """A table, or a FIMI file's name and text."""
    if frames.PARQUET.match(source.head):
        if options.layout in ("fimi", "arff"):
            raise InputError(f"{source.name} is a Parquet file, not {options.layout}")
        table, start = frames.of_parquet(source, is_one_of_many)
        batch = None if options.item is not None else start(infer.SAMPLE_ROWS)
        rows = list(map(list, zip(*map(as_list, batch.columns), strict=True))) if batch else []
        return table, infer.for_table(
            table, rows, options.unless_given(missing=["?"])._replace(sep=None)
        )
    first, text, options = text_of(source, options)
    if options.layout == "arff" or (options.layout != "fimi" and arff.START.match(first)):
        is_generic = options.layout in ("long", "onehot") or options.item is not None
        attributes = arff.Arff(source.name, text)
        options = options._replace(layout=options.layout if is_generic else "arff", sep=None)
        return attributes, infer.for_arff(attributes, options)
    if options.layout == "fimi" or (
        _may_be_fimi(options) and infer.is_fimi(first[:HEAD], source.name)
    ):
        if options.names:
            raise ValueError(
                "a FIMI file has no columns; give weights, row_ids and classes as sequences"
            )
        return (source.name, text), options._replace(layout="fimi")
    names, options = infer.for_text(first, source.name, options)
    return Delimited(source.name, names, text, options), options


def _may_be_fimi(options: Options) -> bool:
    return not (options.layout or options.names or options.bins) and options.sep in (None, " ")


def _plain_fimi(source: Source, options: Options) -> Rows | None:
    """The engine reads such a file as it lies, with no decoding and no copy."""
    is_plain = source.path and not source.head.translate(None, b"0123456789 \t\r\n")
    if not is_plain or options.given().keys() - {"layout", "encoding"}:
        return None
    if options.layout == "fimi" or (
        _may_be_fimi(options) and infer.is_fimi(source.head, source.name)
    ):
        with suppress(InputError):  # it may have a comment further down
            native = _core.read_fimi(source.name, current_limits())
            return Rows(native, Labels(native.labels()))
    return None


def _require_alike(source: Source, own: Options, first: Options, given: Options) -> None:
    for key in ("layout", "row_ids", "ignore", "columns"):
        mine, theirs = getattr(own, key), getattr(first, key)
        if (key == "ignore" or getattr(given, key) is None) and (mine or None) != (theirs or None):
            cause = f"its {key} would be {mine!r}, and the first file's {theirs!r}"
            raise source.error(
                f"{cause}. If they are alike, name that option; if not, read them apart"
            )


def read(sources: Sources, given: Options) -> tuple[Rows, dict[str, Any]]:
    """The rows, and the options that were used. All files must have one layout."""
    files = files_in(sources)
    first, *others = [file for file in files if len(files) == 1 or not is_blank(file)] or files
    each: list[Options] = []

    def later_parts(options: Options) -> Generator[Any]:
        for file in others:
            with Source(file, given.encoding) as source:
                part, own = _opened(source, given, True)
                _require_alike(source, own, options, given)
                if isinstance(part, Table):
                    part.given = given.given()
                yield part
                each.append(own._replace(encoding=source.encoding))

    with Source(first, given.encoding) as source:
        if not others and (rows := _plain_fimi(source, given)):
            return rows, given._replace(layout="fimi").given()
        table, options = _opened(source, given, bool(others) or str(first) != str(sources))
        with closing(later_parts(options)) as parts:
            if not isinstance(table, Table):
                rows = fimi.read(chain([table], parts), options)
            else:
                table.given = given.given()
                needs_all = (
                    options.layout in ("onehot", "table", "arff") and options.columns is None
                )
                whole = Stack(table, parts, needs_all) if others else table
                rows = layouts.read(whole, options, trims=True)
        is_text = not isinstance(table, frames.Frame) and options.sheet is None
        options = options.unless_given(encoding=source.encoding or ("utf-8" if is_text else None))
        if isinstance(table, Table):
            checks.labels(table, rows.labels.items, given, options)
    differing = {
        key
        for key in OF_ONE_FILE
        for own in each
        if getattr(own, key) not in (None, getattr(options, key))
    }
    return rows, {key: value for key, value in options.given().items() if key not in differing}
