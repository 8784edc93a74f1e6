"""A file's text, in pieces. One pass over a whole gigabyte would heed no limit for a second."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, AnyStr

from zdd._basics.errors import InputError
from zdd._basics.limits import check

PIECE = 1 << 20
BINARY = "is a binary file, not text. For UTF-16 with no byte-order mark, pass encoding='utf-16-le'"


@dataclass(frozen=True)
class Text:
    pieces: list[str]
    """Runs of whole lines."""

    @property
    def start(self) -> str:
        return self.pieces[0] if self.pieces else ""

    def __iter__(self) -> Iterator[str]:
        for piece in self.pieces:
            check()
            yield piece

    def __contains__(self, mark: str) -> bool:
        return any(mark in piece for piece in self)


def _pieces_of(file: IO[AnyStr]) -> Iterator[AnyStr]:
    while piece := file.read(PIECE) + file.readline():
        check()
        yield piece


def _encoding_of(content: bytes, name: str) -> str:
    from bs4.dammit import EncodingDetector, UnicodeDammit  # noqa: PLC0415

    if marked := EncodingDetector.strip_byte_order_mark(content[:4] + b" ")[1]:
        return marked
    found = set()
    for piece in _pieces_of(io.BytesIO(content)):
        if b"\0" in piece:
            raise InputError(f"{name} {BINARY}")
        if not piece.isascii():
            found.add(
                UnicodeDammit(piece, user_encodings=["utf-8", "windows-1252"]).original_encoding
            )
            if not piece.decode(errors="ignore").isascii():
                found.add("utf-8")
    if {"utf-8", "windows-1252"} <= found:
        raise InputError(
            f"{name} is only partly UTF-8. Pass encoding='utf-8' to find the bad line, or encoding='windows-1252'"
        )
    return min(filter(None, found - {"utf-8"}), default="utf-8")


def decode(content: bytes, name: str, encoding: str | None) -> Text:
    """By `encoding`, or else a byte-order mark, or else as UTF-8, or else as Windows-1252."""
    encoding, file = encoding or _encoding_of(content, name), io.BytesIO(content)
    try:
        reader = io.TextIOWrapper(file, encoding, newline="")
        pieces = list(_pieces_of(reader))
    except LookupError:
        raise ValueError(f"encoding {encoding!r} is unknown") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, file.tell() - len(error.object) + error.start) + 1
        raise InputError(f"{name}, line {line}: not valid {encoding}") from None
    except UnicodeError as error:
        raise InputError(
            f"{name}: {error}; say its byte order, as in encoding='utf-16-le'"
        ) from None
    text = Text([piece.removeprefix("\ufeff") for piece in pieces[:1]] + pieces[1:])
    if "\0" in text:
        raise InputError(f"{name} {BINARY}")
    return text
