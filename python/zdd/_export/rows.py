"""A dataset's rows as a file that `zdd.read` reads."""

from zdd import _core
from zdd._dataset import Dataset
from zdd._export.names import inert, spmf_names
from zdd._export.tables import joined
from zdd._files import Destination, format_of, writing


def _csv_cell(item: object) -> str:
    text = inert(str(item))
    return text if text.isalnum() else '"' + text.replace('"', '""') + '"'


def write_rows(data: Dataset, path: Destination, format: str | None, default: str) -> None:
    """FIMI has no names, so items that are not numbers are numbered from 1 in item order."""
    format = format_of(path, format, ["fimi", "spmf", "csv"], default)
    header, names = spmf_names(data.items, lambda: range(len(data.items)))
    if format == "csv":
        names = list(map(_csv_cell, data.items))
    lines = joined(_core.SetList(*data._native.arrays()), names, "," if format == "csv" else " ")
    with writing(path) as file:
        file.write(header.encode() if format == "spmf" else b"")
        file.write("".join(f"{line}\n" for line in lines).encode())
