// What every miner is given. Each returns its answer in the forest, the empty set included.
#pragma once

#include <vector>

#include "diagram/forest.hpp"
#include "zdd/patterns.hpp"

namespace zdd::detail {

struct Query {
  Query(const Dataset& data, Target target, Count min_count, const Constraints& constraints);

  /// The frequent items that a set may have, or may not, from the lowest level of `order` up.
  std::vector<Item> open_items(const Order& order) const { return frequent_items(order, true); }
  std::vector<Item> barred_items(const Order& order) const { return frequent_items(order, false); }

  const Dataset& data;
  Target target;
  Count min_count;  // from 1 to the total weight

  // A miner may use the rest to skip work. Its answer is filtered afterwards in any case.
  std::size_t min_length, max_length;
  std::size_t enough_length = SIZE_MAX;  // supersets of a set this long are not wanted
  std::vector<bool> is_allowed;          // by item

 private:
  std::vector<Item> frequent_items(const Order& order, bool allowed) const;
};

/// Adds the work done in a forest. A miner does so for any forest of its own.
inline void account_for(const Forest& forest, Stats& stats) {
  stats.total_nodes += forest.inner_nodes();
  stats.cache_hits += forest.cache_hits();
}

/// Adds the work of another thread.
inline void account_for(const Stats& effort, Stats& stats) {
  stats.total_nodes += effort.total_nodes;
  stats.cache_hits += effort.cache_hits;
  stats.longest_task_seconds = std::max(stats.longest_task_seconds, effort.longest_task_seconds);
}

}  // namespace zdd::detail
