#include "zdd/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "runtime/bisect.hpp"
#include "runtime/buffer.hpp"
#include "runtime/team.hpp"
#include "zdd/errors.hpp"

namespace zdd {
namespace {

using Offsets = std::span<const std::uint64_t>;

/// Calls `visit(offsets)` on runs of rows, each on a thread of its own where that pays.
void for_each_run(const SetList& rows, detail::FlatPass pass, detail::Budget& budget,
                  const auto& visit) {
  detail::in_parallel(rows.size(), pass, budget, [&](std::size_t first, std::size_t last) {
    visit(Offsets(rows.offsets).subspan(first, last - first + 1));
  });
}

/// Whether every row ascends strictly: the items then fail to rise only where a row starts.
bool rows_ascend(const SetList& rows, detail::Budget& budget) {
  std::atomic<bool> all_ascend = true;
  for_each_run(rows, {rows.items.size() / 4}, budget, [&](Offsets run) {
    const Item* const items = rows.items.data() + run.front();
    detail::Ticker ticker(budget);
    std::uint32_t falls = 0;
    ticker.in_parts(run.back() - run.front(), [&](std::size_t first, std::size_t last) {
      std::uint32_t here = 0;
      for (std::size_t i = std::max<std::size_t>(first, 1); i < last; ++i)
        here += items[i] <= items[i - 1];
      falls += here;
    });
    for (std::size_t row = 0; row + 1 < run.size(); ++row, ticker.tick())
      if (const std::size_t start = run[row] - run.front(); start > 0 && run[row] < run[row + 1])
        falls -= items[start] <= items[start - 1];
    if (falls > 0) all_ascend = false;
  });
  return all_ascend;
}

/// Of unweighted rows.
void count_items(const SetList& rows, std::vector<Count>& counts, detail::Budget& budget) {
  std::mutex mutex;
  for_each_run(rows, {rows.items.size() / 2, counts.size()}, budget, [&](Offsets run) {
    const bool is_all = run.size() == rows.offsets.size();
    detail::Buffer<Count> apart(budget, is_all ? 0 : counts.size(), 0);
    Count* const own = is_all ? counts.data() : apart.data();
    const Item* const items = rows.items.data() + run.front();
    detail::Ticker(budget).in_parts(run.back() - run.front(),
                                    [&](std::size_t first, std::size_t last) {
#pragma GCC unroll 4
                                      for (std::size_t i = first; i < last; ++i) ++own[items[i]];
                                    });
    const std::lock_guard lock(mutex);
    for (std::size_t code = 0; code < apart.size(); ++code) counts[code] += apart[code];
  });
}

/// One more than the highest code, or 0 if there is none.
std::size_t count_codes(const SetList& rows, bool are_sorted, detail::Ticker& ticker) {
  Item highest = 0;
  ticker.in_parts(are_sorted ? rows.offsets.size() : rows.items.size(),
                  [&](std::size_t at, std::size_t last) {
                    Item own = highest;
                    for (; !are_sorted && at < last; ++at) own = std::max(own, rows.items[at]);
                    for (; at < last; ++at)
                      if (rows.offsets[at] > 0)
                        own = std::max(own, rows.items[rows.offsets[at] - 1]);
                    highest = own;
                  });
  return rows.items.empty() ? 0 : highest + std::size_t{1};
}

/// Turns a block of rows into columns and back, which sorts them all with no comparison. A block
/// has enough entries to pay for the pass over the codes, and else fits the cache.
void sort_rows(Item* items, Offsets rest, std::size_t n_codes, detail::Budget& budget) {
  constexpr std::size_t kBlock = detail::kStress ? 16 : 1 << 12;
  struct Entry {
    Item item;
    std::uint32_t row;
  };
  detail::Ticker ticker(budget);
  detail::Buffer<std::uint32_t> next_of_item(budget, n_codes), next_of_row(budget);
  detail::Buffer<Entry> by_item(budget);
  while (rest.size() > 1) {
    const auto end = std::lower_bound(rest.begin(), rest.end() - 1, rest[0] + kBlock + n_codes);
    const auto n_rows = static_cast<std::uint32_t>(end - rest.begin());
    by_item.ensure(*end - rest[0]), next_of_row.ensure(n_rows);
    std::uint32_t* const next = next_of_item.data();
    std::fill_n(next, n_codes, 0);
    ticker.in_parts(*end - rest[0], [&](std::size_t first, std::size_t last) {
      for (; first < last; ++first) ++next[items[rest[0] + first]];
    });
    std::exclusive_scan(next, next + n_codes, next, std::uint32_t{0});
    for (std::uint32_t row = 0; row < n_rows; ++row) {
      next_of_row[row] = static_cast<std::uint32_t>(rest[row]);
      for (const Item item : std::span(items + rest[row], items + rest[row + 1]))
        by_item[next[item]++] = {item, row};
      ticker.tick(1 + rest[row + 1] - rest[row]);
    }
    ticker.in_parts(*end - rest[0], [&](std::size_t first, std::size_t last) {
      for (; first < last; ++first) items[next_of_row[by_item[first].row]++] = by_item[first].item;
    });
    rest = rest.subspan(n_rows);
  }
}

/// Of sorted rows.
void drop_repeats(SetList& rows, detail::Ticker& ticker) {
  Item* const items = rows.items.data();
  Item *first = items, *out = items;
  for (std::uint64_t& offset : std::span(rows.offsets).subspan(1)) {
    Item* const last = items + offset;
    ticker.tick(1 + static_cast<std::size_t>(last - first));
    for (std::int64_t previous = -1; first < last; previous = *first++) {
      *out = *first;
      out += *first != previous;
    }
    offset = static_cast<std::uint64_t>(out - items);
  }
  rows.items.resize(rows.offsets.back());
}

Count total_of(const std::vector<Count>& weights) {
  Count total = 0;
  for (const Count weight : weights) {
    if (weight == 0) throw std::invalid_argument("weights must be positive");
    if (weight > Dataset::kMaxWeight - total)
      throw std::invalid_argument("weights must sum to less than 2^63");
    total += weight;
  }
  return total;
}

}  // namespace

Dataset::Dataset(SetList rows, std::vector<Count> weights, std::vector<std::uint64_t> labels,
                 const Limits& limits) {
  if (rows.offsets.empty() || rows.offsets.front() != 0 ||
      rows.offsets.back() != rows.items.size() || !std::ranges::is_sorted(rows.offsets))
    throw std::invalid_argument("offsets must rise from 0 to the number of items");
  if (rows.size() + rows.items.size() > kMaxEntries)
    throw InputError("a dataset cannot have more than 4,000,000,000 rows and entries together");
  if (!weights.empty() && weights.size() != rows.size())
    throw std::invalid_argument("weights has " + std::to_string(weights.size()) + " values for " +
                                std::to_string(rows.size()) + " rows");
  detail::Budget budget(limits);
  detail::Ticker ticker(budget);
  const bool are_sorted = rows_ascend(rows, budget);
  const std::size_t n_codes = count_codes(rows, are_sorted, ticker);
  if (!labels.empty() && labels.size() < n_codes)
    throw std::invalid_argument("labels must have a value for each code");
  if (!are_sorted) {
    for_each_run(rows, {rows.items.size(), n_codes}, budget,
                 [&](Offsets run) { sort_rows(rows.items.data(), run, n_codes, budget); });
    if (!rows_ascend(rows, budget)) drop_repeats(rows, ticker);
  }

  const detail::Holding holding =
      budget.hold(rows.items.size() * sizeof(Item) + (rows.size() + weights.size() + n_codes) * 8);
  const Count total = weights.empty() ? rows.size() : total_of(weights);
  if (total == rows.size()) weights = {};

  std::vector<Count> counts(std::max(n_codes, labels.size()));
  if (weights.empty()) {
    count_items(rows, counts, budget);
  } else {
    for (std::size_t row = 0; row < rows.size(); ticker.tick(1 + rows[row++].size()))
      for (const Item item : rows[row]) counts[item] += weights[row];
  }
  storage_ = std::make_shared<const Storage>(Storage{
      std::move(rows), std::move(weights), std::move(labels), std::move(counts), total, holding});
}

Dataset::Dataset(const std::vector<std::vector<Item>>& rows, std::vector<Count> weights)
    : Dataset(SetList::from(rows), std::move(weights)) {}

std::uint64_t Dataset::label(Item code) const {
  return storage_->labels.empty() ? code : storage_->labels.at(code);
}

bool Dataset::holds(std::size_t row, std::span<const Item> items) const {
  return std::ranges::all_of(
      items, [&](Item item) { return std::ranges::binary_search(rows()[row], item); });
}

Dataset Dataset::take(std::span<const std::size_t> positions, const Limits& limits) const {
  detail::Budget budget(limits);
  detail::Ticker ticker(budget);
  std::size_t entries = 0;
  for (const std::size_t row : positions) {
    if (row >= n_rows()) throw std::out_of_range("there is no such row");
    entries += rows()[row].size();
    ticker.tick();
  }
  budget.require_room(entries * sizeof(Item) + positions.size() * 8);
  SetList taken;
  std::vector<Count> their_weights;
  make_room(taken.items, entries, budget);
  make_room(taken.offsets, positions.size(), budget);
  for (const std::size_t row : positions) {
    taken.push_back(rows()[row]);
    if (!weights().empty()) their_weights.push_back(weight(row));
    ticker.tick(4);
  }
  return Dataset(std::move(taken), std::move(their_weights), storage_->labels, budget.limits());
}

std::vector<std::size_t> Dataset::rows_with(std::span<const Item> items) const {
  std::vector<std::size_t> found;
  for (std::size_t row = 0; row < n_rows(); ++row)
    if (holds(row, items)) found.push_back(row);
  return found;
}

Count Dataset::count(std::span<const Item> items) const {
  Count total = 0;
  for (const std::size_t row : rows_with(items)) total += weight(row);
  return total;
}

Count Dataset::count_for_support(double support) const {
  if (!(support > 0 && support <= 1))
    throw std::invalid_argument("min_support must be above 0 and at most 1");
  // Multiplying would round the wrong way for supports such as 0.28 of 25, so search the quotient.
  return detail::first_passing(1, std::max<Count>(total_weight(), 1), [&](Count count) {
    return quotient(count, total_weight()) >= support;
  });
}

bool Dataset::operator==(const Dataset& other) const {
  return storage_ == other.storage_ ||
         (rows() == other.rows() && std::ranges::equal(weights(), other.weights()));
}

double quotient(Count a, Count b, Count c, Count d) {
  __extension__ using Wide = unsigned __int128;
  Wide numerator = Wide{a} * b, denominator = Wide{c} * d;
  if ((numerator | denominator) >> 53 == 0) return quotient(a * b, c * d);
  if (numerator == 0 || denominator == 0) return numerator ? INFINITY : 0.0;
  // Long division to 63 bits, with a sticky bit for the remainder, so that rounding happens once.
  int exponent = 0;
  for (; numerator < denominator; numerator *= 2) --exponent;
  for (; numerator / 2 >= denominator; denominator *= 2) ++exponent;
  std::uint64_t bits = 0;
  for (int i = 0; i < 63; ++i, numerator *= 2) {
    bits = 2 * bits + (numerator >= denominator);
    if (numerator >= denominator) numerator -= denominator;
  }
  return std::ldexp(static_cast<double>(bits | (numerator != 0)), exponent - 62);
}

}  // namespace zdd
