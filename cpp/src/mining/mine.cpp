#include "zdd/mine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "mining/long_rows.hpp"
#include "query/result.hpp"
#include "query/top.hpp"
#include "recursive/miners.hpp"
#include "search/generators.hpp"
#include "search/search.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Sets that have all of `items` are frequent, closed or maximal in these rows as in the whole.
Dataset rows_holding(const Dataset& data, std::span<const Item> items, Budget& budget) {
  SetList rows;
  std::vector<Count> weights;
  for (const std::size_t row : data.rows_with(items)) {
    rows.push_back(data.rows()[row]);
    weights.push_back(data.weight(row));
  }
  Charge(budget, rows.capacity_bytes()).set(0);
  return Dataset(std::move(rows), std::move(weights));
}

NodeId find_sets(const Dataset& all_rows, const MineOptions& options, Forest& forest,
                 Stats& stats) {
  const std::vector<Item>& included = options.constraints.include;
  const bool narrows = !included.empty() && options.target != Target::generators;
  const Dataset data = narrows ? rows_holding(all_rows, included, forest.budget()) : all_rows;
  if (options.min_count > data.total_weight()) return kEmpty;
  const Query query(data, options.target, options.min_count, options.constraints);
  if (options.method == Method::rowwise) return mine_row_wise(query, forest, stats);
  if (options.method != Method::automatic)
    return mine_column_wise(query, options.method, forest, stats);
  if (options.target == Target::generators) return find_generators(query, forest);
  return ZDD_DISPATCH(search)(query, forest, stats);
}

/// Runs `find(forest, stats)`, and makes a result of the sets that meet the constraints.
template <class Find>
Result run(const Dataset& data, const MineOptions& options, Budget& budget, Find find) {
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  Stats stats;
  try {
    const Family family(derive(
        std::make_shared<const Order>(arrange(data, options.order)), budget, [&](Forest& forest) {
          const NodeId sets = constrain(forest, find(forest, stats), options.constraints);
          account_for(forest, stats);
          return sets;
        }));
    const bool has_own_encoding = stats.output_nodes > 0;
    if (!has_own_encoding) stats.output_nodes = family.node_count();
    stats.bytes = budget.peak_bytes();
    stats.seconds = budget.seconds();
    return {family, data, options.min_count, options.min_count, stats};
  } catch (const MemoryLimitError& error) {
    throw MemoryLimitError(error.what() + std::string("; raise the threshold") +
                           long_rows_hint(data, options.min_count));
  }
}

Result mine_all(const Dataset& data, const MineOptions& options, Budget& budget) {
  Result result = run(data, options, budget, [&](Forest& forest, Stats& stats) {
    return find_sets(data, options, forest, stats);
  });
  const Constraints& c = options.constraints;
  result.is_all_frequent = options.target == Target::frequent && c.min_length <= 1 &&
                           !c.max_length && c.include.empty() && c.exclude.empty() && !c.within;
  return result;
}

/// Lowers the threshold until there are `k` sets. Each step aims at twice that many, by the trend
/// of log size against log count, and at most halves the count.
Result mine_at_least(const Dataset& data, MineOptions options, std::uint64_t k, Budget& budget) {
  const Count floor = options.min_count;
  // k sets take log2(k) items, so there is no use in starting above that many items' count.
  std::vector<Count> counts(data.item_counts().begin(), data.item_counts().end());
  std::ranges::sort(counts, std::greater{});
  const auto needed = static_cast<std::size_t>(std::bit_width(k));
  options.min_count = std::max(floor, needed > 0 && needed <= counts.size() ? counts[needed - 1]
                                      : needed                              ? 1
                                                                            : data.total_weight());
  double last_count = static_cast<double>(data.total_weight()) + 1, last_size = 1;
  while (true) {
    Result result = mine_all(data, options, budget);
    const Natural size = family_size(*result.family.diagram(), budget);
    if (size >= Natural(k) || options.min_count == floor) return result;
    const auto count = static_cast<double>(options.min_count),
               found = static_cast<double>(*size.to_uint64()) + 1;
    const double last_step = std::log(last_count / count), growth = std::log(found / last_size);
    const double wanted = std::log(2 * static_cast<double>(k) / found);
    const double step =
        std::min({std::log(2), 2 * last_step, growth > 0 ? last_step * wanted / growth : INFINITY});
    options.min_count = std::clamp(static_cast<Count>(count / std::exp(std::max(step, 1e-4))),
                                   floor, options.min_count - 1);
    last_count = count;
    last_size = found;
  }
}

}  // namespace

Patterns mine(const Dataset& data, const MineOptions& options, const Limits& limits) {
  if (options.method == Method::rowwise && options.target != Target::closed)
    throw std::invalid_argument("method 'rowwise' finds closed sets only");
  Budget budget(limits);
  if (!options.top_k) return share(mine_all(data, options, budget));
  // Which sets are maximal depends on the threshold, so it cannot be raised for those.
  Result result = options.target == Target::maximal
                      ? mine_all(data, options, budget)
                      : mine_at_least(data, options, *options.top_k, budget);
  result.min_count = options.min_count;
  result = best_of(result, *options.top_k, budget);
  result.stats.seconds = budget.seconds();
  return share(result);
}

Patterns contrast(const Dataset& cases, const Dataset& controls, const ContrastOptions& options,
                  const Limits& limits) {
  Budget budget(limits);
  const MineOptions frequent = {.min_count = options.min_count, .constraints = options.constraints};
  return share(run(cases, frequent, budget, [&](Forest& forest, Stats& stats) {
    if (options.min_count > cases.total_weight()) return kEmpty;
    const Query query(cases, Target::frequent, options.min_count, options.constraints);
    const NodeId minimal = find_minimal_contrasts(query, controls, options.max_count, forest);
    if (options.minimal) return minimal;
    const NodeId all = find_sets(cases, frequent, forest, stats);
    return subtract(forest, all, not_supersets(forest, all, minimal));
  }));
}

}  // namespace zdd
