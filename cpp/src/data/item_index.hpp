#pragma once

#include <algorithm>
#include <bit>
#include <ranges>

#include "runtime/buffer.hpp"
#include "zdd/dataset.hpp"

namespace zdd::detail {

/// The baseline has no instruction for it, and its library call is slower than this.
inline Count count_bits(std::uint64_t x) {
  x -= x >> 1 & 0x5555555555555555u;
  x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
  return ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56;
}

/// Some of the 64 rows from row `64 * word` on.
struct RowBits {
  std::size_t word;
  std::uint64_t rows;
};

/// Each wanted item's rows: a bitmap, or a list where that is much smaller.
class ItemIndex {
 public:
  /// All are wanted.
  ItemIndex(const Dataset& data, Budget& budget)
      : ItemIndex(data, std::views::iota(Item{0}, static_cast<Item>(data.n_items())), budget) {}

  ItemIndex(const Dataset& data, const std::ranges::range auto& wanted, Budget& budget)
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
    // Bitmaps are quicker to test, so while all would fit a processor's cache they may be the
    // larger.
    const std::size_t words_per_row = words_ * entries_.size() <= kFewWords ? 16 : 1;
    std::size_t listed = 0, mapped = 0;
    for (Entry& entry : entries_) {
      entry.is_bitmap = entry.rows * words_per_row >= words_;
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

  const Dataset& data() const { return data_; }

  /// The first row from `from` on that holds `set`, lacks the item `lacking`, and passes `test`.
  template <class Test>
  Item find_row(std::span<const Item> set, Item lacking, Item from, Ticker& ticker,
                Test test) const {
    const bool lacks_bitmap = lacking < entries_.size() && entries_[lacking].is_bitmap;
    Item found = kNone;
    find_word(set, from, ticker, [&](RowBits bits) {
      if (lacks_bitmap) bits.rows &= ~word(lacking, bits.word);
      for (; bits.rows && found == kNone; bits.rows &= bits.rows - 1) {
        const auto row = static_cast<Item>(64 * bits.word + std::countr_zero(bits.rows));
        if ((lacks_bitmap || !holds(row, lacking)) && test(row)) found = row;
      }
      return found != kNone;
    });
    return found;
  }

  /// Calls `visit(row)` for the rows that hold `set`, in ascending order.
  void for_each_row(std::span<const Item> set, Ticker& ticker, const auto& visit) const {
    find_row(set, kNone, 0, ticker, [&](Item row) { return visit(row), false; });
  }
  /// The same with `visit(RowBits)`.
  void for_each_word(std::span<const Item> set, Ticker& ticker, const auto& visit) const {
    find_word(set, 0, ticker, [&](RowBits bits) { return visit(bits), false; });
  }

  Count weight(RowBits bits) const {
    if (data_.weights().empty()) return count_bits(bits.rows);
    Count sum = 0;
    for (; bits.rows; bits.rows &= bits.rows - 1)
      sum += data_.weight(64 * bits.word + std::countr_zero(bits.rows));
    return sum;
  }
  Count count(std::span<const Item> set, Ticker& ticker) const {
    Count sum = 0;
    for_each_word(set, ticker, [&](RowBits bits) { sum += weight(bits); });
    return sum;
  }

  bool holds(Item row, Item item) const {
    if (item >= entries_.size()) return false;
    return entries_[item].is_bitmap ? word(item, row / 64) >> row % 64 & 1
                                    : std::ranges::binary_search(data_.rows()[row], item);
  }

 private:
  static constexpr std::size_t kFewWords = kStress ? 0 : 1 << 22;

  struct Entry {
    std::size_t rows = 0, start = 0;
    bool is_wanted = false, is_bitmap = false;
  };

  /// Goes through the rows from `from` on that hold `set`, until `is_found(RowBits)`.
  void find_word(std::span<const Item> set, Item from, Ticker& ticker, const auto& is_found) const {
    ticker.tick(8);
    const Entry* rarest = nullptr;
    for (const Item item : set) {
      if (item >= entries_.size()) return;
      if (!rarest || entries_[item].rows < rarest->rows) rarest = &entries_[item];
    }
    if (rarest && !rarest->is_bitmap) {
      const std::span rows(lists_.data() + rarest->start, rarest->rows);
      for (const Item row : std::span(std::ranges::lower_bound(rows, from), rows.end())) {
        ticker.tick(set.size());
        const auto is_held = [&](Item item) {
          return &entries_[item] == rarest || holds(row, item);
        };
        if (std::ranges::all_of(set, is_held) &&
            is_found(RowBits{row / 64, std::uint64_t{1} << row % 64}))
          return;
      }
      return;
    }
    std::uint64_t rows = ~std::uint64_t{0} << from % 64;
    for (std::size_t w = from / 64; w < words_; ++w, rows = ~std::uint64_t{0}) {
      ticker.tick(set.size() + 2);
      if (w + 1 == words_) rows &= (std::uint64_t{1} << data_.n_rows() % 64) - 1;
      for (const Item item : set) rows &= word(item, w);
      if (rows && is_found(RowBits{w, rows})) return;
    }
  }

  std::uint64_t word(Item item, std::size_t w) const { return bitmaps_[entries_[item].start + w]; }

  Dataset data_;
  std::size_t words_;
  std::vector<Entry> entries_;
  Buffer<Item> lists_;
  Buffer<std::uint64_t> bitmaps_;
};

}  // namespace zdd::detail
