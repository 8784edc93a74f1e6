#include "diagram/filter.hpp"

#include <algorithm>

namespace zdd::detail {

NodeId at_least_length(Forest& forest, NodeId f, std::uint32_t length) {
  if (length == 0) return f;
  if (f <= kUnit) return kEmpty;
  // Every run drops the empty set, which takes only the top chain and no table of lengths.
  if (length > 1 && forest.lengths(f).shortest >= length) return f;
  if (length > 1 && forest.lengths(f).longest < length) return kEmpty;
  return forest.cached(Operation::at_least_length, f, length, [&] {
    const Node n = forest[f];
    return forest.make(n.level, at_least_length(forest, n.hi, length - 1),
                       at_least_length(forest, n.lo, length));
  });
}

NodeId at_most_length(Forest& forest, NodeId f, std::uint32_t length) {
  if (f <= kUnit || forest.lengths(f).longest <= length) return f;
  if (forest.lengths(f).shortest > length) return kEmpty;
  if (length == 0) return kUnit;
  return forest.cached(Operation::at_most_length, f, length, [&] {
    const Node n = forest[f];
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

struct NearlyWithin {
  Forest& forest;
  std::vector<bool> allowed;
  Cache<1> cache;
  Ticker ticker;

  NodeId operator()(NodeId f, std::uint32_t others) {
    if (f <= kUnit) return f;
    const Cache<1>::Key key = {{others}, f};
    if (const auto known = cache.find(key)) return *known;
    ticker.tick(8);
    const Node n = forest[f];
    const NodeId hi = allowed[n.level] ? (*this)(n.hi, others)
                      : others > 0     ? (*this)(n.hi, others - 1)
                                       : kEmpty;
    return cache.remember(key, forest.make(n.level, hi, (*this)(n.lo, others)));
  }
};

}  // namespace

NodeId nearly_within(Forest& forest, NodeId f, std::vector<bool> allowed, std::uint32_t others) {
  return NearlyWithin{
      forest, std::move(allowed), {forest.budget(), 4 * forest.size()}, Ticker(forest.budget())}(
      f, others);
}

std::vector<bool> allowed_items(const Constraints& constraints, std::size_t n_items) {
  std::vector<bool> allowed(n_items, !constraints.within);
  const auto mark = [&](const std::vector<Item>& items, bool is_allowed) {
    for (const Item item : items)
      if (item < n_items) allowed[item] = is_allowed;
  };
  if (constraints.within) mark(*constraints.within, true);
  mark(constraints.exclude, false);
  return allowed;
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
    const std::vector<bool> by_item = allowed_items(constraints, order.n_codes());
    std::vector<bool> allowed(order.height() + 1);
    for (Level level = 1; level <= order.height(); ++level)
      allowed[level] = by_item[order.item(level)];
    f = nearly_within(forest, f, allowed, 0);
  }
  const auto capped = [&](std::size_t length) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(length, order.height() + 1));
  };
  if (constraints.max_length) f = at_most_length(forest, f, capped(*constraints.max_length));
  return at_least_length(forest, f, capped(constraints.min_length));
}

}  // namespace zdd::detail
