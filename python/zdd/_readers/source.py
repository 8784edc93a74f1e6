"""A file's bytes and text."""

import io
import os
import re
from collections.abc import Iterator
from typing import IO, Any

from zdd._errors import InputError, ZddError
from zdd._limits import Call

Source = str | os.PathLike[str] | IO[Any]

PIECE, TEXT_PIECE = 1 << 22, 1 << 18
# The bytes, their text, the bytes again for a parser, and its codes.
COPIES = 4


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    if not hasattr(source, "read"):
        raise TypeError(f"path must be a path or an open file, not {source!r:.60}")
    return str(getattr(source, "name", "the input"))


def _whole(file: IO[Any]) -> bytes:
    call, content = Call(), io.BytesIO()
    while piece := file.read(PIECE):
        content.write(piece.encode() if isinstance(piece, str) else piece)
        call.require_bytes(COPIES * content.tell())
    return content.getvalue()


def read_bytes(source: Source) -> bytes:
    """The content, unpacked if it is gzip, bzip2 or xz."""
    from xopen import xopen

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


def pieces(text: str) -> Iterator[str]:
    """Runs of whole lines, so that no pass over one takes long. The limits are checked for each."""
    line_end, call, start = re.compile(r"\r\n?|\n|\Z"), Call(), 0
    while start < len(text):
        call.check()
        end = next(line_end.finditer(text, start + TEXT_PIECE)).end()
        yield text[start:end]
        start = end


def decode(content: bytes, name: str, encoding: str | None) -> str:
    """By `encoding`, or else a byte-order mark, or else as UTF-8, or else as Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if encoding is None and content:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text = decoded.unicode_markup or ""
        if (
            decoded.original_encoding == "windows-1252"
            and not content.decode(errors="ignore").isascii()
        ):
            raise InputError(
                f"{name} is only partly UTF-8. Pass encoding='utf-8' to find the bad line, or encoding='windows-1252'"
            )
    else:
        try:
            text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
        except LookupError:
            raise ValueError(f"encoding {encoding!r} is unknown") from None
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name}, line {line}: not valid {encoding}") from None
    if "\0" in text:
        raise InputError(
            f"{name} is a binary file, not text. For UTF-16 with no byte-order mark, pass encoding='utf-16-le'"
        )
    return text
