#pragma once

#include <algorithm>
#include <bit>

#include "runtime/buffer.hpp"
#include "zdd/dataset.hpp"

namespace zdd::detail {

/// Each wanted item's rows: a bitmap where that is the smaller form, and a list elsewhere.
class ItemIndex {
 public:
  ItemIndex(const Dataset& data, std::span<const Item> wanted, Budget& budget)
      : data_(data),
        words_(data.n_rows() / 64 + 1),
        entries_(data.n_items()),
        lists_(budget),
        bitmaps_(budget) {
    Ticker ticker(budget);
    for (const Item item : wanted) {
      if (item < entries_.size()) entries_[item].is_wanted = true;
      ticker.tick();
    }
    for (const Item item : data.rows().items) ++entries_[item].rows, ticker.tick();
    std::size_t listed = 0, mapped = 0;
    for (Entry& entry : entries_) {
      entry.is_bitmap = entry.rows >= words_;
      if (entry.is_wanted)
        entry.start =
            entry.is_bitmap ? std::exchange(mapped, mapped + words_) : listed += entry.rows;
    }
    lists_.grow_to(listed);
    bitmaps_ = {budget, mapped, 0};
    for (std::size_t row = data.n_rows(); row-- > 0; ticker.tick(4))
      for (const Item item : data.rows()[row]) {
        Entry& entry = entries_[item];
        if (entry.is_wanted && entry.is_bitmap)
          bitmaps_[entry.start + row / 64] |= std::uint64_t{1} << row % 64;
        if (entry.is_wanted && !entry.is_bitmap) lists_[--entry.start] = static_cast<Item>(row);
      }
  }

  static constexpr Item kNone = UINT32_MAX;

  /// The first row from `from` on that holds `set`, lacks the item `lacking`, and passes `test`.
  template <class Test>
  Item find_row(std::span<const Item> set, Item lacking, Item from, Ticker& ticker,
                Test test) const {
    const auto passes = [&](Item row) {
      return (lacking == kNone || !holds(row, lacking)) && test(row);
    };
    const auto rarest =
        std::ranges::min_element(set, {}, [&](Item item) { return entries_[item].rows; });
    if (rarest != set.end() && !entries_[*rarest].is_bitmap) {
      const std::span rows(lists_.data() + entries_[*rarest].start, entries_[*rarest].rows);
      for (const Item row : std::span(std::ranges::lower_bound(rows, from), rows.end())) {
        ticker.tick(set.size());
        const auto is_held = [&](Item item) { return item == *rarest || holds(row, item); };
        if (std::ranges::all_of(set, is_held) && passes(row)) return row;
      }
      return kNone;
    }
    std::uint64_t rows = ~std::uint64_t{0} << from % 64;
    for (std::size_t w = from / 64; w < words_; ++w, rows = ~std::uint64_t{0}) {
      ticker.tick(set.size() + 8);
      if (w + 1 == words_) rows &= (std::uint64_t{1} << data_.n_rows() % 64) - 1;
      if (lacking != kNone && entries_[lacking].is_bitmap) rows &= ~word(lacking, w);
      for (const Item item : set) rows &= word(item, w);
      for (; rows; rows &= rows - 1)
        if (const auto row = static_cast<Item>(64 * w + std::countr_zero(rows)); passes(row))
          return row;
    }
    return kNone;
  }

  /// Calls `visit(row)` for the rows that hold `set`, in ascending order.
  template <class Visit>
  void for_each_row(std::span<const Item> set, Ticker& ticker, Visit visit) const {
    ticker.tick(8);
    if (std::ranges::any_of(set, [&](Item item) { return item >= entries_.size(); })) return;
    find_row(set, kNone, 0, ticker, [&](Item row) { return visit(row), false; });
  }

  bool holds(Item row, Item item) const {
    return entries_[item].is_bitmap ? word(item, row / 64) >> row % 64 & 1
                                    : std::ranges::binary_search(data_.rows()[row], item);
  }

 private:
  struct Entry {
    std::size_t rows = 0, start = 0;
    bool is_wanted = false, is_bitmap = false;
  };

  std::uint64_t word(Item item, std::size_t w) const { return bitmaps_[entries_[item].start + w]; }

  const Dataset& data_;
  std::size_t words_;
  std::vector<Entry> entries_;
  Buffer<Item> lists_;
  Buffer<std::uint64_t> bitmaps_;
};

}  // namespace zdd::detail
