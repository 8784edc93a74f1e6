#pragma once

#include <memory>

#include "runtime/budget.hpp"
#include "zdd/patterns.hpp"

namespace zdd::detail {

struct RowForm;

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
  /// If set, `family` has the members' sets of rows.
  std::shared_ptr<RowForm> row_form = nullptr;

  /// Some of the members, in the diagram's order.
  Result part(Family sets) const;
  /// Some of the members, in this order.
  Result part(Batch listed, Budget& budget) const;
};

Batch list_all(const Patterns& patterns, Budget& budget);

inline Patterns share(Result result) {
  return Patterns(std::make_shared<const Result>(std::move(result)));
}

}  // namespace zdd::detail
