"""Rules as a frame or a streamed file."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from zdd import _core
from zdd._arguments import optional_module
from zdd._errors import MemoryLimitError
from zdd._export import tables
from zdd._export.frames import data_frame, frozenset_bytes
from zdd._export.names import spmf_names
from zdd._files import Destination, format_of, writing
from zdd._limits import Call
from zdd._rules import MEASURES, Rules

FORMATS = [*tables.WRITERS, "spmf"]
# mlxtend's column for the share of rows with no missing value. Here that is all of them.
REPRESENTATIVITY_AFTER = "lift"
NUMBER_BYTES = 2 * 8 * len(MEASURES)


def _columns(rules: Rules, call: Call) -> Iterator[tables.Columns]:
    """At least one batch, so that the columns are known."""
    batches = rules._batches(call)
    for batch in chain([next(batches, None) or _core.RuleBatch()], batches):
        columns: tables.Columns = {
            "antecedents": batch.antecedents,
            "consequents": batch.consequents,
        }
        for name, measure in MEASURES.items():
            columns[name] = (
                batch.counts().view(np.int64)
                if name == "count"
                else batch.measure(measure, rules._data.total_weight, call.limits)
            )
            if name == REPRESENTATIVITY_AFTER:
                columns["representativity"] = np.ones(len(batch))
        yield columns
        call.check()


def to_pandas(rules: Rules) -> Any:
    pd = optional_module("pandas", "pandas")
    parts, listed, size = [], 0, 0
    with Call() as call:
        for columns in _columns(rules, call):
            call.check()
            lengths = np.diff(columns["antecedents"].arrays()[0])
            listed += len(lengths)
            size += len(lengths) * (
                NUMBER_BYTES + frozenset_bytes(int(lengths.mean()) if lengths.size else 0)
            )
            if not call.affords(size + size // 2):  # the rest is for the cursor
                raise MemoryLimitError(
                    f"there are at least {listed:,} rules, which do not fit the memory budget. Take a part "
                    "with top or filter, or stream them with write"
                )
            for side in ("antecedents", "consequents"):
                columns[side] = rules._data._labels.labeller.shared_frozensets(
                    columns[side], call.limits
                )
            parts.append(columns)
        whole = parts[0]
        if len(parts) > 1:
            for name in whole:
                whole[name] = np.concatenate([part[name] for part in parts])
                call.check()
    return data_frame(pd, whole)


def _codes_in(rules: Rules, call: Call) -> Iterator[int]:
    for batch in rules._batches(call):
        for side in (batch.antecedents, batch.consequents):
            yield from side.used_codes(len(rules._data.items), call.limits)
        call.check()


def write(rules: Rules, path: Destination, format: str | None) -> None:
    format = format_of(path, format, FORMATS, "csv")
    with Call() as call, writing(path) as file:
        if format != "spmf":
            return tables.WRITERS[format](_columns(rules, call), rules._data.items, file)
        header, names = spmf_names(rules._data.items, lambda: _codes_in(rules, call))
        file.write(header.encode())
        for batch in rules._batches(call):
            sides = (
                tables.joined(side, names, " ") for side in (batch.antecedents, batch.consequents)
            )
            confidences = batch.measure(
                MEASURES["confidence"], rules._data.total_weight, call.limits
            )
            rows = zip(*sides, batch.counts().tolist(), confidences.tolist(), strict=True)
            file.write(
                "".join(f"{a} ==> {c} #SUP: {n} #CONF: {p}\n" for a, c, n, p in rows).encode()
            )
            call.check()
