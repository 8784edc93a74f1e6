"""What the engine is asked to mine."""

from typing import NamedTuple

from zdd import _core
from zdd._basics.labels import Constraints, ItemOrder

TARGETS, METHODS = _core.Target.__members__, _core.Method.__members__


class MineOptions(NamedTuple):
    """The fields of the C++ struct, in item codes."""

    target: _core.Target
    min_count: int
    constraints: Constraints = (1, None, [], [], None)
    method: _core.Method = METHODS["auto"]
    order: ItemOrder = (_core.OrderRule.rarest_first, [])
    top_k: int | None = None
