#pragma once

#include "zdd/dataset.hpp"
#include "zdd/patterns.hpp"

namespace zdd {

struct MineOptions {
  Target target = Target::frequent;
  /// Inclusive. `Dataset::count_for_support` turns a share of the rows into one.
  Count min_count = 1;
  /// The answer is the unconstrained one, filtered by these.
  Constraints constraints = {.min_length = 1};
};

/// Finds all sets of the target. The result, and its order, are the same for any thread count.
Patterns mine(const Dataset& data, const MineOptions& options, const Limits& limits = {});

}  // namespace zdd
