#include "diagram/filter.hpp"

#include <algorithm>

#include "diagram/algebra.hpp"
#include "diagram/fold.hpp"

namespace zdd::detail {
namespace {

/// All constraints at once, on `Nodes`: a Forest or a Diagram. What is kept of a node depends on
/// its depth, the number of items on the path to it. A pass down finds each node's depths, and a
/// pass up builds. Unlike a recursion, neither waits for memory.
template <class Nodes>
class Filter {
 public:
  Filter(Forest& forest, const Nodes& nodes, NodeId root, const Constraints& constraints)
      : forest_(forest),
        nodes_(nodes),
        root_(root),
        top_(forest.order()->height() + 1),
        rules_(top_ + 1),
        least_(capped(constraints.min_length)),
        most_(capped(constraints.max_length.value_or(SIZE_MAX))),
        cases_(forest.budget(), std::max(root, kUnit) + std::size_t{1}),
        kept_(forest.budget()),
        ticker_(forest.budget()) {
    set_rules(constraints);
  }

  NodeId run() {
    measure_lengths();
    const NodeId root = follow(top_, root_);
    find_depths(root);
    build();
    return kept_of(root, 0);
  }

 private:
  struct Rule {
    bool is_barred = false, is_required = false;
    Level required_below = 0;  // the highest such level
  };
  /// Depths from `first` up to `end`.
  struct Depths {
    std::int32_t first, end;
  };
  struct Cases : LengthRange {
    Depths depths = {INT32_MAX, 0};
    std::uint32_t position = 0;  // in `kept_`, of the answer at the first depth
  };

  std::int32_t capped(std::size_t length) const {
    return static_cast<std::int32_t>(std::min<std::size_t>(length, top_));
  }

  void set_rules(const Constraints& constraints) {
    const Order& order = *forest_.order();
    const std::vector<bool> allowed = allowed_items(constraints, order.n_codes());
    for (const Item item : constraints.include) rules_[order.level(item)].is_required = true;
    if (rules_[0].is_required) root_ = kEmpty;  // an item that no set has
    for (Level level = 1; level < top_; ++level) {
      rules_[level].is_barred = !allowed[order.item(level)];
      if (rules_[level].is_barred || rules_[level].is_required) has_item_rules_ = true;
      rules_[level + 1].required_below =
          rules_[level].is_required ? level : rules_[level].required_below;
    }
  }

  /// Where an edge from `level` to `f` leads, given that it may not skip a required item.
  NodeId follow(Level level, NodeId f) const {
    const Level required = rules_[level].required_below;
    return required > 0 && required > nodes_[f].level ? kEmpty : f;
  }

  /// The node without the edges that the item constraints forbid.
  Node allowed_part(NodeId id) const {
    const Node n = nodes_[id];
    return {n.level, rules_[n.level].is_barred ? kEmpty : follow(n.level, n.hi),
            rules_[n.level].is_required ? kEmpty : follow(n.level, n.lo)};
  }

  void measure_lengths() {
    cases_[kEmpty] = {};
    cases_[kUnit] = {{0, 0}};
    for (NodeId id = kUnit + 1; id <= root_; ++id, ticker_.tick())
      cases_[id] = {LengthRange::of_node(cases_[nodes_[id].hi], cases_[nodes_[id].lo])};
  }

  /// The depths at which all of a node's lengths will do are one case. These follow the first.
  Depths repeats(const Cases& cases) const {
    const std::int32_t first = std::max(least_ - cases.shortest, cases.depths.first) + 1;
    return {first, std::max(first, most_ - cases.longest + 1)};
  }

  std::size_t position(const Cases& cases, std::int32_t depth) const {
    const Depths same = repeats(cases);
    const std::int32_t skipped = std::clamp(depth + 1, same.first, same.end) - same.first;
    return cases.position + static_cast<std::size_t>(depth - cases.depths.first - skipped);
  }

  /// Whether the node itself is the answer at all these depths.
  bool stays(const Cases& cases, Depths depths) const {
    return std::is_same_v<Nodes, Forest> && !has_item_rules_ &&
           depths.first + cases.shortest >= least_ && depths.end - 1 + cases.longest <= most_;
  }

  void reach(NodeId f, Depths depths) {
    Cases& cases = cases_[f];
    cases.depths = {std::min(cases.depths.first, depths.first),
                    std::max(cases.depths.end, depths.end)};
  }

  /// Leaves each node with the depths at which it is to be rebuilt.
  void find_depths(NodeId root) {
    reach(root, {0, 1});
    std::size_t n_cases = 0;
    for (NodeId id = root_; id >= kUnit; --id, ticker_.tick(2)) {
      Cases& cases = cases_[id];
      Depths& depths = cases.depths;
      depths = {std::max(depths.first, least_ - cases.longest),
                std::min(depths.end, most_ - cases.shortest + 1)};
      if (depths.first < depths.end && stays(cases, depths)) depths = {0, 0};
      if (depths.first >= depths.end) continue;
      if (n_cases > UINT32_MAX) throw MemoryLimitError("the filter needs more than 2^32 nodes");
      cases.position = static_cast<std::uint32_t>(n_cases);
      n_cases = position(cases, depths.end - 1) + 1;
      const Node n = allowed_part(id);
      reach(n.hi, {depths.first + 1, depths.end + 1});
      reach(n.lo, depths);
    }
    cases_[kEmpty].depths = {0, 0};
    kept_.grow_to(n_cases);
  }

  NodeId kept_of(NodeId f, std::int32_t depth) const {
    const Cases& cases = cases_[f];
    if (stays(cases, {depth, depth + 1})) return f;
    return depth < cases.depths.first || depth >= cases.depths.end ? kEmpty
                                                                   : kept_[position(cases, depth)];
  }

  void build() {
    for (NodeId id = kUnit; id <= root_; ++id, ticker_.tick()) {
      const Cases cases = cases_[id];
      if (cases.depths.first >= cases.depths.end) continue;
      const Node n = allowed_part(id);
      const Depths same = repeats(cases);
      NodeId* kept = &kept_[cases.position];
      for (std::int32_t depth = cases.depths.first; depth < cases.depths.end;
           depth = depth + 1 == same.first ? same.end : depth + 1, ticker_.tick(8)) {
        const NodeId hi = kept_of(n.hi, depth + 1), lo = kept_of(n.lo, depth);
        const bool is_unchanged = id == kUnit || (std::is_same_v<Nodes, Forest> &&
                                                  hi == nodes_[id].hi && lo == nodes_[id].lo);
        *kept++ = is_unchanged ? id : forest_.make(n.level, hi, lo);
      }
    }
  }

  Forest& forest_;
  const Nodes& nodes_;
  NodeId root_;
  Level top_;                // above every item
  std::vector<Rule> rules_;  // by level
  bool has_item_rules_ = false;
  std::int32_t least_, most_;
  Buffer<Cases> cases_;  // by node
  Buffer<NodeId> kept_;
  Ticker ticker_;
};

struct NearlyWithin {
  Forest& forest;
  const Diagram& diagram;
  std::vector<bool> allowed;
  Cache<1> cache;
  Ticker ticker;

  NodeId operator()(NodeId f, std::uint32_t others) {
    if (f <= kUnit) return f;
    const Node n = diagram[f];
    const Cache<1>::Key key = {{std::min(others, n.level)}, f};
    if (const auto known = cache.find(key)) return *known;
    ticker.tick(8);
    const NodeId hi = allowed[n.level] ? (*this)(n.hi, others)
                      : others > 0     ? (*this)(n.hi, others - 1)
                                       : kEmpty;
    return cache.remember(key, forest.make(n.level, hi, (*this)(n.lo, others)));
  }
};

}  // namespace

NodeId constrain(Forest& forest, NodeId f, const Constraints& c) {
  // Most runs only drop the empty set, which takes the top chain alone.
  if (c.min_length <= 1 && !c.max_length && c.include.empty() && c.exclude.empty() && !c.within)
    return c.min_length == 0 ? f : subtract(forest, f, kUnit);
  return Filter(forest, forest, f, c).run();
}

NodeId constrain(Forest& forest, const Diagram& f, const Constraints& constraints) {
  return Filter(forest, f, f.root, constraints).run();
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

NodeId nearly_within(Forest& forest, const Diagram& f, std::vector<bool> allowed,
                     std::uint32_t others) {
  Budget& budget = forest.budget();
  return NearlyWithin{forest, f, std::move(allowed), {budget, 4 * f.size()}, Ticker(budget)}(
      f.root, others);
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

}  // namespace zdd::detail
