#include "mining/problem.hpp"

#include <numeric>

#include "data/item_order.hpp"
#include "query/row_form.hpp"
#include "runtime/growing.hpp"

namespace zdd::detail {
namespace {

/// Sets that have all of `items` are frequent, closed or maximal in these rows as in the whole.
Dataset rows_holding(const Dataset& data, std::span<const Item> items, Budget& budget) {
  SetList rows;
  Ticker ticker(budget);
  std::vector<Count> weights;
  for (std::size_t row = 0; row < data.n_rows(); ++row, ticker.tick(4)) {
    if (!data.holds(row, items)) continue;
    append(rows, data.rows()[row], budget);
    make_room(weights, 1, budget);
    weights.push_back(data.weight(row));
  }
  budget.require_room(rows.capacity_bytes());
  return Dataset(std::move(rows), std::move(weights), {}, budget.limits());
}

/// A search over rows finds the sets of every count, so it pays only at low thresholds.
bool suits_row_form(const Dataset& data, const MineOptions& options) {
  constexpr std::size_t kItemsPerRow = kStress ? 1 : 16, kPercent = kStress ? 60 : 28;
  const Constraints& constraints = options.constraints;
  const bool is_plain = options.method == Method::automatic &&
                        (options.target == Target::closed || options.target == Target::maximal) &&
                        !options.top_k && constraints.min_length == 1 && !constraints.max_length &&
                        constraints.include.empty() && data.weights().empty();
  const auto is_frequent = [&](Count count) { return count >= options.min_count; };
  return is_plain && data.n_rows() <= RowForm::kMostRows &&
         options.min_count <= data.n_rows() * kPercent / 100 &&
         static_cast<std::size_t>(std::ranges::count_if(data.item_counts(), is_frequent)) >=
             kItemsPerRow * data.n_rows();
}

}  // namespace

Query Problem::query() const {
  Query query(data, options.target, options.min_count, options.constraints);
  if (wants_fewest_rows) query.enough_length = query.min_length;
  return query;
}

Problem::Problem(const Dataset& all_rows, const MineOptions& asked, Budget& budget)
    : data(all_rows),
      options(asked),
      order(std::make_shared<const Order>(arrange(all_rows, asked.order))),
      item_order(order) {
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  if (options.method == Method::rowwise && options.target != Target::closed)
    throw std::invalid_argument("method 'rowwise' finds closed sets only");
  if (suits_row_form(data, options)) {
    is_over_rows = true;
    wants_fewest_rows = options.target == Target::maximal;
    std::vector<std::uint64_t> rows(data.n_rows());
    std::iota(rows.begin(), rows.end(), 0);
    data = Dataset(transposed(data, frequent_items(data, order->from_root(), options.min_count)),
                   {}, rows);
    options = {.target = Target::closed, .constraints = {.min_length = options.min_count}};
    order = std::make_shared<const Order>(arrange(data, {}));
  } else if (!options.constraints.include.empty() && options.target != Target::generators) {
    data = rows_holding(data, options.constraints.include, budget);
  }
}

}  // namespace zdd::detail
