#include "zdd/sparseness.hpp"

#include <cmath>

#include "add/add_size.hpp"
#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/fold.hpp"
#include "runtime/growing.hpp"

namespace zdd {
namespace detail {

SharedDiagram diagram_of_rows(const Dataset& data, const ItemOrder& order, Budget& budget) {
  return derive(std::make_shared<const Order>(arrange(data, order)), budget,
                [&](Forest& forest) { return forest.build_weighted(data.rows(), data.weights()); });
}

// A zero-suppressed diagram skips a level where the item must be absent, and an ADD skips one where
// it does not matter. So each non-zero node stands in the ADD under a chain of "absent" tests that
// reaches up to its highest parent, and is itself there unless its two children are the same.
Sparseness add_size(const Diagram& rows, Budget& budget) {
  const Level items = rows.order->height();
  Buffer<Level> highest_parent(budget, rows.size(), 0);
  highest_parent[rows.root] = items + 1;
  std::uint64_t inner = 0, leaves = 0;
  Ticker ticker(budget);
  for (NodeId id = rows.root; id > kEmpty; --id, ticker.tick()) {
    const Node node = rows[id];
    if (highest_parent[id] == 0) continue;  // no set weighs 1
    inner += highest_parent[id] - node.level - 1;
    if (node.level == 0) {
      ++leaves;
      continue;
    }
    inner += node.hi != node.lo;
    for (const NodeId child : {node.hi, node.lo})
      highest_parent[child] = std::max(highest_parent[child], node.level);
  }
  leaves += items >= 64 || family_size(rows, budget) < Natural(std::uint64_t{1} << items);  // zero
  const double cells = static_cast<double>(*total_weight(rows, budget).to_uint64()) * items;
  return {inner + leaves, leaves,
          cells > 0 ? 100 * static_cast<double>(inner + leaves) / cells : NAN};
}

}  // namespace detail

using namespace detail;

Sparseness sparseness(const Dataset& data, const ItemOrder& order, const Limits& limits) {
  Budget budget(limits);
  return add_size(*diagram_of_rows(data, order, budget), budget);
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> growth(const Dataset& data,
                                                            const ItemOrder& order,
                                                            std::size_t points,
                                                            const Limits& limits) {
  Budget budget(limits);
  const auto variables = std::make_shared<const Order>(arrange(data, order));
  points = std::min(points, data.n_rows());
  std::vector<std::pair<std::uint64_t, std::uint64_t>> curve;
  SharedDiagram so_far;
  for (std::size_t point = 1, read = 0; point <= points; ++point) {
    SetList rows;
    std::vector<Count> weights;
    for (; read < point * data.n_rows() / points; ++read) {
      append(rows, data.rows()[read], budget);
      weights.push_back(data.weight(read));
    }
    // A new forest each time leaves the last one's garbage behind.
    so_far = derive(variables, budget, [&](Forest& forest) {
      const NodeId before = so_far ? forest.thaw(*so_far) : kEmpty;
      return add(forest, before, forest.build_weighted(rows, weights));
    });
    curve.emplace_back(read, add_size(*so_far, budget).nodes);
    budget.report_progress(static_cast<double>(point) / static_cast<double>(points));
    budget.check();
  }
  return curve;
}

}  // namespace zdd
