#include "diagram/item_weights.hpp"

namespace zdd::detail {
namespace {

struct Range {
  Count lightest, heaviest;
};

/// For each node up to `root`.
Buffer<Range> weight_ranges(const auto& nodes, NodeId root, const Order& order,
                            std::span<const Count> weights, Budget& budget) {
  Buffer<Range> ranges(budget, std::max(root, kUnit) + std::size_t{1});
  ranges[kEmpty] = {UINT64_MAX, 0}, ranges[kUnit] = {0, 0};
  Ticker ticker(budget);
  for (NodeId id = kUnit + 1; id <= root; ++id, ticker.tick()) {
    const Node n = nodes[id];
    const Count own = weights[order.item(n.level)];
    ranges[id] = {std::min(ranges[n.hi].lightest + own, ranges[n.lo].lightest),
                  std::max(ranges[n.hi].heaviest + own, ranges[n.lo].heaviest)};
  }
  return ranges;
}

/// For each of the lowest levels, the weights that sets up to it can have, ascending.
std::vector<std::vector<Count>> possible_weights(const Order& order,
                                                 std::span<const Count> weights) {
  constexpr std::size_t kMostInAll = kStress ? 16 : 1 << 18;
  std::vector<std::vector<Count>> sums = {{0}};
  for (std::size_t in_all = 0; sums.size() <= order.height() && in_all < kMostInAll;) {
    std::vector<Count> with = sums.back(), both;
    for (Count& sum : with) sum += weights[order.item(static_cast<Level>(sums.size()))];
    std::ranges::set_union(sums.back(), with, std::back_inserter(both));
    in_all += both.size(), sums.push_back(std::move(both));
  }
  return sums;
}

}  // namespace

NodeId weighing_at_least(Forest& forest, NodeId f, std::span<const Count> weights, Count least) {
  const Order& order = *forest.order();
  const Buffer<Range> ranges = weight_ranges(forest, f, order, weights, forest.budget());
  const auto possible = possible_weights(order, weights);
  Cache<1> cache(forest.budget(), 0);
  const auto keep = [&](auto& self, NodeId g, Count lacking) -> NodeId {
    if (ranges[g].lightest >= lacking) return g;
    if (ranges[g].heaviest < lacking) return kEmpty;
    const Node n = forest[g];
    // Large weights seldom leave the same amount twice, but the next possible one does as well.
    if (n.level < possible.size()) lacking = *std::ranges::lower_bound(possible[n.level], lacking);
    const Cache<1>::Key key = {{lacking}, g};
    if (const auto known = cache.find(key)) return *known;
    forest.tick(), cache.allow(2 * forest.size());
    const NodeId lo = self(self, n.lo, lacking);
    const NodeId hi = self(self, n.hi, lacking - std::min(lacking, weights[order.item(n.level)]));
    return cache.remember(key, forest.make(n.level, hi, lo));
  };
  return keep(keep, f, least);
}

Count lightest_weight(const Diagram& diagram, std::span<const Count> weights, Budget& budget) {
  return weight_ranges(diagram, diagram.root, *diagram.order, weights, budget)[diagram.root]
      .lightest;
}

}  // namespace zdd::detail
