#pragma once

#include <optional>

#include "zdd/contrasts.hpp"
#include "zdd/dataset.hpp"
#include "zdd/patterns.hpp"

namespace zdd {

enum class Method {
  automatic,    ///< the tuned search on arrays
  zbdd,         ///< Loekito and Bailey's miners on plain diagrams, counting with bitmaps
  zbdd_pruned,  ///< the same with tails and their prunings
  wzdd,         ///< their miners on weighted diagrams, cached by conditional database
  wzdd_pruned,
  rowwise,  ///< their search over sets of rows; closed sets only
};

struct MineOptions {
  Target target = Target::frequent;
  /// Inclusive. `Dataset::count_for_support` turns a share of the rows into one.
  Count min_count = 1;
  /// The answer is the unconstrained one, filtered by these. The default method finds it sooner.
  Constraints constraints = {.min_length = 1};
  Method method = Method::automatic;
  ItemOrder order = {};
  /// Gives `top(k)` of that answer, without finding the rest of it.
  std::optional<std::uint64_t> top_k = {};
};

/// Finds all sets of the target. The result, and its order, are the same for any thread count.
Patterns mine(const Dataset& data, const MineOptions& options, const Limits& limits = {});

}  // namespace zdd
