"""Checks of arguments. Every message names the argument."""

import operator
from collections.abc import Mapping
from typing import Any

# No count, length or byte total can be larger, so a larger argument means the same as this.
LARGEST = 2**63


def exact_integer(name: str, value: Any, least: int = 0) -> int:
    """`value` as an int. A float is accepted if it is whole, as in `max_memory=2e9`."""
    if type(value) is int and value >= least:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        kind = ValueError if isinstance(value, float) else TypeError
        raise kind(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return number


def integer(name: str, value: Any, least: int = 0) -> int:
    """The same, capped to what the engine takes."""
    return min(exact_integer(name, value, least), LARGEST)


def optional_integer(name: str, value: Any) -> int | None:
    return None if value is None else integer(name, value)


def real(name: str, value: Any) -> float:
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def overlap(max_overlap: float | None) -> float:
    """No Jaccard index is above 1, so that skips nothing."""
    return 1 if max_overlap is None else real("max_overlap", max_overlap)


def choice[T](name: str, value: object, options: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return options[value]
