"""Files to datasets."""

import os
from typing import IO

from zdd import _core
from zdd._dataset import Dataset
from zdd._labels import Labels
from zdd._limits import current_limits


def read(path: str | os.PathLike[str] | IO[bytes]) -> Dataset:
    """Read a FIMI file: a row on each line, of whole numbers with spaces between them."""
    if hasattr(path, "read"):
        core = _core.parse_fimi(path.read(), str(getattr(path, "name", "input")), current_limits())
    else:
        core = _core.read_fimi(os.fspath(path), current_limits())
    return Dataset._wrap(core, Labels(core.labels()))
