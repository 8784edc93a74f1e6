"""A file's bytes."""

import io
import os
from typing import IO, Any

from zdd._basics.errors import InputError, ZddError
from zdd._basics.limits import check

Source = str | os.PathLike[str] | IO[Any]

PIECE = 1 << 22
# The bytes, their text, the bytes again for a parser, and its codes.
COPIES = 4


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    if not hasattr(source, "read"):
        raise TypeError(f"path must be a path or an open file, not {source!r:.60}")
    return str(getattr(source, "name", "the input"))


def _whole(file: IO[Any]) -> bytes:
    content = io.BytesIO()
    while piece := file.read(PIECE):
        content.write(piece.encode() if isinstance(piece, str) else piece)
        check(COPIES * content.tell())
    return content.getvalue()


def read_bytes(source: Source) -> bytes:
    """The content, unpacked if it is gzip, bzip2 or xz."""
    from xopen import xopen  # noqa: PLC0415

    name = name_of(source)
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                content = _whole(file)
        else:
            content = _whole(source)
            if isinstance(source, io.TextIOBase):
                return content
    except ZddError:
        raise
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot read {name}: {getattr(error, 'strerror', None) or error}"
        ) from None
    try:
        with xopen(io.BytesIO(content), "rb", threads=0) as unpacked:
            return _whole(unpacked)
    except (MemoryError, ZddError):
        raise
    except Exception as error:  # each decompressor has exceptions of its own
        raise InputError(f"{name} is a truncated or damaged archive: {error}") from None
