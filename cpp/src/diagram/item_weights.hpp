// Families whose items have weights, and in which a set weighs the sum of its items'. The weights
// are by item, and all of them together stay below 2^63.
#pragma once

#include "diagram/forest.hpp"

namespace zdd::detail {

/// The sets of `f` that weigh `least` or more.
NodeId weighing_at_least(Forest& forest, NodeId f, std::span<const Count> weights, Count least);

/// Of the lightest set, or more than any weight if there is none.
Count lightest_weight(const Diagram& diagram, std::span<const Count> weights, Budget& budget);

}  // namespace zdd::detail
