// The sets of a family that meet a condition.
#pragma once

#include "diagram/forest.hpp"
#include "zdd/family.hpp"

namespace zdd::detail {

NodeId constrain(Forest& forest, NodeId f, const Constraints& constraints);
/// The same for a frozen family in the forest's order. Only what is kept is copied.
NodeId constrain(Forest& forest, const Diagram& f, const Constraints& constraints);

/// The sets of `f` that hold the one set of the family `set`.
NodeId supersets_of(Forest& forest, NodeId f, NodeId set);

/// The sets of `f`, which has the forest's order, with at most `others` items whose levels are not
/// `allowed`.
NodeId nearly_within(Forest& forest, const Diagram& f, std::vector<bool> allowed,
                     std::uint32_t others);

/// By item, whether `within` and `exclude` let a set have it.
std::vector<bool> allowed_items(const Constraints& constraints, std::size_t n_items);

/// Whether every set meets them, the empty one aside.
inline bool keeps_all(const Constraints& c) {
  return c.min_length <= 1 && !c.max_length && c.include.empty() && c.exclude.empty() && !c.within;
}

}  // namespace zdd::detail
