"""Saved files. The engine has the format; labels and row ids go into it as JSON."""

import json
import numbers
import os
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

from zdd import _core
from zdd._dataset import Dataset
from zdd._errors import InputError
from zdd._family import Family
from zdd._files import Destination, writing
from zdd._labels import Labels
from zdd._limits import Call, current_limits
from zdd._patterns import Patterns
from zdd._weighted import WeightedFamily

TAGS: dict[str, Callable[[Any], Hashable]] = {
    "bytes": bytes.fromhex,
    "decimal": Decimal,
    "fraction": lambda pair: Fraction(*map(int, pair)),
}


def _to_json(label: Any, noun: str) -> Any:
    if hasattr(label, "dtype") and label.dtype.kind in "biuf":
        label = label.item()
    if isinstance(label, str | int | float) or label is None:
        return label
    if isinstance(label, tuple):
        return [_to_json(part, noun) for part in label]
    if isinstance(label, bytes):
        return {"bytes": label.hex()}
    if isinstance(label, Decimal):
        return {"decimal": str(label)}
    if isinstance(label, numbers.Rational) and not hasattr(label, "dtype"):
        return {"fraction": [int(label.numerator), int(label.denominator)]}
    raise TypeError(
        f"the {noun} {label!r:.60} is a {type(label).__name__}; "
        "only numbers, strings, bytes and tuples of these can be saved"
    )


def _from_json(value: Any) -> Hashable:
    if isinstance(value, list):
        return tuple(map(_from_json, value))
    if isinstance(value, dict):
        [(tag, content)] = value.items()
        value = TAGS[tag](content)
    hash(value)
    return value  # type: ignore[no-any-return]


def _encoded(values: Iterable[Any], noun: str) -> str:
    return json.dumps(
        [v if type(v) in (int, str) else _to_json(v, noun) for v in values], separators=(",", ":")
    )


def _decoded(text: bytes) -> list[Hashable]:
    values = json.loads(text)
    if not isinstance(values, list):
        raise TypeError("not a list")
    return values if set(map(type, values)) <= {int, str} else list(map(_from_json, values))


def _wrapped(native: Any, labels: Labels, row_ids: Any) -> Any:
    if isinstance(native, _core.Dataset):
        return Dataset._wrap(native, labels, row_ids)
    if isinstance(native, _core.Patterns):
        return Patterns(native, Dataset._wrap(native.data, labels, row_ids))
    return (Family if isinstance(native, _core.Family) else WeightedFamily)._wrap(native, labels)


def _trimmed(thing: Any) -> Any:
    """A family shares its labels with the data that it came from. Only its own may leave with it."""
    if not isinstance(thing, Family | WeightedFamily):
        return thing
    diagram: Any = thing._native.trimmed()
    used = sorted(diagram.order())
    codes = [0] * len(thing._labels)
    for new, old in enumerate(used):
        codes[old] = new
    return thing._wrap(diagram.renamed(codes), Labels(thing._labels.decode(used)))


def save(thing: Any, path: Destination) -> None:
    thing = _trimmed(thing)
    ids = thing.rows(()) if isinstance(thing, Dataset) and thing._row_ids is not None else None
    row_ids = "" if ids is None else _encoded(ids, "row id")
    content = _core.to_bytes(
        thing._native, _encoded(thing._labels.items, "item"), row_ids, current_limits()
    )
    with writing(path, len(content)) as file:
        file.write(content)


def from_bytes(content: bytes, name: str) -> Any:
    native, n_codes, label_text, id_text = _core.from_bytes(content, name, current_limits())
    try:
        labels = Labels(_decoded(label_text))
        row_ids = _decoded(id_text) if id_text and isinstance(native, _core.Dataset) else None
        if len(labels.code_of) < max(n_codes, len(labels)) or (
            row_ids and len(row_ids) != native.n_rows
        ):
            raise ValueError("too few")
    except (ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
        raise InputError(f"{name} is damaged: its labels cannot be read") from None
    return _wrapped(native, labels, row_ids)


def load(path: str | os.PathLike[str] | IO[bytes]) -> Any:
    """Read a `Patterns`, `Dataset`, `Family` or `WeightedFamily` that was saved. No code is run."""
    from zdd._readers.source import name_of, read_bytes

    with Call():
        return from_bytes(read_bytes(path), name_of(path))


def _unpickle(content: bytes, labels: Labels, row_ids: Any) -> Any:
    return _wrapped(_core.from_bytes(content, "the pickle", current_limits())[0], labels, row_ids)


def reduce(thing: Any) -> tuple[Any, ...]:
    """Pickles take any labels, so those go beside the engine's bytes."""
    thing = _trimmed(thing)
    row_ids = getattr(thing.data if isinstance(thing, Patterns) else thing, "_row_ids", None)
    return (
        _unpickle,
        (
            _core.to_bytes(thing._native, "", "", current_limits()),
            thing._labels,
            row_ids,
        ),
        ({"_came_without_ids": True} if getattr(thing, "_came_without_ids", False) else None),
    )
