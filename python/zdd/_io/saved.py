"""Saved files. The engine has the format; labels and row ids go into it as JSON."""

import numbers
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any
lazy import decimal
lazy import fractions
lazy import json

from zdd import _core
from zdd._basics.columns import as_list
from zdd._basics.errors import InputError
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits
from zdd._basics.per_row import RowFacts, RowIds
from zdd._io.files import Destination, writing

TAGS: dict[str, Callable[[Any], Hashable]] = {
    "bytes": bytes.fromhex,
    "decimal": lambda text: decimal.Decimal(text),
    "fraction": lambda pair: fractions.Fraction(*map(int, pair)),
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
    if isinstance(label, decimal.Decimal):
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
    plain = [v if type(v) in (int, str) else _to_json(v, noun) for v in values]
    return str(json.dumps(plain, separators=(",", ":")))


def _decoded(text: bytes) -> list[Any]:
    values = json.loads(text)
    if not isinstance(values, list):
        raise TypeError("not a list")
    return values if set(map(type, values)) <= {int, str} else list(map(_from_json, values))


def save(native: Any, labels: Labels, facts: RowFacts, path: Destination) -> None:
    ids = None if facts.ids.ids is None else as_list(facts.ids.ids)
    parts = (
        (labels.items, "item"),
        (ids, "row id"),
        (facts.classes, "class"),
        (facts.fitted or None, "row"),
    )
    texts = ["" if values is None else _encoded(values, noun) for values, noun in parts]
    content = _core.to_bytes(native, current_limits(), *texts)
    with writing(path, len(content)) as file:
        file.write(content)


def parse(content: bytes, name: str) -> tuple[Any, Labels, RowFacts]:
    """The engine's object, its labels, and what is known of its rows."""
    native, n_codes, label_text, *texts, fitted_text = _core.from_bytes(
        content, name, current_limits()
    )
    try:
        labels, is_data = Labels(_decoded(label_text)), isinstance(native, _core.Dataset)
        ids, classes = (_decoded(text) if text and is_data else None for text in texts)
        fitted = tuple(map(operator.index, _decoded(fitted_text or b"[]")))
        if len(labels.code_of) < max(n_codes, len(labels)) or any(
            values is not None and len(values) != native.n_rows for values in (ids, classes)
        ):
            raise ValueError("too few")
    except ValueError, TypeError, KeyError, ArithmeticError, RecursionError:
        raise InputError(f"{name} is damaged: its labels cannot be read") from None
    return (
        native,
        labels,
        RowFacts(RowIds(ids), None if classes is None else tuple(classes), fitted),
    )
