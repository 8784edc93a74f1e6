"""The one step that guesses. From a sample it fills in the options that the caller left out."""

import re
from typing import Any

from zdd._basics.errors import InputError
from zdd._io.readers.checks import MISSING
from zdd._io.readers.infer.baskets import for_baskets
from zdd._io.readers.infer.dialect import sampled
from zdd._io.readers.infer.numbers import is_fimi
from zdd._io.readers.infer.signs import SAMPLE_ROWS, Cells, counts_rows, filled, names_ids
from zdd._io.readers.infer.tables import for_arff, for_table, header_of, is_one_hot, with_ids
from zdd._io.readers.options import Options
from zdd._io.readers.table import Table

__all__ = [
    "SAMPLE_ROWS", "counts_rows", "for_arff", "for_table", "for_text", "header_of", "is_fimi",
    "names_ids", "sampled", "with_ids",
]  # fmt: skip


def _starts_with_rule(body: Cells) -> bool:
    """As in Markdown, or a database's printout."""
    first = filled(body[0])
    is_drawn = all(re.fullmatch(r":?(-+|=+):?", cell) for cell in first)
    return is_drawn and set(first).isdisjoint(cell for row in body[1:] for cell in row)


def for_text(text: bytes, source: str, options: Options) -> tuple[list[Any], Options]:
    """The names of the columns, by position, and all the options."""
    given = options
    sample, options = sampled(text, source, options)
    if not sample.rows and (options.layout not in (None, "baskets") or options.item is not None):
        raise InputError(f"{source} is empty")
    if sample.rows and (options.layout != "baskets" or options.item is not None):
        above, names = header_of(text, sample, options)
        table, body = Table(source, names), sample.rows[above:]
        if above and body and _starts_with_rule(body):
            cause = "this is a rule under the header, not a row. Delete it"
            raise InputError(f"{source}, line {sample.lines[above]}: {cause}")
        if options.layout or options.bins or (above and is_one_hot(table, body, options)):
            options = options.unless_given(missing=MISSING)._replace(header=above)
            return names, for_table(table, body, options)
    return for_baskets(source, sample, given, options)
