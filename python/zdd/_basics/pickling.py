"""What holds the engine's objects pickles as `zdd._unpickle`, a kind and plain state. So code may move."""

from typing import Any, ClassVar

KINDS: dict[str, type[Picklable]] = {}


def _unpickle(kind: str, state: dict[str, Any]) -> Any:
    return KINDS[kind]._restored(**state)


_unpickle.__module__ = "zdd"


class Picklable:
    _kind: ClassVar[str]
    _restored: Any
    """A class method that takes the state as keywords, those of every earlier release too."""

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("zdd."):
            cls._kind = cls.__name__
            KINDS[cls._kind] = cls

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._kind, self._state())
