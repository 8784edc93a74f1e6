// Narrows a family to its best sets without listing it. Ties can be astronomically many, so they
// are settled on the diagram.
//
// `Scores` follow its paths as a RowStack does. They have `score()` of the prefix, and `bound()`,
// which no superset passes.
#pragma once

#include <queue>

#include "diagram/algebra.hpp"
#include "query/counted_copy.hpp"

namespace zdd::detail {

std::uint64_t size_up_to(const Diagram& diagram, std::uint64_t cap, Budget& budget);

/// A subfamily of `f` that is small enough to list, and has its first `k` sets by length and item
/// order.
NodeId shortlist(Forest& forest, NodeId f, std::uint64_t k);

/// It skips every path that cannot beat the `k` best so far.
template <class Scores>
auto kth_score(const Diagram& diagram, Scores& scores, std::uint64_t k, Budget& budget) {
  using Score = decltype(scores.score());
  std::priority_queue<Score, std::vector<Score>, std::greater<>> best;
  Cache<1> fruitless(budget, 1 << 18);
  Ticker ticker(budget);
  // Returns whether a set of `f` was among the best. If none was, none will be with the same rows.
  const auto visit = [&](auto& self, NodeId f) -> bool {
    const bool is_full = best.size() == k;
    if (f == kEmpty || (is_full && (f == kUnit ? scores.score() : scores.bound()) <= best.top()))
      return false;
    ticker.tick(8);
    if (f == kUnit) {
      if (is_full) best.pop();
      return best.push(scores.score()), true;
    }
    const Cache<1>::Key key = {{scores.rows_id()}, f};
    if (fruitless.find(key)) return false;
    const Node n = diagram[f];
    bool found = self(self, n.lo);
    scores.enter(n.level);
    found |= self(self, n.hi);
    scores.leave();
    if (!found) fruitless.remember(key, f);
    return found;
  };
  visit(visit, diagram.root);
  return best.top();
}

/// A part of `sets` that is small enough to list, and has the best `k`. `reached` is a score that
/// all of the sets have, and becomes one that all of the part have.
template <class MakeScores, class Score = decltype(std::declval<MakeScores>()().score())>
Family best_part(const Family& sets, std::uint64_t k, Budget& budget, MakeScores make_scores,
                 Score* reached = nullptr) {
  constexpr std::uint64_t kLeastBytesPerSet = 48, kListedPerWanted = 4;
  const Diagram& diagram = *sets.diagram();
  const std::uint64_t size = size_up_to(diagram, UINT64_MAX, budget);
  k = std::min(k, size);
  budget.require_room(std::min(k, SIZE_MAX / 2 / kLeastBytesPerSet) * kLeastBytesPerSet);
  if (size / kListedPerWanted <= k && k > 0) return sets;
  return Family(derive(diagram.order, budget, [&](Forest& forest) {
    if (k == 0) return kEmpty;
    auto scores = make_scores();
    const Score last = kth_score(diagram, scores, k, budget);
    const bool do_all_reach = reached && std::exchange(*reached, last) == last;
    const auto where = [&](NodeId f, auto compare) {
      return copy_counted(
          forest, f, scores, [&] { return compare(scores.bound(), last); },
          [&](NodeId same) { return compare(scores.score(), last) ? same : kEmpty; });
    };
    const NodeId all = forest.thaw(diagram);
    const NodeId reaching = do_all_reach ? all : where(all, std::greater_equal{});
    const NodeId above = where(reaching, std::greater{});
    const std::uint64_t missing = k - size_up_to(*forest.freeze(above), k - 1, budget);
    return unite(forest, above, shortlist(forest, subtract(forest, reaching, above), missing));
  }));
}

}  // namespace zdd::detail
