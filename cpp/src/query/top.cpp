// The best k sets. Ties can be astronomically many, so they are settled on the diagram.
#include "query/top.hpp"

#include <algorithm>
#include <queue>

#include "diagram/algebra.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "diagram/position.hpp"
#include "query/counted.hpp"
#include "query/row_form.hpp"
#include "runtime/growing.hpp"
#include "runtime/radix_sort.hpp"

namespace zdd {
namespace detail {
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

/// The positions of the first `k` sets in rank order.
std::vector<std::uint32_t> best_positions(const Batch& all, std::uint64_t k, Budget& budget) {
  struct Ranked {
    Count behind;  // how far its count is below the highest
    std::uint32_t length, position;
  };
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

/// The first `k` of `candidates` in rank order.
Result ranked(const Result& candidates, std::uint64_t k, Budget& budget) {
  const Batch all = list_all(share(candidates), budget);
  const Charge charge(budget, 2 * all.capacity_bytes());
  const std::vector<std::uint32_t> positions = best_positions(all, k, budget);
  Batch best;
  make_room(best.sets.items, all.sets.items.size() / all.size() * k + k, budget);
  make_room(best.sets.offsets, k, budget);
  make_room(best.counts, k, budget);
  Ticker ticker(budget);
  for (const std::uint32_t position : positions) {
    append(best, all.sets[position], all.counts[position], budget);
    ticker.tick(16 + all.sets[position].size());
  }
  if (candidates.listing) return candidates.part(std::move(best), budget);
  Result result = candidates.part(Family(sets_at(*candidates.family.diagram(), positions, budget)));
  result.least_count = best.counts.back();
  result.listing = std::make_shared<const Batch>(std::move(best));
  return result;
}

}  // namespace

bool precedes(std::span<const Item> a, std::span<const Item> b) {
  return a.size() != b.size() ? a.size() < b.size() : std::ranges::lexicographical_compare(a, b);
}

Result best_of(const Result& result, std::uint64_t k, Budget& budget) {
  constexpr std::uint64_t kLeastBytesPerSet = 48, kListedPerWanted = 4;
  const Diagram& diagram = *result.family.diagram();
  const std::uint64_t size = size_up_to(diagram, UINT64_MAX, budget);
  k = std::min(k, size);
  budget.require_room(std::min(k, SIZE_MAX / 2 / kLeastBytesPerSet) * kLeastBytesPerSet);
  if (k == 0) return result.part(Batch{}, budget);

  Result candidates = result;
  if (size / kListedPerWanted > k && !result.listing)
    candidates.family = Family(derive(diagram.order, budget, [&](Forest& forest) {
      RowStack rows(result.data, diagram, result.least_count, budget);
      const Count least = candidates.least_count = KthCount(diagram, rows, k, budget).value();
      const NodeId all = forest.thaw(diagram);
      const NodeId reaching =
          least > result.least_count ? with_count_at_least(forest, all, rows, least) : all;
      const NodeId above = with_count_at_least(forest, reaching, rows, least + 1);
      const std::uint64_t missing = k - size_up_to(*forest.freeze(above), k - 1, budget);
      return unite(forest, above, shortlist(forest, subtract(forest, reaching, above), missing));
    }));
  return ranked(candidates, k, budget);
}

}  // namespace detail

Patterns Patterns::top(std::uint64_t k, const Limits& asked) const {
  const Limits limits = detail::with_one_timeout(asked);
  if (result_->row_form) {  // narrow by count first, so that little is converted
    const std::map<Count, Natural> sizes = by_count(limits);
    Count least = 0;
    Natural reached;
    for (auto entry = sizes.rbegin(); entry != sizes.rend() && (reached < Natural(k) || least == 0);
         ++entry) {
      least = entry->first;
      reached += entry->second;
    }
    return detail::over_items(filter({}, std::max(least, min_count()), limits), limits)
        .top(k, limits);
  }
  detail::Budget budget(limits);
  return detail::share(best_of(*result_, k, budget));
}

}  // namespace zdd
