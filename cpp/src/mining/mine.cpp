#include "zdd/mine.hpp"

#include <algorithm>
#include <functional>

#include "data/item_order.hpp"
#include "diagram/filter.hpp"
#include "recursive/miners.hpp"
#include "search/search.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Names the rows that are far longer than the rest: at a low count, a few such rows can need more
/// nodes than all the others together.
std::string long_rows_hint(const Dataset& data, Count min_count) {
  constexpr std::size_t kNamed = 5, kLeastLength = 30, kTimesMedian = 5;
  std::vector<std::pair<std::size_t, std::size_t>> lengths;  // with the row
  for (std::size_t row = 0; row < data.n_rows(); ++row) {
    const auto is_frequent = [&](Item item) { return data.item_counts()[item] >= min_count; };
    lengths.emplace_back(std::ranges::count_if(data.rows()[row], is_frequent), row);
  }
  if (lengths.empty()) return "";
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  const std::size_t usual = median->first, least = std::max(kLeastLength, kTimesMedian * usual);
  std::erase_if(lengths, [&](const auto& entry) { return entry.first < least; });
  if (lengths.empty()) return "";
  std::ranges::stable_sort(lengths, std::greater{});
  std::string hint = ", or drop the longest rows. A typical row has " + std::to_string(usual) +
                     " frequent items, but " + std::to_string(lengths.size()) + " have " +
                     std::to_string(least) + " or more:";
  lengths.resize(std::min(lengths.size(), kNamed));
  for (const auto& [length, row] : lengths)
    hint += " row " + std::to_string(row) + " (" + std::to_string(length) + "),";
  return hint + " counting from 0";
}

SharedDiagram run(const Dataset& data, const MineOptions& options, Budget& budget, Stats& stats) {
  const auto order = std::make_shared<const Order>(arrange(data, options.order));
  const Query query = {data, options.target, options.min_count};
  return derive(order, budget, [&](Forest& forest) {
    if (options.min_count > data.total_weight()) return kEmpty;
    NodeId found = kEmpty;
    if (options.method == Method::automatic) {
      found = ZDD_DISPATCH(search)(query, forest, stats);
    } else if (options.method == Method::rowwise) {
      found = mine_row_wise(query, forest, stats);
    } else {
      found = mine_column_wise(query, options.method, forest, stats);
    }
    const NodeId sets = constrain(forest, found, options.constraints);
    account_for(forest, stats);
    return sets;
  });
}

}  // namespace

Patterns mine(const Dataset& data, const MineOptions& options, const Limits& limits) {
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  if (options.method == Method::rowwise && options.target != Target::closed)
    throw std::invalid_argument("method 'rowwise' finds closed sets only");
  Budget budget(limits);
  Stats stats;
  try {
    const Family family(run(data, options, budget, stats));
    if (stats.output_nodes == 0) stats.output_nodes = family.node_count();
    stats.bytes = budget.peak_bytes();
    stats.seconds = budget.seconds();
    return Patterns(family, data, options.min_count, stats);
  } catch (const MemoryLimitError& error) {
    throw MemoryLimitError(std::string(error.what()) + "; raise the threshold" +
                           long_rows_hint(data, options.min_count));
  }
}

}  // namespace zdd
