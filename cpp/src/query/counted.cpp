// Diagram operations that need the sets' counts.
#include "diagram/algebra.hpp"
#include "query/counted_copy.hpp"
#include "query/result.hpp"
#include "query/row_stack.hpp"

namespace zdd {
namespace detail {

NodeId with_count_at_least(Forest& forest, NodeId f, RowStack& rows, Count least) {
  return copy_counted(forest, f, rows, [&] { return rows.count() >= least; }, std::identity{});
}

}  // namespace detail

WeightedFamily Patterns::weighted(const Limits& limits) const {
  using namespace detail;
  Budget budget(limits);
  const Diagram& diagram = result_->over_items(budget).diagram();
  const SharedDiagram weighted = derive(diagram, budget.limits(), [&](Forest& forest, NodeId f) {
    RowStack rows(data(), diagram, result_->origin.least_count, forest.budget());
    return copy_counted(
        forest, f, rows, [&] { return rows.count() > 0; },
        [&](NodeId sets) { return reweighted(forest, sets, forest.leaf(rows.count())); });
  });
  return WeightedFamily(weighted, budget.limits());
}

}  // namespace zdd
