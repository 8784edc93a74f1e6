#pragma once

#include <memory>

#include "runtime/budget.hpp"
#include "zdd/patterns.hpp"

namespace zdd::detail {

/// What a Patterns holds.
struct Result {
  Family family;
  Dataset data;
  Count min_count;
  /// No member's count is below this. The cursor drops items that do not reach it.
  Count least_count;
  Stats stats = {};
  /// The sets in the order that they are listed in, where that is not the diagram's.
  std::shared_ptr<const Batch> listing = nullptr;
  /// Whether the members are all sets that reach `least_count`, the empty one aside.
  bool is_all_frequent = false;

  /// Some of the members, in the diagram's order.
  Result part(Family sets) const { return {std::move(sets), data, min_count, least_count, stats}; }
  /// Some of the members, in this order.
  Result part(Batch listed, Budget& budget) const;
};

inline Patterns share(Result result) {
  return Patterns(std::make_shared<const Result>(std::move(result)));
}

}  // namespace zdd::detail
