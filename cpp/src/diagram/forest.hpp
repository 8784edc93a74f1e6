#pragma once

#include <unordered_map>

#include "diagram/cache.hpp"
#include "diagram/diagram.hpp"
#include "diagram/node_store.hpp"
#include "runtime/team.hpp"
#include "zdd/dataset.hpp"

namespace zdd::detail {

/// Tags the entries of the shared operation cache.
enum class Operation : std::uint32_t {
  unite = 1,
  intersect,
  subtract,
  symmetric_difference,
  attach,
  add,
  reweighted,
  projected,
  maximal,
  minimal,
  not_subsets,
  not_supersets,
  meet,
  join,
  downset,
  supersets,
  less_one,
  not_all_marked,
};

/// The manager of one run: a node store and an operation cache that all its diagrams share.
/// Dropping it is the garbage collection, so a NodeId needs no protection.
class Forest {
 public:
  Forest(SharedOrder order, Budget& budget);

  NodeId make(Level level, NodeId hi, NodeId lo) { return store_.make(level, hi, lo); }
  void expect(Level level, NodeId hi, NodeId lo) const { store_.expect(level, hi, lo); }
  template <bool has_both>
  NodeId stack(NodeId f, std::size_t count, auto level_at) {
    return store_.stack<has_both>(f, count, level_at);
  }
  Node operator[](NodeId id) const { return store_[id]; }
  std::size_t size() const { return store_.size(); }
  std::size_t inner_nodes() const { return size() - 2 - leaves_.size(); }

  /// The weighted family whose one set is empty. Weight 0 gives kEmpty.
  NodeId leaf(Count weight);
  /// The weight of all sets of `f`, or kSaturated. Plain sets weigh 1.
  Count total(NodeId f) {
    if (f >= n_totals_) [[unlikely]]
      extend_totals();
    return totals_[f];
  }

  LengthRange lengths(NodeId f) {
    if (f >= n_lengths_) [[unlikely]]
      extend_lengths();
    return lengths_[f];
  }

  void tick() { ticker_.tick(); }

  /// The sets of `f` whose top item is at `level` or below.
  NodeId skip_above(NodeId f, Level level) {
    for (std::size_t steps = 0; store_[f].level > level; f = store_[f].lo, tick())
      if (++steps % Shortcuts::kShortWalk == 0 && has_shortcuts(f))
        return shortcuts_.descend(store_, f, [&](NodeId id) { return store_[id].level > level; });
    return f;
  }

  Node split(NodeId f, Level level) const { return detail::split(store_[f], f, level); }

  /// Returns `compute()`, or what it gave before for this operation and these operands.
  template <class Compute>
  NodeId cached(Operation operation, std::uint32_t a, std::uint32_t b, Compute compute) {
    const Cache<1>::Key key = {{pack(a, b)}, static_cast<std::uint32_t>(operation)};
    if (const auto known = cache_.find(key)) return *known;
    ticker_.tick(8);
    cache_.allow(std::max(kLeastCacheLimit, size() / 2));
    return cache_.remember(key, compute());
  }

  /// The family of `sets`, whose items must be in the order. Sets may repeat.
  NodeId build(const SetList& sets);
  /// The same with weights, which add up where a set repeats. No `weights` means all 1.
  NodeId build_weighted(const SetList& sets, std::span<const Count> weights);
  /// A frozen family, which may have another order.
  NodeId thaw(const Diagram& diagram);
  /// A family from another forest with the same order.
  NodeId adopt(const Forest& other, NodeId root);
  SharedDiagram freeze(NodeId root);

  const SharedOrder& order() const { return order_; }
  Budget& budget() const { return *budget_; }
  std::uint64_t cache_hits() const { return cache_.hits(); }

 private:
  static constexpr std::size_t kLeastCacheLimit = 1 << 18;

  void extend_totals();
  void extend_lengths();
  /// Makes them once long walks have cost as much.
  bool has_shortcuts(NodeId f);

  SharedOrder order_;
  Budget* budget_;
  Ticker ticker_;
  NodeStore store_;
  Cache<1> cache_;
  // Worked out only when first asked for, so that most runs pay nothing for them.
  Buffer<Count> totals_;
  std::size_t n_totals_ = 0;
  Buffer<LengthRange> lengths_;
  std::size_t n_lengths_ = 0;
  Shortcuts shortcuts_;
  Holding shortcuts_held_;
  std::size_t walked_ = 0;
  std::unordered_map<Count, NodeId> leaves_;
};

/// Throws std::overflow_error where a set's weight would pass Dataset::kMaxWeight.
Count checked_sum(Count a, Count b);

/// Stack that the recurrences need on diagrams of this height.
constexpr std::size_t recursion_bytes(std::size_t height) {
#if defined(__OPTIMIZE__) && !defined(ZDD_LARGE_FRAMES)
  return height * 512;
#else
  return height * 4096;
#endif
}

/// Runs `recurrence(forest)` in a new forest, and freezes the node that it returns.
template <class Recurrence>
SharedDiagram derive(const SharedOrder& order, Budget& budget, Recurrence recurrence) {
  return with_stack(budget, recursion_bytes(order->height()), [&] {
    Forest forest(order, budget);
    return forest.freeze(recurrence(forest));
  });
}

/// The same for `recurrence(forest, f)` on a frozen diagram...
template <class Recurrence>
SharedDiagram derive(const Diagram& f, const Limits& limits, Recurrence recurrence) {
  Budget budget(limits);
  return derive(f.order, budget,
                [&](Forest& forest) { return recurrence(forest, forest.thaw(f)); });
}

/// ...and for `recurrence(forest, f, g)` on two, in the first one's order.
template <class Recurrence>
SharedDiagram derive(const Diagram& f, const Diagram& g, const Limits& limits,
                     Recurrence recurrence) {
  Budget budget(limits);
  return derive(merge_orders(f.order, g.order), budget, [&](Forest& forest) {
    const NodeId first = forest.thaw(f);
    return recurrence(forest, first, forest.thaw(g));
  });
}

}  // namespace zdd::detail
