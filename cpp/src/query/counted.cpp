// Diagram operations that need the sets' counts.
#include "diagram/algebra.hpp"
#include "query/result.hpp"
#include "query/row_stack.hpp"

namespace zdd {
namespace detail {
namespace {

/// Rebuilds a family while the rows follow its paths. It drops the sets below count `least`, and
/// replaces each subfamily whose sets all have one count by `finish(subfamily, count)`.
template <class Finish>
class CountedCopy {
 public:
  CountedCopy(Forest& forest, RowStack& rows, Count least, Finish finish)
      : forest_(forest),
        rows_(rows),
        least_(least),
        finish_(finish),
        cache_(forest.budget(), 1 << 18),
        ticker_(forest.budget()) {}

  /// Items in all the prefix's rows leave the rows as they are, so the same node is met with the
  /// same rows again and again: hence the cache.
  NodeId operator()(NodeId f) {
    if (f == kEmpty || rows_.count() < least_) return kEmpty;
    const Node n = forest_[f];
    if (f == kUnit || rows_.is_settled(n.level)) return finish_(f, rows_.count());
    const Cache<1>::Key key = {{rows_.rows_id()}, f};
    if (const auto known = cache_.find(key)) return *known;
    ticker_.tick(8);
    const NodeId lo = (*this)(n.lo);
    rows_.enter(n.level);
    const NodeId hi = (*this)(n.hi);
    rows_.leave();
    return cache_.remember(key, forest_.make(n.level, hi, lo));
  }

 private:
  Forest& forest_;
  RowStack& rows_;
  Count least_;
  Finish finish_;
  Cache<1> cache_;
  Ticker ticker_;
};

}  // namespace

NodeId with_count_at_least(Forest& forest, NodeId f, RowStack& rows, Count least) {
  return CountedCopy(forest, rows, least, [](NodeId sets, Count) { return sets; })(f);
}

}  // namespace detail

WeightedFamily Patterns::weighted(const Limits& limits) const {
  using namespace detail;
  Budget budget(limits);
  const Diagram& diagram = result_->over_items(budget).diagram();
  const SharedDiagram weighted = derive(diagram, budget.limits(), [&](Forest& forest, NodeId f) {
    RowStack rows(data(), diagram, result_->origin.least_count, forest.budget());
    const auto weigh = [&](NodeId sets, Count count) {
      return reweighted(forest, sets, forest.leaf(count));
    };
    return CountedCopy(forest, rows, 0, weigh)(f);
  });
  return WeightedFamily(weighted, budget.limits());
}

}  // namespace zdd
