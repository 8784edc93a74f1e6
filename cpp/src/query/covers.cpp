// The rows that hold given sets, which need not be frequent.
#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/buffer.hpp"
#include "zdd/patterns.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Each wanted item's rows: a bitmap where that is the smaller form, and a list elsewhere.
class ItemIndex {
 public:
  ItemIndex(const Dataset& data, std::span<const Item> wanted, Budget& budget)
      : data_(data),
        words_(data.n_rows() / 64 + 1),
        entries_(data.n_items()),
        lists_(budget),
        bitmaps_(budget),
        ticker_(budget) {
    for (const Item item : wanted) {
      if (item < entries_.size()) entries_[item].is_wanted = true;
      ticker_.tick();
    }
    for (const Item item : data.rows().items) ++entries_[item].rows, ticker_.tick();
    std::size_t listed = 0, mapped = 0;
    for (Entry& entry : entries_) {
      entry.is_bitmap = entry.rows >= words_;
      if (entry.is_wanted)
        entry.start =
            entry.is_bitmap ? std::exchange(mapped, mapped + words_) : listed += entry.rows;
    }
    lists_.grow_to(listed);
    bitmaps_ = {budget, mapped, 0};
    for (std::size_t row = data.n_rows(); row-- > 0; ticker_.tick(4))
      for (const Item item : data.rows()[row]) {
        Entry& entry = entries_[item];
        if (entry.is_wanted && entry.is_bitmap)
          bitmaps_[entry.start + row / 64] |= std::uint64_t{1} << row % 64;
        if (entry.is_wanted && !entry.is_bitmap) lists_[--entry.start] = static_cast<Item>(row);
      }
  }

  /// Calls `visit(row)` in ascending order.
  template <class Visit>
  void for_each_row(std::span<const Item> set, Visit visit) {
    if (std::ranges::any_of(set, [&](Item item) { return item >= entries_.size(); })) return;
    const auto rarest =
        std::ranges::min_element(set, {}, [&](Item item) { return entries_[item].rows; });
    if (rarest != set.end() && !entries_[*rarest].is_bitmap) {
      const Entry& entry = entries_[*rarest];
      ticker_.tick(8 + entry.rows * set.size());
      for (const Item row : std::span(lists_.data() + entry.start, entry.rows))
        if (std::ranges::all_of(set,
                                [&](Item item) { return item == *rarest || holds(row, item); }))
          visit(row);
      return;
    }
    ticker_.tick(8 + words_ * (set.size() + 8));
    for (std::size_t w = 0; w < words_; ++w) {
      std::uint64_t rows =
          w + 1 < words_ ? ~std::uint64_t{0} : (std::uint64_t{1} << data_.n_rows() % 64) - 1;
      for (const Item item : set) rows &= bitmaps_[entries_[item].start + w];
      for (; rows; rows &= rows - 1)
        visit(static_cast<Item>(64 * w + static_cast<std::size_t>(std::countr_zero(rows))));
    }
  }

 private:
  struct Entry {
    std::size_t rows = 0, start = 0;
    bool is_wanted = false, is_bitmap = false;
  };

  bool holds(Item row, Item item) const {
    const Entry& entry = entries_[item];
    return entry.is_bitmap ? bitmaps_[entry.start + row / 64] >> row % 64 & 1
                           : std::ranges::binary_search(data_.rows()[row], item);
  }

  const Dataset& data_;
  std::size_t words_;
  std::vector<Entry> entries_;
  Buffer<Item> lists_;
  Buffer<std::uint64_t> bitmaps_;
  Ticker ticker_;
};

}  // namespace

SetList covering_rows(const Dataset& data, const SetList& sets, const Limits& limits) {
  Budget budget(limits);
  ItemIndex index(data, sets.items, budget);
  SetList covers;
  Charge charge(budget);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    index.for_each_row(sets[i], [&](Item row) {
      make_room(covers.items, 1, budget);
      covers.items.push_back(row);
    });
    make_room(covers.offsets, 1, budget);
    covers.offsets.push_back(covers.items.size());
    charge.set(sets.capacity_bytes() + 2 * covers.capacity_bytes());
  }
  return covers;
}

std::vector<Count> count_each(const Dataset& data, const SetList& sets, const Limits& limits) {
  Budget budget(limits);
  ItemIndex index(data, sets.items, budget);
  std::vector<Count> counts(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i)
    index.for_each_row(sets[i], [&](Item row) { counts[i] += data.weight(row); });
  return counts;
}

}  // namespace zdd
