"""Output files that appear whole or not at all, in the format that their name promises."""

import errno
import io
import os
import select
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast
lazy import mimetypes

from zdd import _core
from zdd._basics.arguments import choice
from zdd._basics.limits import check
from zdd._basics.wording import number

Destination = str | os.PathLike[str] | IO[bytes]

WAIT_SECONDS = 0.05
OTHER_NAMES = {"ndjson": "jsonl", "pq": "parquet"}
# These promise no format.
PLAIN_ENDINGS = {"txt", "text", "bin"}
# These do, beside those that have a media type.
DATA_FORMATS = (
    "7z arff arrow avro br bz2 db docx dot dta duckdb feather fimi gexf gml graphml gv gz hdf5 ipc "
    "ipynb joblib jsonl lz4 mat md npy npz numbers ods odt orc parquet pickle pkl pmml pptx rar rda "
    "rdata rds rtf sav spmf sql sqlite sqlite3 tab tex tgz toml webp xlsb xlsm xlsx xz yaml yml zdd zst"
)


def _names_a_format(ending: str) -> bool:
    has_media_type = any(f".{ending}" in known for known in mimetypes.MimeTypes().types_map)
    return ending not in PLAIN_ENDINGS and (has_media_type or ending in DATA_FORMATS.split())


def format_of(path: Destination, given: str | None, formats: Iterable[str], default: str) -> str:
    """The format that is asked for, or that the file's ending names."""
    options = {name: name for name in formats}
    if given is not None:
        return choice("format", given, options)
    ending = os.path.splitext(path)[1][1:].lower() if isinstance(path, str | os.PathLike) else ""
    named = (
        "fimi"
        if ending in ("dat", "txt") and "fimi" in options
        else OTHER_NAMES.get(ending, ending)
    )
    if named and named not in options and _names_a_format(named):
        raise ValueError(
            f"cannot write this as a .{ending} file; end the name in "
            + " or ".join(f".{name}" for name in options)
        )
    return options.get(named, default)


class Whole(io.RawIOBase):
    """Writes all that it is given, to a file that may take only a part at a time."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        rest: Any = content if type(content) is bytes else bytes(content)
        size = len(rest)
        while rest:
            try:
                taken = self._file.write(rest)
            except BlockingIOError as error:
                taken = getattr(error, "characters_written", 0)
                self._wait()
            else:
                if taken == 0:
                    raise OSError(errno.ENOSPC, "the file takes no more bytes")
            if taken is None and isinstance(self._file, io.RawIOBase):
                self._wait()
            else:  # a file-like object that counts nothing has taken all
                rest = b"" if taken is None else memoryview(rest)[taken:]
        return size

    def finish(self) -> None:
        """A full disk may show only now."""
        while hasattr(self._file, "flush"):
            try:
                return cast(None, self._file.flush())
            except BlockingIOError:
                self._wait()

    def _wait(self) -> None:
        """Until a file that does not block has room again."""
        while not select.select([], [self._file], [], WAIT_SECONDS)[1]:
            check()


@contextmanager
def _replacing(path: str, least_bytes: int) -> Iterator[IO[bytes]]:
    output = _core.OutputFile(path)
    try:
        disk = os.fstatvfs(output.descriptor)
        free = disk.f_bavail * disk.f_frsize
        if least_bytes > free and stat.S_ISREG(os.fstat(output.descriptor).st_mode):
            raise OSError(
                errno.ENOSPC,
                f"the output needs at least {number(least_bytes)} bytes, and the disk has {number(free)}",
            )
        with open(output.descriptor, "wb", buffering=0, closefd=False) as file:
            yield file
        output.commit()
    except OSError as error:
        if error.errno is None or error.filename is not None:
            raise
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        output.discard()


@contextmanager
def writing(destination: Destination, least_bytes: int = 0) -> Iterator[IO[bytes]]:
    """A binary file that replaces `destination` once the block has succeeded.

    Open files, pipes and devices are written directly. If the disk lacks `least_bytes`, this
    refuses before it fills up.
    """
    with ExitStack() as stack:
        if isinstance(destination, str | os.PathLike):
            destination = stack.enter_context(_replacing(os.fspath(destination), least_bytes))
        elif not hasattr(destination, "write") or hasattr(destination, "encoding"):
            raise TypeError(
                f"path must be a path or a file open in binary mode, not {destination!r}"
            )
        yield cast(IO[bytes], whole := Whole(destination))
        whole.finish()
