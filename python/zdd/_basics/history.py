"""The calls that led to a result, for whoever it is handed to."""

import os
from collections.abc import Callable, Sized
from functools import wraps
from numbers import Number
from typing import Any

# They change no answer.
UNSAID = frozenset(["threads", "timeout", "max_memory", "progress", "client"])


def _text(value: Any) -> str:
    """No item is named, since an export names only those of the result."""
    if isinstance(value, str):
        return repr(str(value))
    if hasattr(value, "_history"):
        return ".".join(value._history) or f"<{type(value).__name__}>"
    if isinstance(value, Number) or getattr(value, "shape", None) == ():
        return str(value)
    return f"<{len(value):,} given>" if isinstance(value, Sized) else "..."


def step(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> str:
    parts = list(map(_text, arguments))
    for key, value in options.items():
        if value is not None and key not in UNSAID and not (type(value) is list and not value):
            parts.append(f"{key}={_text(value)}")
    return f"{name}({', '.join(parts)})"


def file_step(name: str, source: Any, options: dict[str, Any]) -> str:
    """Without folders, which say more of the user than of the data."""
    files = source if isinstance(source, list | tuple) else [source]
    paths = [
        file if isinstance(file, str | os.PathLike) else getattr(file, "name", "") for file in files
    ]
    names = ", ".join(os.path.basename(os.path.normpath(str(path or "..."))) for path in paths[:3])
    return step(name, (names + f" and {len(files) - 3:,} more" * (len(files) > 3),), options)


def recorded[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """For a call whose first argument is what its result comes from."""

    @wraps(function)
    def recording(*arguments: P.args, **options: P.kwargs) -> T:
        result: Any = function(*arguments, **options)
        said: dict[str, Any] = options
        source = arguments[0] if arguments else said.pop("data" if "data" in said else "cases")
        result._history = (
            *getattr(source, "_history", ()),
            step(function.__name__, arguments[1:], said),
        )
        return result  # type: ignore[no-any-return]

    return recording
