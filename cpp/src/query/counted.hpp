#pragma once

#include "diagram/forest.hpp"
#include "query/row_stack.hpp"

namespace zdd::detail {

/// The sets of `f` whose count is at least `least`. `rows` must follow the paths of `f`.
NodeId with_count_at_least(Forest& forest, NodeId f, RowStack& rows, Count least);

}  // namespace zdd::detail
