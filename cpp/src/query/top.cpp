// The best k sets. Ties can be astronomically many, so they are settled on the diagram.
#include <algorithm>
#include <queue>

#include "diagram/algebra.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "diagram/position.hpp"
#include "query/by_items.hpp"
#include "query/rank.hpp"
#include "query/row_stack.hpp"
#include "runtime/growing.hpp"
#include "runtime/radix_sort.hpp"

namespace zdd::detail {
namespace {

/// Finds the k-th highest count. It skips every path that cannot beat the k best so far.
class KthCount {
 public:
  KthCount(const Diagram& diagram, RowStack& rows, std::uint64_t k, Budget& budget)
      : diagram_(diagram), rows_(rows), k_(k), fruitless_(budget, 1 << 18), ticker_(budget) {
    visit(diagram.root);
  }
  Count value() const { return best_.top(); }

 private:
  /// Returns whether a set of `f` was among the best. If none was, none will be with the same rows.
  bool visit(NodeId f) {
    if (f == kEmpty || rows_.count() <= to_beat_) return false;
    if (f == kUnit) {
      best_.push(rows_.count());
      if (best_.size() > k_) best_.pop();
      if (best_.size() == k_) to_beat_ = best_.top();
      return true;
    }
    const Cache<1>::Key key = {{rows_.rows_id()}, f};
    if (fruitless_.find(key)) return false;
    ticker_.tick(8);
    const Node n = diagram_[f];
    bool found = visit(n.lo);
    rows_.enter(n.level);
    found |= visit(n.hi);
    rows_.leave();
    if (!found) fruitless_.remember(key, f);
    return found;
  }

  const Diagram& diagram_;
  RowStack& rows_;
  std::uint64_t k_;
  Count to_beat_ = 0;
  std::priority_queue<Count, std::vector<Count>, std::greater<>> best_;
  Cache<1> fruitless_;
  Ticker ticker_;
};

std::uint64_t size_up_to(const Diagram& diagram, std::uint64_t cap, Budget& budget) {
  return std::min(family_size(diagram, budget).to_uint64().value_or(cap), cap);
}

/// A subfamily of `f` that is small enough to list, and has the first `k` sets of `f` by length and
/// item order. It splits off the sets that must come first until what is left is small.
NodeId shortlist(Forest& forest, NodeId f, std::uint64_t k) {
  Budget& budget = forest.budget();
  NodeId taken = kEmpty;
  for (Item first_unsplit = 0;;) {
    const SharedDiagram diagram = forest.freeze(f);
    if (family_size(*diagram, budget) <= Natural(k + 4 * diagram->size()))
      return unite(forest, taken, f);
    NodeId earlier = constrain(forest, f, {.max_length = length_range(*diagram, budget).shortest});
    if (earlier == f) {  // one length: the sets with the least item come first
      Item least = UINT32_MAX;
      for (const Node& node : std::span(diagram->nodes).subspan(2))
        if (const Item item = diagram->order->item(node.level); item >= first_unsplit)
          least = std::min(least, item);
      first_unsplit = least + 1;
      earlier = constrain(forest, f, {.include = {least}});
    }
    const std::uint64_t size = size_up_to(*forest.freeze(earlier), k, budget);
    if (size == k) {
      f = earlier;
    } else {
      taken = unite(forest, taken, earlier);
      f = subtract(forest, f, earlier);
      k -= size;
    }
  }
}

}  // namespace

std::vector<std::uint32_t> best_positions(const Batch& all, std::uint64_t k, Budget& budget) {
  struct Ranked {
    Count behind;  // how far its count is below the highest
    std::uint32_t length, position;
  };
  if ((k = std::min<std::uint64_t>(k, all.size())) == 0) return {};
  if (all.size() > UINT32_MAX) throw MemoryLimitError("more than 2^32 sets cannot be ranked");
  const auto [lowest, highest] = std::ranges::minmax(all.counts);
  Buffer<Ranked> ranks(budget, all.size()), spare(budget);
  std::uint32_t longest = 0;
  Ticker ticker(budget);
  for (std::uint32_t i = 0; i < all.size(); ++i, ticker.tick()) {
    ranks[i] = {highest - all.counts[i], static_cast<std::uint32_t>(all.sets[i].size()), i};
    longest = std::max(longest, ranks[i].length);
  }
  const std::span sorted(ranks.data(), all.size());
  radix_sort(sorted, [](Ranked rank) { return rank.length; }, longest, spare, ticker);
  radix_sort(sorted, [](Ranked rank) { return rank.behind; }, highest - lowest, spare, ticker);
  std::vector<std::uint32_t> best;
  make_room(best, k, budget);
  for (auto first = sorted.begin(); best.size() < k;) {
    const auto last = std::find_if(first, sorted.end(), [&](Ranked rank) {
      return rank.behind != first->behind || rank.length != first->length;
    });
    std::sort(first, last, [&](Ranked a, Ranked b) {
      ticker.tick(2);
      return precedes(all.sets[a.position], all.sets[b.position]);
    });
    for (; first != last && best.size() < k; ++first) best.push_back(first->position);
  }
  return best;
}

SharedResult ByItems::top(std::uint64_t k, Budget& budget) const {
  constexpr std::uint64_t kLeastBytesPerSet = 48, kListedPerWanted = 4;
  const std::uint64_t size = size_up_to(diagram(), UINT64_MAX, budget);
  k = std::min(k, size);
  budget.require_room(std::min(k, SIZE_MAX / 2 / kLeastBytesPerSet) * kLeastBytesPerSet);
  if (k == 0) return ranked({}, item_order(), origin, budget);

  Family candidates = paths;
  Count least = origin.least_count;
  if (size / kListedPerWanted > k)
    candidates = Family(derive(item_order(), budget, [&](Forest& forest) {
      RowStack rows(origin.data, diagram(), origin.least_count, budget);
      least = KthCount(diagram(), rows, k, budget).value();
      const NodeId all = forest.thaw(diagram());
      const NodeId reaching =
          least > origin.least_count ? with_count_at_least(forest, all, rows, least) : all;
      const NodeId above = with_count_at_least(forest, reaching, rows, least + 1);
      const std::uint64_t missing = k - size_up_to(*forest.freeze(above), k - 1, budget);
      return unite(forest, above, shortlist(forest, subtract(forest, reaching, above), missing));
    }));
  const Batch all = by_items(candidates, origin.reaching(least))->list_all(budget);
  const Charge charge(budget, all.capacity_bytes());
  const std::vector<std::uint32_t> best = best_positions(all, k, budget);
  const Family sets(sets_at(*candidates.diagram(), best, budget));
  return ranked(select(all, best, budget), sets, origin, budget);
}

}  // namespace zdd::detail
