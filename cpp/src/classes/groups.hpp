// Cases and controls as one set of rows, so that the default miner's kernels can count both at
// once.
#pragma once

#include <optional>

#include "data/item_index.hpp"
#include "search/narrower.hpp"
#include "search/two_counts.hpp"

namespace zdd::detail {

/// The cases and then the controls.
Dataset pooled(const Dataset& cases, const Dataset& controls, Budget& budget);

/// Rows whose weights have two fields: a hit's weight in the high one, and a miss's in the low one.
/// A sum then has both counts, and a threshold on it is one on the hits alone.
class Packed {
 public:
  /// Every row is a hit.
  explicit Packed(Dataset hits) : rows_(std::move(hits)) {}
  /// With `bounds_rows`, the high field has the misses too, so that a threshold is one on the rows.
  /// That needs weights that `fit`.
  Packed(const Dataset& hits, const Dataset& misses, Budget& budget, bool bounds_rows = false);

  static bool fit(const Dataset& hits, const Dataset& misses);

  const Dataset& rows() const { return rows_; }
  /// Unless the weights `fit` two fields of 63 bits together, the fields count rows.
  bool has_weights() const { return !apart_; }

  struct Fields {
    unsigned shift = 0;
    Count low = 0, low_in_rows = 0;  // masks

    Count misses(Count sum) const { return sum & low; }
    Count rows(Count sum) const { return (sum >> shift) + (sum & low_in_rows); }
  };
  Fields fields() const {
    const Count low = (Count{1} << shift_) - 1;
    return {shift_, low, bounds_rows_ ? 0 : low};
  }
  Extension unpack(Level level, Count sum) const {
    return {level, fields().rows(sum) - fields().misses(sum), fields().rows(sum)};
  }
  /// What the sum of a set with so many hits reaches.
  Count threshold(Count hits) const;
  /// For use without `has_weights`.
  Extension count(Level level, std::span<const Item> set, Ticker& ticker) const;

 private:
  struct Apart {
    ItemIndex hits, misses;
    Count heaviest_hit;
  };

  std::optional<Apart> apart_;
  unsigned shift_ = 0;
  bool bounds_rows_ = false;
  Dataset rows_;
};

/// What a search over packed rows is for, and which of their items it may take.
struct Scope {
  const Packed& packed;
  std::vector<bool> is_allowed;
  Count least_hits;
  std::size_t longest;
};

/// The counter of a search with two counts.
class KernelCounter {
 public:
  KernelCounter(const Scope& scope, const Order& order, const Database& root, Budget& budget);

  void enter(Level level) { path_.push_back(order_.item(level)), entered_ = level; }
  void leave() {
    narrower_->arena().rewind(frames_.back().mark);
    frames_.pop_back(), path_.pop_back();
  }
  /// Leaves out those in which an item rules out no row that its parent or its sibling has.
  void extend(std::span<const Branch> siblings, Count least, std::vector<Extension>& out);

 private:
  struct Frame {
    Database db;
    Arena::Mark mark;
  };

  Extension extension(const Database& db, std::uint32_t item);

  const Scope& scope_;
  const Order& order_;
  std::unique_ptr<Narrower> narrower_;
  std::vector<Frame> frames_;
  std::vector<Item> path_;
  Level entered_ = 0;
  Ticker ticker_;
};

/// The rows of a scope, laid out once for all workers.
struct Root {
  Root(const Scope& scope, const Order& order, Budget& budget);

  std::unique_ptr<Narrower> owner;
  Database db = {};
};

/// The generators that a goal takes. Each worker has its own, from `make_goal()`.
template <class MakeGoal>
NodeId search_generators(const Scope& scope, MakeGoal make_goal, Forest& forest, Stats& stats) {
  using Goal = decltype(make_goal());
  struct Searcher final : Worker {
    Searcher(const Scope& scope, const Database& root, MakeGoal& make_goal, Forest& forest,
             Share& share)
        : counter(scope, *forest.order(), root, forest.budget()),
          goal(make_goal()),
          search(counter, goal, forest, share) {}
    NodeId run() override {
      const NodeId sets = search.run(true);
      if constexpr (requires { goal.settle(); }) goal.settle();
      return sets;
    }

    KernelCounter counter;
    Goal goal;
    TwoCountSearch<KernelCounter, Goal> search;
  };
  if (scope.longest == 0) return kEmpty;
  const Root root(scope, *forest.order(), forest.budget());
  const auto make_worker = [&](Forest& own, Share& share) {
    return std::make_unique<Searcher>(scope, root.db, make_goal, own, share);
  };
  const std::size_t depth = std::min<std::size_t>(root.db.open, scope.packed.rows().n_rows());
  return OnThreads().run({make_worker, recursion_bytes(forest.order()->height() + 2 * depth)},
                         forest, stats);
}

}  // namespace zdd::detail
