"""Files as bytes, and bytes as text."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import IO, Any
lazy import glob

lazy import chardet
lazy import xopen

from zdd import _core
from zdd._basics.errors import InputError, ZddError
from zdd._basics.limits import check

Path = str | os.PathLike[str]
Sources = Path | IO[Any] | list[Any] | tuple[Any, ...]

HEAD, PIECE = 1 << 15, 1 << 20
PACKED = re.compile(rb"\x1f\x8b|BZh\d(1AY|\x17rE)|\xfd7zXZ|\x28\xb5\x2f\xfd")
ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 "
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 gb18030 big5hkscs cp932 cp949"
)
# A lone sign such as the pound fits several code pages about equally, and the Western one is commonest.
WESTERN_LEAD = 0.02


def _files_in(source: Any) -> list[Any]:
    if isinstance(source, list | tuple):
        return [file for part in source for file in _files_in(part)]
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise TypeError(f"path must be a path or an open file, not {source!r:.60}")
        return [source]
    path = os.fspath(source)
    if os.path.isdir(path):  # without what tools leave there, such as _SUCCESS and Excel's ~$ files
        names = sorted(name for name in os.listdir(path) if not name.startswith((".", "_", "~$")))
        return _files_in([os.path.join(path, name) for name in names])
    is_pattern = not os.path.exists(path) and glob.has_magic(path)
    found = sorted(glob.glob(path, recursive=True)) if is_pattern else []
    return list(dict.fromkeys(_files_in(found))) or [path]


def files_in(source: Sources) -> list[Any]:
    if not (files := _files_in(source)):
        raise InputError(
            f"there is no file in {source if isinstance(source, list) else f'the directory {source}'}"
        )
    return files


def is_blank(file: Any) -> bool:
    """Whether it is a path to nothing but white space."""
    if not isinstance(file, str | os.PathLike) or not os.path.isfile(file):
        return False
    with Source(file) as source:
        return len(source.head) < HEAD and not source.head.removeprefix(codecs.BOM_UTF8).strip()


class _Resumed(io.RawIOBase):
    """A file whose first bytes have been taken."""

    def __init__(self, head: bytes, rest: IO[Any]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        taken = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(taken)] = taken
        return len(taken)


class Source:
    """One file, read once. `encoding` is known once the text has needed one."""

    def __init__(self, file: Any, encoding: str | None = None) -> None:
        is_path = isinstance(file, str | os.PathLike)
        self.name = os.fspath(file) if is_path else str(getattr(file, "name", "the input"))
        self.encoding, self._opened = encoding, None
        with self._reading():
            self._opened = open(file, "rb") if is_path else None  # noqa: SIM115
            self._file: Any = self._opened or file
            self.head = self._read(HEAD)
            if is_packed := PACKED.match(self.head):
                packed = io.BufferedReader(_Resumed(self.head, self._file))
                self._file = xopen.xopen(packed, "rb", threads=0)
                self.head = self._read(HEAD)
        self.path = self.name if is_path and not is_packed and os.path.isfile(file) else None
        """Set where it can be read again, as it lies."""

    def __enter__(self) -> Source:
        return self

    def __exit__(self, *_: object) -> None:
        if self._opened:
            self._opened.close()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{'' if line is None else f', line {line}'}: {cause}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # each decompressor has exceptions of its own
            self.__exit__()
            if isinstance(error, MemoryError | ZddError) or not isinstance(error, Exception):
                raise
            if cause := getattr(error, "strerror", isinstance(error, UnicodeError) and error):
                raise InputError(f"cannot read {self.name}: {cause}") from None
            raise InputError(f"{self.name} is a truncated or damaged archive: {error}") from None

    def _read(self, size: int) -> bytes:
        parts = []
        while size > 0 and (part := self._file.read(size)):  # a pipe gives what it has
            check()
            size -= len(part)
            if isinstance(part, str):
                part, self.encoding = part.encode(), "utf-8"
            parts.append(part)
        return b"".join(parts)

    def _pieces(self) -> Iterator[bytes]:
        with self._reading():
            piece = self.head + self._read(PIECE)
        while piece:
            yield piece
            with self._reading():
                piece = self._read(PIECE)

    @property
    def is_saved(self) -> bool:
        """Whether `zdd.load` would be its reader."""
        return self.head.startswith(_core.SAVED_SIGNATURE)

    def whole(self) -> bytes:
        content = io.BytesIO()
        for piece in self._pieces():
            check(content.tell() + content.write(piece))
        return content.getvalue()

    @cached_property
    def _decoder(self) -> codecs.IncrementalDecoder:
        try:
            return codecs.getincrementaldecoder(self.encoding or "")()
        except LookupError:
            raise ValueError(f"encoding {self.encoding!r} is unknown") from None

    def _detected(self, piece: bytes) -> str:
        """Plain cells say nothing of the code page, and many of them drown those that do."""
        blocks = (piece[at : at + HEAD] for at in range(0, len(piece), HEAD))
        first = next((at for at, block in enumerate(blocks) if not block.isascii()), 0) * HEAD
        cells = re.split(rb"[,;\t\r\n]", piece[max(first - 99, 0) : first + 2 * HEAD])
        telling = b",".join(cell for cell in dict.fromkeys(cells) if not cell.isascii())
        found = chardet.detect_all(
            piece[:HEAD] if b"\0" in piece[:HEAD] else telling,
            ignore_threshold=True, include_encodings=ENCODINGS.split(), compat_names=False,
        )  # fmt: skip
        best = max(
            found, key=lambda one: one["confidence"] + WESTERN_LEAD * (one["encoding"] == "cp1252")
        )
        return str(best["encoding"] or "utf-8")

    def _as_utf8(self, raw: bytes, lines_above: int) -> bytes:
        decoder, parts = self._decoder, list[bytes]()
        is_utf8 = self.encoding in ("utf-8", "utf-8-sig")
        try:
            for at in range(0, len(raw) or 1, HEAD):  # a whole piece's text would miss the cache
                text = decoder.decode(raw[at : at + HEAD], final=not raw)
                parts += [] if is_utf8 else [text.encode()]
        except UnicodeDecodeError as error:
            above = raw[:at] + error.object[: error.start]
            line = lines_above + above.count(b"\n") + 1
            advice = "Save all of it in one encoding, or name its own with encoding="
            raise self.error(f"not valid {self.encoding}. {advice}", line) from None
        except UnicodeError as error:
            raise self.error(f"{error}; say its byte order, as in encoding='utf-16-le'") from None
        return raw if is_utf8 else b"".join(parts)

    def text(self) -> Iterator[bytes]:
        """Runs of whole lines, in UTF-8. There is at least one."""
        rest, lines = b"", 0
        for raw in chain(self._pieces(), [b""]):
            if not self.encoding and (b"\0" in raw[:HEAD] or not raw.isascii()):
                self.encoding = self._detected(raw)
            is_wide = re.match(r"(?i)utf.?(16|32)", self.encoding or "")
            if b"\0" in raw[:HEAD] and not is_wide:
                raise InputError(f"{self.name} is a binary file, not text")
            piece = self._as_utf8(raw, lines) if self.encoding else raw
            lines += _core.count_lines(piece)
            end = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
            if end or not raw:
                yield b"".join([rest, memoryview(piece)[:end]]).removeprefix(codecs.BOM_UTF8)
                rest = b""
            rest += piece[end:]
            check(len(rest))
