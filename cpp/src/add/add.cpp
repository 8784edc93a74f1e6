// Questions to a finished ADD. They only read CUDD's nodes, so they need no lock.
#include "zdd/add.hpp"

#include <unordered_map>

#include "add/cudd_manager.hpp"
#include "diagram/forest.hpp"
#include "runtime/growing.hpp"

namespace zdd {

using namespace detail;

namespace {

constexpr std::size_t kBytesPerMapEntry = 48;

/// For each depth, whether `items` has its item. Nothing if one of them is no variable.
std::optional<std::vector<bool>> by_depth(const CuddManager& add, std::span<const Item> items) {
  std::vector<bool> by_level(add.variables().height() + 1), held;
  for (const Item item : items) by_level[add.variables().level(item)] = true;
  if (by_level[0]) return std::nullopt;
  for (const Item item : add.items()) held.push_back(by_level[add.variables().level(item)]);
  return held;
}

/// Sums the leaves over the assignments in which the wanted variables hold.
class Counter {
 public:
  Counter(const CuddManager& add, std::vector<bool> wanted, Budget& budget)
      : add_(add), wanted_(std::move(wanted)), ticker_(budget), charge_(budget) {
    for (const bool is_wanted : wanted_) free_above_.push_back(free_above_.back() + !is_wanted);
  }

  /// Over the variables from `depth` on. Each free one that the diagram skips doubles the sum.
  Count from(std::uint32_t depth, DdNode* f) {
    return f == add_.zero() ? 0 : below(f) << (free_above_[add_.depth(f)] - free_above_[depth]);
  }

 private:
  Count below(DdNode* f) {
    if (add_.cudd.IsConstant(f)) return static_cast<Count>(add_.cudd.V(f));
    if (const auto known = sums_.find(f); known != sums_.end()) return known->second;
    if (ticker_.tick(32)) charge_.set(sums_.size() * kBytesPerMapEntry);
    const std::uint32_t depth = add_.depth(f);
    const Count sum =
        from(depth + 1, add_.cudd.T(f)) + (wanted_[depth] ? 0 : from(depth + 1, add_.cudd.E(f)));
    return sums_[f] = sum;
  }

  const CuddManager& add_;
  std::vector<bool> wanted_;
  std::vector<std::uint32_t> free_above_ = {0};
  std::unordered_map<DdNode*, Count> sums_;
  Ticker ticker_;
  Charge charge_;
};

struct RowLister {
  const CuddManager& add;
  Budget& budget;
  Ticker ticker{budget};
  Charge charge{budget};
  std::vector<Item> row = {};
  SetList rows = {};
  std::vector<Count> weights = {};

  void list(std::uint32_t depth, DdNode* f) {
    if (f == add.zero()) return;
    if (ticker.tick(2)) charge.set(rows.capacity_bytes() + weights.capacity() * sizeof(Count));
    if (depth == add.items().size()) {
      append(rows, row, budget);
      make_room(weights, 1, budget);
      return weights.push_back(static_cast<Count>(add.cudd.V(f)));
    }
    const bool is_tested = add.depth(f) == depth;
    list(depth + 1, is_tested ? add.cudd.E(f) : f);
    row.push_back(add.items()[depth]);
    list(depth + 1, is_tested ? add.cudd.T(f) : f);
    row.pop_back();
  }
};

struct NodeViewer {
  const CuddManager& add;
  std::vector<NodeView> views = {{std::nullopt, 0, 0, 0}};
  std::unordered_map<DdNode*, std::uint32_t> positions = {{add.zero(), 0}};

  std::uint32_t list(DdNode* f) {
    if (const auto known = positions.find(f); known != positions.end()) return known->second;
    if (add.cudd.IsConstant(f)) {
      views.push_back({std::nullopt, 0, 0, static_cast<Count>(add.cudd.V(f))});
    } else {
      const std::uint32_t lo = list(add.cudd.E(f)), hi = list(add.cudd.T(f));
      views.push_back({add.items()[add.depth(f)], hi, lo, 0});
    }
    return positions[f] = static_cast<std::uint32_t>(views.size() - 1);
  }
};

}  // namespace

std::uint64_t Add::node_count() const { return manager_->node_count(); }

std::vector<Item> Add::order() const { return manager_->items(); }

Count Add::operator[](std::span<const Item> row) const {
  const CuddManager& add = *manager_;
  const auto held = by_depth(add, row);
  if (!held) return 0;
  DdNode* f = add.root();
  while (!add.cudd.IsConstant(f)) f = (*held)[add.depth(f)] ? add.cudd.T(f) : add.cudd.E(f);
  return static_cast<Count>(add.cudd.V(f));
}

Count Add::count(std::span<const Item> items, const Limits& limits) const {
  const auto wanted = by_depth(*manager_, items);
  if (!wanted) return 0;
  Budget budget(limits);
  return with_stack(budget, recursion_bytes(wanted->size()),
                    [&] { return Counter(*manager_, *wanted, budget).from(0, manager_->root()); });
}

Dataset Add::to_dataset(const Limits& limits) const {
  Budget budget(limits);
  RowLister lister = {*manager_, budget};
  Team(budget, recursion_bytes(manager_->items().size())).run([&] {
    lister.list(0, manager_->root());
  });
  return Dataset(std::move(lister.rows), std::move(lister.weights), {}, budget.limits());
}

std::vector<NodeView> Add::nodes() const {
  Budget budget({});
  NodeViewer lister = {*manager_};
  Team(budget, recursion_bytes(manager_->items().size())).run([&] {
    lister.list(manager_->root());
  });
  return std::move(lister.views);
}

}  // namespace zdd
