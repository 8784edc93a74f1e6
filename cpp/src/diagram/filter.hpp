// The sets of a family that meet a condition.
#pragma once

#include "diagram/forest.hpp"
#include "zdd/family.hpp"

namespace zdd::detail {

NodeId at_least_length(Forest& forest, NodeId f, std::uint32_t length);
NodeId at_most_length(Forest& forest, NodeId f, std::uint32_t length);

/// The family whose one set has the items at `levels`, in any order.
NodeId single_set(Forest& forest, std::vector<Level> levels);

/// The sets of `f` that hold the one set of the family `set`.
NodeId supersets_of(Forest& forest, NodeId f, NodeId set);

/// The sets of `f` with at most `others` items whose levels are not `allowed`.
NodeId nearly_within(Forest& forest, NodeId f, std::vector<bool> allowed, std::uint32_t others);

/// By item, whether `within` and `exclude` let a set have it.
std::vector<bool> allowed_items(const Constraints& constraints, std::size_t n_items);

NodeId constrain(Forest& forest, NodeId f, const Constraints& constraints);

}  // namespace zdd::detail
