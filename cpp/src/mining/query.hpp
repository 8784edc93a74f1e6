// What every miner is given. Each returns its answer in the forest, the empty set included.
#pragma once

#include "diagram/forest.hpp"
#include "zdd/patterns.hpp"

namespace zdd::detail {

struct Query {
  const Dataset& data;
  Target target;
  Count min_count;  // from 1 to the total weight
};

/// Adds the work done in a forest. A miner does so for any forest of its own.
inline void account_for(const Forest& forest, Stats& stats) {
  stats.total_nodes += forest.inner_nodes();
  stats.cache_hits += forest.cache_hits();
}

}  // namespace zdd::detail
