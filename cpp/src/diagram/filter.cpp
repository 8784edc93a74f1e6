#include "diagram/filter.hpp"

#include <algorithm>

namespace zdd::detail {

NodeId at_least_length(Forest& forest, NodeId f, std::uint32_t length) {
  const Node n = forest[f];
  if (length == 0) return f;
  if (n.level < length) return kEmpty;
  return forest.cached(Operation::at_least_length, f, length, [&] {
    return forest.make(n.level, at_least_length(forest, n.hi, length - 1),
                       at_least_length(forest, n.lo, length));
  });
}

NodeId at_most_length(Forest& forest, NodeId f, std::uint32_t length) {
  const Node n = forest[f];
  if (n.level <= length) return f;
  if (length == 0) return skip_above(forest, f, 0);
  return forest.cached(Operation::at_most_length, f, length, [&] {
    return forest.make(n.level, at_most_length(forest, n.hi, length - 1),
                       at_most_length(forest, n.lo, length));
  });
}

NodeId single_set(Forest& forest, std::vector<Level> levels) {
  std::ranges::sort(levels);
  NodeId set = kUnit;
  for (const Level level : levels)
    if (level > forest[set].level) set = forest.make(level, set, kEmpty);
  return set;
}

NodeId supersets_of(Forest& forest, NodeId f, NodeId set) {
  if (set == kUnit) return f;
  const Node n = forest[f], wanted = forest[set];
  if (n.level < wanted.level) return kEmpty;
  return forest.cached(Operation::supersets, f, set, [&] {
    if (n.level == wanted.level)
      return forest.make(n.level, supersets_of(forest, n.hi, wanted.hi), kEmpty);
    return forest.make(n.level, supersets_of(forest, n.hi, set), supersets_of(forest, n.lo, set));
  });
}

namespace {

/// `allowed` says by level what `set` holds, so that no call has to search it.
NodeId subsets_of(Forest& forest, NodeId f, NodeId set, const std::vector<bool>& allowed) {
  if (f <= kUnit) return f;
  return forest.cached(Operation::subsets, f, set, [&] {
    const Node n = forest[f];
    const NodeId hi = allowed[n.level] ? subsets_of(forest, n.hi, set, allowed) : kEmpty;
    return forest.make(n.level, hi, subsets_of(forest, n.lo, set, allowed));
  });
}

}  // namespace

NodeId subsets_of(Forest& forest, NodeId f, NodeId set) {
  std::vector<bool> allowed(forest.order()->height() + 1);
  for (NodeId rest = set; rest > kUnit; rest = forest[rest].hi) allowed[forest[rest].level] = true;
  return subsets_of(forest, f, set, allowed);
}

NodeId constrain(Forest& forest, NodeId f, const Constraints& constraints) {
  const Order& order = *forest.order();
  if (!constraints.include.empty()) {
    std::vector<Level> levels;
    for (const Item item : constraints.include) levels.push_back(order.level(item));
    if (std::ranges::min(levels) == 0) return kEmpty;
    f = supersets_of(forest, f, single_set(forest, levels));
  }
  if (constraints.within || !constraints.exclude.empty()) {
    std::vector<Level> allowed(order.height() + 1);  // its own level where an item is, else 0
    for (const Item item : constraints.within ? *constraints.within : order.from_root())
      allowed[order.level(item)] = order.level(item);
    for (const Item item : constraints.exclude) allowed[order.level(item)] = 0;
    f = subsets_of(forest, f, single_set(forest, allowed));
  }
  const auto capped = [&](std::size_t length) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(length, order.height() + 1));
  };
  if (constraints.max_length) f = at_most_length(forest, f, capped(*constraints.max_length));
  return at_least_length(forest, f, capped(constraints.min_length));
}

}  // namespace zdd::detail
