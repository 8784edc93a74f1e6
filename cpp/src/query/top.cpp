// The best k sets by count.
#include <algorithm>

#include "diagram/algebra.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "diagram/position.hpp"
#include "query/best_part.hpp"
#include "query/by_items.hpp"
#include "query/rank.hpp"
#include "query/row_stack.hpp"
#include "runtime/growing.hpp"
#include "runtime/radix_sort.hpp"

namespace zdd::detail {
namespace {

struct CountScores : RowStack {
  using RowStack::RowStack;
  Count score() const { return count(); }
  Count bound() const { return count(); }
};

}  // namespace

std::uint64_t size_up_to(const Diagram& diagram, std::uint64_t cap, Budget& budget) {
  return std::min(family_size(diagram, budget).to_uint64().value_or(cap), cap);
}

// It splits off the sets that must come first until what is left is small.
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
  Count least = origin.least_count;
  const auto make_counts = [&] {
    return CountScores(origin.data, diagram(), origin.least_count, budget);
  };
  const Family candidates = best_part(paths, k, budget, make_counts, &least);
  const Batch all = by_items(candidates, origin.reaching(least))->list_all(budget);
  const Charge charge(budget, all.capacity_bytes());
  const std::vector<std::uint32_t> best = best_positions(all, k, budget);
  const Family sets(sets_at(*candidates.diagram(), best, budget));
  return ranked(select(all, best, budget), sets, origin, budget);
}

}  // namespace zdd::detail
