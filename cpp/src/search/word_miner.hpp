// Frequent sets of up to 64 rows and 64 items, where sparse searches spend most of their calls.
// Compiled for each instruction set, after kernels.hpp.
//
// A set of rows and a set of items are one word each, so a call stores nothing. Items that are set
// aside take part as items of every row.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

class WordMiner {
 public:
  static constexpr u32 kMostItems = 64;

  WordMiner(Count min_count, Forest& forest)
      : min_count_(min_count), forest_(forest), threader_(forest), ticker_(forest.budget()) {}

  /// `db` has open items, and with `aside` no more than kMostItems.
  NodeId mine(const Database& db, Aside aside) {
    const u32 lower = aside.count_below(db.levels[0], 0);
    u32 size = 0, threaded = lower;
    u64 everywhere = 0;
    for (u32 item = 0; item < db.open; ++item) {
      for (; threaded < aside.size && aside.entries[threaded].level < db.levels[item]; ++threaded) {
        everywhere |= u64{1} << size;
        levels_[size] = aside.entries[threaded].level;
        rows_[size++] = ~u64{0};
      }
      levels_[size] = db.levels[item];
      rows_[size++] = db.columns.bits[item];
    }
    bottom_ = threader_.alone(aside.first(lower));
    std::fill_n(filled_, kSlots / 64, 0);
    return threader_.thread(chain(~u64{0}, low_bits(size), everywhere), aside, threaded);
  }

 private:
  static constexpr u32 kWidth = kLanes<u64>, kSlotBits = 8, kSlots = 1 << kSlotBits;

  /// The frequent sets of `rows` over the items below `top`, which is not the lowest.
  [[gnu::always_inline]] NodeId branch(u64 rows, u32 top) {
    u64 frequent = 0, everywhere = 0;
    for (u32 at = 0; at < top; at += kWidth) {
      const Vec<u64> both = load(rows_ + at) & rows;
      frequent |= at_least<u64>(popcount(both), splat(min_count_)) << at;
      everywhere |= equal<u64>(both, splat(rows)) << at;
    }
    frequent &= (u64{1} << top) - 1;
    everywhere &= frequent;
    u64 open = frequent ^ everywhere;
    if ((open & (open - 1)) == 0) return power_set(frequent);
    for (u64 together = rows; popcount(together &= rows_[lowest_bit(open)]) >= min_count_;)
      if ((open &= open - 1) == 0) return power_set(frequent);
    return chain(rows, frequent, everywhere);
  }

  /// The same over the `frequent` items, of which some are not `everywhere` in the rows.
  NodeId chain(u64 rows, u64 frequent, u64 everywhere) {
    ticker_.tick(8 * popcount(frequent));
    const u64 open = frequent ^ everywhere, up_to_first = open ^ (open - 1);
    NodeId sets = power_set(frequent & up_to_first);
    u64 last_rows = 0;
    NodeId with = kEmpty;
    for (u64 left = frequent & ~up_to_first, last = 0; left; left &= left - 1) {
      const u32 item = lowest_bit(left);
      const u64 its_rows = rows & rows_[item];
      if (everywhere >> item & 1) {
        with = sets;
      } else if (its_rows == last_rows) {  // the last item is then in all its rows
        with = forest_.make(levels_[last], with, with);
      } else {
        with = branch(its_rows, item);
      }
      sets = forest_.make(levels_[item], with, sets);
      last_rows = everywhere >> item & 1 ? 0 : its_rows;
      last = item;
    }
    return sets;
  }

  NodeId power_set(u64 items) {
    if (items == 0) return bottom_;
    const u64 slot = items * 0x9e3779b97f4a7c15u >> (64 - kSlotBits);
    if (filled_[slot / 64] >> slot % 64 & 1 && known_[slot].items == items)
      return known_[slot].sets;
    const auto top = static_cast<u32>(63 - __builtin_clzll(items));
    const NodeId without = power_set(items ^ u64{1} << top);
    known_[slot] = {items, forest_.make(levels_[top], without, without)};
    filled_[slot / 64] |= u64{1} << slot % 64;
    return known_[slot].sets;
  }

  struct PowerSet {
    u64 items;
    NodeId sets;
  };

  Count min_count_;
  Forest& forest_;
  Threader<true> threader_;
  Ticker ticker_;
  NodeId bottom_ = kUnit;  // the family of what is set aside below all items
  u64 rows_[kMostItems] = {};
  Level levels_[kMostItems];
  u64 filled_[kSlots / 64];  // the slots of `known_` that are of this database
  PowerSet known_[kSlots];
};

}  // namespace ZDD_SIMD_NAMESPACE
