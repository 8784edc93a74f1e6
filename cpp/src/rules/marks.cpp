#include "rules/marks.hpp"

#include "diagram/algebra.hpp"
#include "diagram/filter.hpp"
#include "runtime/growing.hpp"

namespace zdd::detail {
namespace {

/// Rebuilds a frozen diagram from its sinks up, with `make(node, new hi, new lo)`.
template <class Make>
NodeId mapped(Forest& forest, const Diagram& f, Make make) {
  Buffer<NodeId> image(forest.budget(), f.size());
  for (NodeId id = 0; id < f.size(); ++id, forest.tick())
    image[id] = id <= kUnit ? id : make(f[id], image[f[id].hi], image[f[id].lo]);
  return image[f.root];
}

/// A recurrence on the nodes below `f` that gives no sets for a sink: `step(node, of hi, of lo)`.
template <class Step>
NodeId folded(Forest& forest, NodeId f, Step step) {
  constexpr NodeId kUnknown = UINT32_MAX;
  Buffer<NodeId> known(forest.budget(), f + 1, kUnknown);
  const auto fold = [&](auto& self, NodeId g) -> NodeId {
    if (g <= kUnit) return kEmpty;
    if (known[g] != kUnknown) return known[g];
    forest.tick();
    const Node node = forest[g];
    const NodeId lo = self(self, node.lo);
    return known[g] = step(node, self(self, node.hi), lo);
  };
  return fold(fold, f);
}

}  // namespace

SharedOrder rule_order(const Order& items) {
  if (items.n_codes() > INT32_MAX) throw InputError("rules cannot have more than 2^31 items");
  std::vector<Item> codes;
  for (const Item item : items.from_root())
    codes.insert(codes.end(), {code_of(item, true), code_of(item, false)});
  return std::make_shared<const Order>(std::move(codes));
}

std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items) {
  return allowed_items({.within = items}, n_items);
}

NodeId unmarked(Forest& rules, const Diagram& sets) {
  return mapped(rules, sets,
                [&](Node n, NodeId hi, NodeId lo) { return rules.make(2 * n.level - 1, hi, lo); });
}

NodeId with_one_more_mark(Forest& rules, NodeId f, const std::vector<bool>& fit) {
  return folded(rules, f, [&](Node n, NodeId hi, NodeId lo) {
    // Below a marked node, `lo` may now start at its level.
    if (is_marked(n.level)) return unite(rules, rules.make(n.level, hi, kEmpty), lo);
    const NodeId further_down = rules.make(n.level, hi, lo);
    return fit[rules.order()->item(n.level) / 2] ? rules.make(n.level + 1, n.hi, further_down)
                                                 : further_down;
  });
}

NodeId unite_with_mark(Forest& rules, NodeId all, NodeId f, Level level) {
  Cache<1> cache(rules.budget(), 1 << 14);
  const auto unite = [&](auto& self, NodeId g, NodeId h) -> NodeId {
    if (h == kEmpty) return g;
    const Level top = std::max(rules[g].level, rules[h].level);
    if (top < level) return rules.make(level, h, g);
    const Cache<1>::Key key = {{g}, h};
    if (const auto known = cache.find(key)) return *known;
    rules.tick();
    const Node a = rules.split(g, top), b = rules.split(h, top);
    const NodeId lo = self(self, a.lo, b.lo);
    return cache.remember(key, rules.make(top, self(self, a.hi, b.hi), lo));
  };
  return unite(unite, all, f);
}

NodeId not_all_marked(Forest& rules, NodeId f) {
  if (f <= kUnit) return kEmpty;
  return rules.cached(Operation::not_all_marked, f, 0, [&] {
    const Node n = rules[f];
    return rules.make(n.level, is_marked(n.level) ? not_all_marked(rules, n.hi) : n.hi,
                      not_all_marked(rules, n.lo));
  });
}

NodeId all_sides(Forest& sets, const Diagram& rules) {
  const auto side = [&](bool has_unmarked, bool has_marked) {
    return mapped(sets, rules, [&](Node n, NodeId hi, NodeId lo) {
      const bool is_kept = is_marked(n.level) ? has_marked : has_unmarked;
      return unite(sets, is_kept ? sets.make(plain_level(n.level), hi, kEmpty) : hi, lo);
    });
  };
  return unite(sets, unite(sets, side(true, false), side(false, true)), side(true, true));
}

NodeId near_sides(Forest& sets, NodeId members) {
  // The sets without their highest item. They are united in pairs: one by one, a long chain would
  // be rebuilt for each.
  std::vector<NodeId> tails;
  const auto beheaded = [&](NodeId f) {
    for (tails.clear(); f > kUnit; f = sets[f].lo, sets.tick()) tails.push_back(sets[f].hi);
    for (std::size_t step = 1; step < tails.size(); step *= 2)
      for (std::size_t i = 0; i + step < tails.size(); i += 2 * step)
        tails[i] = unite(sets, tails[i], tails[i + step]);
    return tails.empty() ? kEmpty : tails[0];
  };
  std::vector<bool> occurs(sets.order()->height() + 1);
  const NodeId less_a_lower_one = folded(sets, members, [&](Node n, NodeId hi, NodeId lo) {
    occurs[n.level] = true;
    return sets.make(
        n.level,
        sets.cached(Operation::less_one, n.hi, 0, [&] { return unite(sets, hi, beheaded(n.hi)); }),
        lo);
  });
  const NodeId less_one = unite(sets, less_a_lower_one, beheaded(members));
  NodeId singles = kEmpty;
  for (Level level = 1; level < occurs.size(); ++level)
    if (occurs[level]) singles = sets.make(level, kUnit, singles);
  return unite(sets, unite(sets, members, less_one), singles);
}

Family paths_of(const RuleBatch& rules, const SharedOrder& order, Budget& budget) {
  const Charge charge(budget, rules.capacity_bytes());
  SetList paths;
  std::vector<Item> codes;
  Ticker ticker(budget);
  for (std::size_t i = 0; i < rules.size(); ++i, ticker.tick(16 + codes.size())) {
    codes.clear();
    for (const Item item : rules.antecedents[i]) codes.push_back(code_of(item, false));
    for (const Item item : rules.consequents[i]) codes.push_back(code_of(item, true));
    append(paths, codes, budget);
  }
  return Family(derive(order, budget, [&](Forest& forest) { return forest.build(paths); }));
}

}  // namespace zdd::detail
