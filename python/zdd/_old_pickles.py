"""Opens the pickles of version 0.1.0, which name private places that are gone."""

import sys
from types import ModuleType
from typing import Any

from zdd import _core
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits
from zdd._basics.per_row import RowFacts, RowIds
from zdd._nouns.add import Add
from zdd._nouns.contrasts import ONE_SIDED, Contrasts
from zdd._nouns.dataset import Dataset
from zdd._nouns.description import Description, Threshold
from zdd._nouns.patterns import Arrays, Patterns
from zdd._verbs import add
from zdd._verbs.classes import contrast
from zdd._verbs.generate import generate
from zdd._verbs.load import KINDS, load
from zdd._verbs.mine import mine
from zdd._verbs.read import read, read_matrix


def _from_bytes(content: bytes, labels: Labels, row_ids: Any) -> Any:
    native = _core.from_bytes(content, "the pickle", current_limits())[0]
    return KINDS[type(native).__name__]._wrap(native, labels, RowFacts(RowIds(row_ids)))


def _with_controls(sets: Patterns, controls: Dataset) -> Contrasts:
    return Contrasts(_core.Contrasts(sets._native, controls._native, ONE_SIDED), sets.data)


def _replay(source: Any, method: str, arguments: dict[str, Any]) -> Any:
    """Rules were pickled as the call that made them. An item that the data lacks is replaced by None,
    so that no near one can refuse the call."""
    known = source._labels.code_of
    for key in ("antecedent", "consequent", "include", "exclude"):
        if arguments.get(key):
            arguments[key] = [item if item in known else None for item in arguments[key]]
    return getattr(source, method)(**arguments)


PLACES: dict[str, dict[str, Any]] = {
    "zdd._add": {
        "_reload": Add._restored,
        **{name: getattr(add, name) for name in ("growth", "load_add", "sparseness")},
    },
    "zdd._contrast": {"_with_controls": _with_controls, "contrast": contrast},
    "zdd._describe": {"Description": Description, "Threshold": Threshold},
    "zdd._export.frames": {"Arrays": Arrays},
    "zdd._labels": {"Labels": Labels},
    "zdd._rules": {"_replay": _replay},
    "zdd._saved": {"_unpickle": _from_bytes, "load": load},
    "zdd._generate": {"generate": generate},
    "zdd._matrix": {"read_matrix": read_matrix},
    "zdd._mine": {"mine": mine},
    "zdd._read": {"read": read},
    "zdd._export": {},
}


def register() -> None:
    for place, names in PLACES.items():
        vars(sys.modules.setdefault(place, ModuleType(place))).update(names)
