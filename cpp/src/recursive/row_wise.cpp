// Section 5 of the paper. The input diagram holds each item's set of rows, and proposes sets of
// rows; a bitmap of items follows each, and is a closed itemset.
//
// The paper stops a row set at the threshold, which misses closed sets of higher count. This goes
// on past it, and visits only closed row sets, so that each itemset is found once.
#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "recursive/miners.hpp"
#include "runtime/arena.hpp"

namespace zdd::detail {
namespace {

using Word = std::uint64_t;

class RowEnumeration {
 public:
  /// Level `r + 1` of `row_forest` is row `r`.
  RowEnumeration(const Query& query, const Order& item_order, Forest& row_forest)
      : data_(query.data),
        min_count_(query.min_count),
        forest_(row_forest),
        items_(frequent_items(data_, item_order.from_root(), min_count_)),
        words_(items_.size() / 64 + 1),
        items_of_row_(forest_.budget(), data_.n_rows() * words_, 0),
        weight_below_(forest_.budget()),
        tables_(forest_.budget()),
        stack_(forest_.budget()),
        tables_charge_(forest_.budget()),
        charge_(forest_.budget()),
        ticker_(forest_.budget()) {
    std::ranges::reverse(items_);
  }

  SetList closed_sets() {
    const NodeId candidates = forest_.build(transpose());
    std::vector<Part> all;
    for (std::size_t first = 0; first < items_.size(); first += 64)
      all.push_back(
          {first / 64, ~Word{0} >> (64 - std::min<std::size_t>(64, items_.size() - first))});
    if (!all.empty()) grow(candidates, all, min_count_);
    const auto is_everywhere = [&](Item item) {
      return data_.item_counts()[item] == data_.total_weight();
    };
    if (std::ranges::none_of(items_, is_everywhere)) found_.push_back({});
    return std::move(found_);
  }

 private:
  /// A word of an item bitmap. Deep bitmaps are sparse, so only their non-zero words are kept.
  struct Part {
    std::size_t word;
    Word bits;
  };
  using Bitmap = std::span<const Part>;

  /// Fills the tables by row, and returns each item's rows.
  SetList transpose() {
    constexpr std::size_t kBytesPerRow = sizeof(reachable_[0]) + 2 * sizeof(Count);
    Budget& budget = forest_.budget();
    std::vector<std::uint32_t> index_of(data_.n_items(), UINT32_MAX);
    for (std::uint32_t i = 0; i < items_.size(); ++i) index_of[items_[i]] = i;
    const auto for_each_entry = [&](auto visit) {
      for (Item row = 0; row < data_.n_rows(); ticker_.tick(4 + 4 * data_.rows()[row++].size()))
        for (const Item item : data_.rows()[row])
          if (index_of[item] != UINT32_MAX) visit(row, index_of[item]);
    };
    SetList rows_of = {std::vector<std::uint64_t>(items_.size() + 1)};
    for_each_entry([&](Item, std::uint32_t i) { ++rows_of.offsets[i + 1]; });
    std::partial_sum(rows_of.offsets.begin(), rows_of.offsets.end(), rows_of.offsets.begin());
    const std::size_t entries = rows_of.offsets.back();
    tables_charge_.set(data_.n_rows() * kBytesPerRow + entries * sizeof(Item));
    weight_below_.grow_to(entries);
    pad_with_zeros(rows_of.items, entries, budget);
    pad_with_zeros(row_starts_, data_.n_rows() + 1, budget);
    pad_with_zeros(total_below_, data_.n_rows() + 1, budget);
    reachable_.reserve(data_.n_rows());

    std::vector<std::uint64_t> next = rows_of.offsets;
    std::vector<Count> weight(items_.size());
    std::size_t entry = 0;
    for_each_entry([&](Item row, std::uint32_t i) {
      items_of_row_[row * words_ + i / 64] |= Word{1} << i % 64;
      rows_of.items[next[i]++] = row;
      weight_below_[entry++] = {i, weight[i] += data_.weight(row)};
      ++row_starts_[row + 1];
    });
    for (std::size_t row = 0; row < data_.n_rows(); ++row, ticker_.tick(8)) {
      row_starts_[row + 1] += row_starts_[row];
      total_below_[row + 1] = total_below_[row] + data_.weight(row);
      reachable_.emplace_back();
    }
    return rows_of;
  }

  /// The items of `row` that it and the rows below can still give `needed` more weight.
  const Word* reachable(std::size_t row, Count needed) {
    const Word* const own = items_of_row_.data() + row * words_;
    if (needed == 0) return own;
    if (const auto known = reachable_[row].find(needed); known != reachable_[row].end())
      return known->second;
    Word* const bits =
        tables_.allocate_zeroed<Word>(words_);  // charged, with slack enough for the map's entry
    for (const auto& [i, weight] : std::span(weight_below_.data() + row_starts_[row],
                                             weight_below_.data() + row_starts_[row + 1]))
      bits[i / 64] |= Word{weight >= needed} << i % 64;
    return reachable_[row][needed] = bits;
  }

  bool holds_all(std::size_t row, Bitmap items) const {
    const Word* const own = items_of_row_.data() + row * words_;
    return std::ranges::all_of(items,
                               [&](Part part) { return (part.bits & ~own[part.word]) == 0; });
  }

  /// DB-merging takes out the rows above `row`. It is put off until a branch needs the result.
  NodeId merged_down_to(std::size_t row, NodeId candidates) {
    for (Node top; (top = forest_[candidates]).level > row + 1;)
      candidates = unite(forest_, top.hi, top.lo);
    return candidates;
  }

  /// Extends a row set, which `items` all have, by the rows of `candidates`.
  void grow(NodeId candidates, Bitmap items, Count needed) {
    const std::size_t skipped_before = skipped_.size();
    const Arena::Mark mark = stack_.mark();
    Part* const shared = stack_.allocate<Part>(items.size());
    bool is_closed = true;
    for (std::size_t row = forest_[candidates].level;
         is_closed && row > 0 && total_below_[row] >= needed;) {
      --row;
      ticker_.tick(8 + items.size() + skipped_.size());
      const Word* const allowed = reachable(row, needed);
      std::size_t size = 0;
      for (const Part part : items) {
        shared[size] = {part.word, part.bits & allowed[part.word]};
        size += shared[size].bits != 0;
      }
      if (size == 0) continue;
      const Bitmap narrowed(shared, size);
      // If a skipped row has these items too, they were found when that row was taken.
      if (std::ranges::none_of(skipped_,
                               [&](std::size_t skipped) { return holds_all(skipped, narrowed); })) {
        candidates = merged_down_to(row, candidates);
        grow(forest_[candidates].hi, narrowed, needed - std::min(needed, data_.weight(row)));
      }
      // Jump to the closure: a row that has all the items cannot be skipped.
      is_closed = !holds_all(row, items);
      skipped_.push_back(row);
    }
    skipped_.resize(skipped_before);
    stack_.rewind(mark);
    if (is_closed && needed == 0) record(items);
  }

  void record(Bitmap items) {
    make_room(found_.items, 64 * items.size(), forest_.budget());
    make_room(found_.offsets, 1, forest_.budget());
    for (const Part part : items)
      for (Word left = part.bits; left; left &= left - 1)
        found_.items.push_back(
            items_[64 * part.word + static_cast<std::size_t>(std::countr_zero(left))]);
    found_.offsets.push_back(found_.items.size());
    charge_.set(found_.capacity_bytes());
  }

  const Dataset& data_;
  Count min_count_;
  Forest& forest_;
  std::vector<Item> items_;  // the frequent ones, in the output's order
  std::size_t words_;
  Buffer<Word> items_of_row_;
  // By row, for each of its items: the weight of the item's rows up to this one.
  struct ItemWeight {
    std::size_t item;
    Count weight;
  };
  Buffer<ItemWeight> weight_below_;
  std::vector<std::size_t> row_starts_;  // in `weight_below_`
  std::vector<Count> total_below_;       // by level
  std::vector<std::unordered_map<Count, const Word*>> reachable_;
  Arena tables_, stack_;
  std::vector<std::size_t> skipped_;
  SetList found_;
  Charge tables_charge_, charge_;
  Ticker ticker_;
};

}  // namespace

NodeId mine_row_wise(const Query& query, Forest& forest, Stats& stats) {
  Budget& budget = forest.budget();
  const Charge for_order(budget, 3 * query.data.n_rows() * sizeof(Item));
  std::vector<Item> rows(query.data.n_rows());
  std::iota(rows.rbegin(), rows.rend(), 0);
  const SetList closed = with_stack(budget, 2 * recursion_bytes(rows.size()), [&] {
    Forest row_forest(std::make_shared<const Order>(rows), budget);
    SetList sets = RowEnumeration(query, *forest.order(), row_forest).closed_sets();
    account_for(row_forest, stats);
    return sets;
  });
  const Charge charge(budget, closed.capacity_bytes());
  return forest.build(closed);
}

}  // namespace zdd::detail
