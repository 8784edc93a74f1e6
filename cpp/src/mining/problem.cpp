#include "mining/problem.hpp"

#include <bit>
#include <numeric>
#include <random>
#include <ranges>

#include "data/item_order.hpp"
#include "query/result.hpp"
#include "runtime/buffer.hpp"
#include "search/choices.hpp"

namespace zdd::detail {
namespace {

/// How many rows it takes to reach a count: of the heaviest, and of any.
struct RowsNeeded {
  std::size_t fewest, enough;

  static RowsNeeded of(const Dataset& data, std::span<const std::size_t> rows, Count count) {
    std::vector<Count> weights;
    for (const std::size_t row : rows) weights.push_back(data.weight(row));
    std::ranges::sort(weights);
    const auto needed = [&](const auto& in_order) {
      std::size_t taken = 0;
      for (Count sum = 0; sum < count && taken < weights.size();) sum += in_order[taken++];
      return taken;
    };
    return {needed(weights | std::views::reverse), needed(weights)};
  }
};

/// Those with a frequent item. The others are in no set's rows, and cost nothing.
std::vector<std::size_t> rows_in_use(const Dataset& data, Count min_count) {
  const auto is_frequent = [&](Item item) { return data.item_counts()[item] >= min_count; };
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < data.n_rows(); ++row)
    if (std::ranges::any_of(data.rows()[row], is_frequent)) rows.push_back(row);
  return rows;
}

/// Whether one in `n` seeded random sets of `rows` is all the rows of a frequent set. A sample that
/// would take long is cut short.
bool has_closed_among(const Dataset& data, std::span<const std::size_t> rows, Count min_count,
                      std::size_t n, Budget& budget) {
  const std::size_t words = data.n_items() / 64 + 1;
  Buffer<std::uint64_t> bitmaps(budget, rows.size() * words, 0);
  for (std::size_t at = 0; at < rows.size(); ++at)
    for (const Item item : data.rows()[rows[at]])
      bitmaps[at * words + item / 64] |= std::uint64_t{1} << item % 64;
  std::mt19937_64 random;
  constexpr std::size_t kWanted = 3, kLeastSample = 1 << 12, kMostWords = 20 << 20;
  std::size_t closed = 0;
  n = std::min(kWanted * n, std::max(kLeastSample, kMostWords / words));
  for (Ticker ticker(budget); n > 0 && closed < kWanted; --n, ticker.tick(words)) {
    const std::uint64_t all = UINT64_MAX >> (64 - rows.size()), chosen = random() & all;
    Count count = 0;
    for (std::uint64_t left = chosen; left; left &= left - 1)
      count += data.weight(rows[std::countr_zero(left)]);
    if (count < min_count) continue;
    std::uint64_t covering = all ^ chosen;  // other rows that have all shared items so far
    for (std::size_t w = 0; w < words && covering; ++w) {
      std::uint64_t items = UINT64_MAX;
      for (std::uint64_t left = chosen; left && items; left &= left - 1)
        items &= bitmaps[std::countr_zero(left) * words + w];
      for (std::uint64_t left = items ? covering : 0; left; left &= left - 1)
        if (items & ~bitmaps[std::countr_zero(left) * words + w]) covering ^= left & -left;
    }
    closed += covering == 0;
  }
  return closed == kWanted;
}

bool suits_row_form(const Dataset& data, const MineOptions& options, Budget& budget) {
  const Constraints& constraints = options.constraints;
  if (options.method != Method::automatic ||
      (options.target != Target::closed && options.target != Target::maximal) || options.top_k ||
      constraints.min_length != 1 || constraints.max_length || !constraints.include.empty() ||
      data.n_rows() > kMostRowsInRowForm)
    return false;
  const std::vector<std::size_t> rows = rows_in_use(data, options.min_count);
  if (rows.empty()) return false;
  const auto items = std::ranges::count_if(data.item_counts(),
                                           [&](Count count) { return count >= options.min_count; });
  return prefers_row_form(
      rows.size(), data.total_weight() > 64 && !data.weights().empty(), items,
      RowsNeeded::of(data, rows, options.min_count).enough, options.target,
      [&](std::size_t n) { return has_closed_among(data, rows, options.min_count, n, budget); });
}

bool suits_reordering(const Dataset& data, const MineOptions& options) {
  if (options.method != Method::automatic ||
      (options.order.rule == ItemOrder::Rule::rarest_first && options.order.first.empty()))
    return false;
  double entries = 0, cells = 0;
  for (const Count count : data.item_counts())
    if (count >= options.min_count)
      entries += static_cast<double>(count), cells += static_cast<double>(data.total_weight());
  return cells > 0 && prefers_reordering(entries / cells);
}

/// The closed sets of the transposed data are the closed sets' rows, and their weight is the count.
/// The search knows only lengths, so with weights it finds some that are too light.
Problem over_rows(const Dataset& data, const MineOptions& options, const SharedOrder& order,
                  Budget& budget) {
  std::vector<std::uint64_t> rows(data.n_rows());
  std::iota(rows.begin(), rows.end(), 0);
  const Dataset by_item(
      transposed(data, frequent_items(data, order->from_root(), options.min_count), budget), {},
      rows, budget.limits());
  const auto needed = RowsNeeded::of(data, rows_in_use(data, options.min_count), options.min_count);
  const Constraints enough_rows = {.min_length = needed.fewest};
  Query query(by_item, Target::closed, 1, enough_rows);
  // The maximal sets are the closed ones whose row sets are minimal among those large enough.
  if (options.target == Target::maximal) query.enough_length = needed.enough;
  return {query, std::make_shared<const Order>(arrange(by_item, {})), enough_rows, order};
}

}  // namespace

Problem Problem::of(const Dataset& data, const MineOptions& options, Budget& budget) {
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  if (options.method == Method::rowwise && options.target != Target::closed)
    throw std::invalid_argument("method 'rowwise' finds closed sets only");
  const auto order = std::make_shared<const Order>(arrange(data, options.order));
  if (suits_row_form(data, options, budget)) return over_rows(data, options, order, budget);
  // Sets that have the included items are frequent, closed or maximal in their rows as in all.
  const std::vector<Item>& include = options.constraints.include;
  const bool narrows = !include.empty() && options.target != Target::generators;
  const bool reorders = suits_reordering(data, options);
  return {{narrows ? data.take(data.rows_with(include), budget.limits()) : data, options.target,
           options.min_count, options.constraints},
          reorders ? std::make_shared<const Order>(arrange(data, {})) : order,
          options.constraints,
          nullptr,
          reorders ? order : nullptr};
}

}  // namespace zdd::detail
