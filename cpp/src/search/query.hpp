// What every miner is given. Each returns its answer in the forest, the empty set included.
#pragma once

#include <vector>

#include "schedule/schedule.hpp"
#include "search/count_goal.hpp"

namespace zdd::detail {

struct Query {
  Query(const Dataset& data, Target target, Count min_count, const Constraints& constraints);

  /// The frequent items that a set may have, or may not, from the lowest level of `order` up.
  std::vector<Item> open_items(const Order& order) const { return frequent_items(order, true); }
  std::vector<Item> barred_items(const Order& order) const { return frequent_items(order, false); }

  Dataset data;
  Target target;
  Count min_count;  // from 1 to the total weight

  // A miner may use the rest to skip work. Its answer is filtered afterwards in any case.
  std::size_t min_length, max_length;
  std::size_t enough_length = SIZE_MAX;  // supersets of a set this long are not wanted
  std::vector<bool> is_allowed;          // by item

  /// For closed sets. The answer is then just what the goals take, with no set above `max_length`,
  /// and the items that are not allowed count for nothing.
  using MakeGoal = std::function<std::unique_ptr<CountGoal>()>;
  MakeGoal make_goal = nullptr;

 private:
  std::vector<Item> frequent_items(const Order& order, bool allowed) const;
};

}  // namespace zdd::detail
