#pragma once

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
  maximal,
  at_least_length,
  at_most_length,
  supersets,
  subsets,
};

/// The manager of one run: a node store and an operation cache that all its diagrams share.
/// Dropping it is the garbage collection, so a NodeId needs no protection.
class Forest {
 public:
  Forest(SharedOrder order, Budget& budget);

  NodeId make(Level level, NodeId hi, NodeId lo) { return store_.make(level, hi, lo); }
  Node operator[](NodeId id) const { return store_[id]; }
  std::size_t size() const { return store_.size(); }

  /// `f` as a node at `level`, which must not be below its own.
  Node split(NodeId f, Level level) const {
    const Node node = store_[f];
    return node.level == level ? node : Node{level, kEmpty, f};
  }

  /// Returns `compute()`, or what it gave before for this operation and these operands.
  template <class Compute>
  NodeId cached(Operation operation, std::uint32_t a, std::uint32_t b, Compute compute) {
    const Cache<1>::Key key = {{pack(a, b)}, static_cast<std::uint32_t>(operation)};
    if (const auto known = cache_.find(key)) return *known;
    if (ticker_.tick(8)) cache_.allow(std::max(kLeastCacheLimit, 4 * size()));
    return cache_.remember(key, compute());
  }

  /// The family of `sets`, whose items must be in the order. Sets may repeat.
  NodeId build(const SetList& sets);
  /// A frozen family, which may have another order.
  NodeId thaw(const Diagram& diagram);
  /// A family from another forest with the same order.
  NodeId adopt(const Forest& other, NodeId root);
  SharedDiagram freeze(NodeId root) const;

  const SharedOrder& order() const { return order_; }
  Budget& budget() const { return *budget_; }
  std::uint64_t cache_hits() const { return cache_.hits(); }

 private:
  static constexpr std::size_t kLeastCacheLimit = 1 << 18;

  SharedOrder order_;
  Budget* budget_;
  Ticker ticker_;
  NodeStore store_;
  Cache<1> cache_;
};

/// Stack that the recurrences need on diagrams of this height.
constexpr std::size_t recursion_bytes(std::size_t height) {
#ifdef __OPTIMIZE__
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

}  // namespace zdd::detail
