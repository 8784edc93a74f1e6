#include "mining/problem.hpp"

#include <numeric>

#include "data/item_order.hpp"
#include "query/result.hpp"
#include "search/choices.hpp"

namespace zdd::detail {
namespace {

bool suits_row_form(const Dataset& data, const MineOptions& options) {
  const Constraints& constraints = options.constraints;
  const auto is_frequent = [&](Count count) { return count >= options.min_count; };
  return options.method == Method::automatic &&
         (options.target == Target::closed || options.target == Target::maximal) &&
         !options.top_k && constraints.min_length == 1 && !constraints.max_length &&
         constraints.include.empty() && data.weights().empty() &&
         data.n_rows() <= kMostRowsInRowForm &&
         prefers_row_form(data.n_rows(), std::ranges::count_if(data.item_counts(), is_frequent),
                          options.min_count);
}

/// The closed sets of the transposed data are the closed sets' rows, and their length is the count.
Problem over_rows(const Dataset& data, const MineOptions& options, const SharedOrder& order) {
  std::vector<std::uint64_t> rows(data.n_rows());
  std::iota(rows.begin(), rows.end(), 0);
  const Dataset by_item(
      transposed(data, frequent_items(data, order->from_root(), options.min_count)), {}, rows);
  const Constraints enough_rows = {.min_length = options.min_count};
  Query query(by_item, Target::closed, 1, enough_rows);
  // The maximal sets are the closed ones whose row sets are minimal among those large enough.
  if (options.target == Target::maximal) query.enough_length = options.min_count;
  return {query, std::make_shared<const Order>(arrange(by_item, {})), enough_rows, order};
}

}  // namespace

Problem Problem::of(const Dataset& data, const MineOptions& options, Budget& budget) {
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  if (options.method == Method::rowwise && options.target != Target::closed)
    throw std::invalid_argument("method 'rowwise' finds closed sets only");
  const auto order = std::make_shared<const Order>(arrange(data, options.order));
  if (suits_row_form(data, options)) return over_rows(data, options, order);
  // Sets that have the included items are frequent, closed or maximal in their rows as in all.
  const std::vector<Item>& include = options.constraints.include;
  const bool narrows = !include.empty() && options.target != Target::generators;
  return {{narrows ? data.take(data.rows_with(include), budget.limits()) : data, options.target,
           options.min_count, options.constraints},
          order,
          options.constraints};
}

}  // namespace zdd::detail
