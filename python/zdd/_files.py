"""Output files that appear whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from zdd._wording import number

Destination = str | os.PathLike[str] | IO[bytes]


@contextmanager
def writing(destination: Destination, least_bytes: int = 0) -> Iterator[IO[bytes]]:
    """A binary file that replaces `destination` once the block has succeeded.

    Open files, pipes and devices are written directly. If the disk lacks `least_bytes`, this
    refuses before it fills up.
    """
    import shutil

    if not isinstance(destination, str | os.PathLike):
        if not hasattr(destination, "write") or hasattr(destination, "encoding"):
            raise TypeError(
                f"path must be a path or a file open in binary mode, not {destination!r}"
            )
        yield destination
        return
    path = os.fspath(destination)
    names_a_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    if (
        names_a_descriptor
        or not os.path.basename(path)
        or (os.path.exists(path) and not os.path.isfile(path))
    ):
        with open(path, "ab") as file:
            yield file
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".zdd-{os.urandom(8).hex()}.tmp")
    try:
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if least_bytes > (free := shutil.disk_usage(folder).free):
            raise OSError(
                errno.ENOSPC,
                f"the output needs at least {number(least_bytes)} bytes, and the disk has {number(free)}",
            )
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)
            yield file
        os.replace(temporary, target)
    except OSError as error:
        if error.errno is None or error.filename not in (None, temporary, folder):
            raise
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)
