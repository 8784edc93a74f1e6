#pragma once

#include "diagram/filter.hpp"
#include "search/search.hpp"

namespace zdd::detail {

/// The sets of a target that meet `constraints`: for a filter that keeps so few of such members
/// that finding them is less work than following the rest.
inline NodeId search_again(const Dataset& data, Target target, Count min_count,
                           const Constraints& constraints, Forest& forest) {
  if (min_count > data.total_weight()) return kEmpty;
  Stats unused;
  const Query query(data, target, min_count, constraints);
  return constrain(forest, ZDD_DISPATCH(search)(query, OnThreads(), forest, unused), constraints);
}

}  // namespace zdd::detail
