// The search on up to 64 rows and 64 items, where sparse and wide data spend most of their calls.
// Compiled for each instruction set, after kernels.hpp.
//
// A set of rows and a set of items are one word each, so a call stores nothing. Items that are set
// aside take part as items of every row.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <Target target, bool has_goal>
class WordMiner {
 public:
  static constexpr bool kFrequent = target == Target::frequent;
  static constexpr u32 kMostItems = 64;

  WordMiner(Forest& forest, CountGoal* goal)
      : goal_(goal), forest_(forest), threader_(forest), ticker_(forest.budget()) {}

  /// `db` has open items, and with `aside` no more than kMostItems.
  NodeId mine(const Database& db, Aside aside, Count min_count) {
    min_count_ = min_count;
    const u32 lower = aside.count_below(db.levels[0], 0);
    u32 size = 0;
    u64 everywhere = 0;
    const u32 threaded = aside.interleave(db, lower, [&](Level level, u32 item) {
      everywhere |= u64{item == Aside::kNotOpen} << size;
      levels_[size] = level;
      rows_[size++] = item == Aside::kNotOpen ? ~u64{0} : db.columns.bits[item];
    });
    for (u32 item = db.open; item < db.size; ++item)
      rows_[size + item - db.open] = db.columns.bits[item];
    bottom_ = threader_.alone(aside.first(lower));
    std::fill_n(filled_, kSlots / 64, 0);
    const u64 items = low_bits(size), passed = low_bits(size + db.size - db.open) ^ items;
    const NodeId sets =
        kFrequent ? chain(~u64{0}, items, everywhere)
                  : closure_chain(~u64{0}, db.total, items ^ everywhere, passed, everywhere);
    return threader_.thread(sets, aside, threaded);
  }

 private:
  static constexpr u32 kWidth = kLanes<u64>, kSlotBits = 8, kSlots = 1 << kSlotBits;

  /// Which items are frequent in `rows`, and which are in all of them. It is right below `top`.
  [[gnu::always_inline]] std::pair<u64, u64> classify(u64 rows, u32 top) const {
    u64 frequent = 0, everywhere = 0;
    for (u32 at = 0; at < top; at += kWidth) {
      const Vec<u64> both = load(rows_ + at) & rows;
      frequent |= at_least<u64>(popcount(both), splat(min_count_)) << at;
      everywhere |= equal<u64>(both, splat(rows)) << at;
    }
    return {frequent, everywhere};
  }

  /// The rows that have all of `items`, or 0 if they are too few.
  u64 rows_with_all(u64 rows, u64 items) const {
    for (; items; items &= items - 1)
      if (popcount(rows &= rows_[lowest_bit(items)]) < min_count_) return 0;
    return rows;
  }

  /// The frequent sets of `rows` over the items below `top`, which is not the lowest.
  [[gnu::always_inline]] NodeId branch(u64 rows, u32 top) {
    auto [frequent, everywhere] = classify(rows, top);
    frequent &= (u64{1} << top) - 1;
    everywhere &= frequent;
    const u64 open = frequent ^ everywhere;
    if ((open & (open - 1)) == 0 || rows_with_all(rows, open)) return alone(frequent);
    return chain(rows, frequent, everywhere);
  }

  /// The same over the `frequent` items, of which some are not `everywhere` in the rows.
  NodeId chain(u64 rows, u64 frequent, u64 everywhere) {
    ticker_.tick(8 * popcount(frequent));
    const u64 open = frequent ^ everywhere, up_to_first = open ^ (open - 1);
    NodeId sets = alone(frequent & up_to_first);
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

  bool takes(Count count) { return !has_goal || goal_->takes(count); }

  /// The closed or maximal sets of `rows`, which have some `open` items. Rows with none may have no
  /// number, but are in `count`.
  NodeId closure_chain(u64 rows, Count count, u64 open, u64 passed, u64 aside) {
    ticker_.tick(8 * popcount(open));
    const auto top = static_cast<u32>(std::bit_width(open | passed));
    const u64 below_first = (open & -open) - 1;
    NodeId sets = target == Target::maximal || !takes(count) ? kEmpty : alone(aside & below_first);
    for (u64 left = (open | aside) & ~below_first; left; left &= left - 1) {
      const u32 item = lowest_bit(left);
      const u64 below = (u64{1} << item) - 1, above = passed | (open & ~below << 1);
      if (aside >> item & 1) {
        sets = forest_.make(levels_[item], sets, kEmpty);
        continue;
      }
      const u64 its_rows = rows & rows_[item];
      const auto [frequent, everywhere] = classify(its_rows, top);
      if (everywhere & above) continue;
      const NodeId with =
          closure_branch(its_rows, open & below & frequent & ~everywhere, above & frequent,
                         (aside | (open & everywhere)) & below, top);
      sets = forest_.make(levels_[item], with, sets);
    }
    return sets;
  }

  [[gnu::always_inline]] NodeId closure_branch(u64 rows, u64 open, u64 passed, u64 aside, u32 top) {
    if constexpr (target == Target::maximal) {
      if (open == 0) return passed ? kEmpty : alone(aside);
      if (const u64 together = rows_with_all(rows, open))
        return classify(together, top).first & passed ? kEmpty : alone(aside | open);
    }
    const Count count = has_goal ? popcount(rows) : 0;
    if (open != 0) return closure_chain(rows, count, open, passed, aside);
    return takes(count) ? alone(aside) : kEmpty;
  }

  /// The family of these items alone: for frequent sets every subset of them, and else the one set.
  NodeId alone(u64 items) {
    if (items == 0) return bottom_;
    const u64 slot = items * 0x9e3779b97f4a7c15u >> (64 - kSlotBits);
    if (filled_[slot / 64] >> slot % 64 & 1 && known_[slot].items == items)
      return known_[slot].sets;
    const auto top = static_cast<u32>(63 - __builtin_clzll(items));
    const NodeId without = alone(items ^ u64{1} << top);
    known_[slot] = {items, threader_.above(without, levels_[top])};
    filled_[slot / 64] |= u64{1} << slot % 64;
    return known_[slot].sets;
  }

  struct Known {
    u64 items;
    NodeId sets;
  };

  Count min_count_ = 1;
  CountGoal* goal_;
  Forest& forest_;
  Threader<kFrequent> threader_;
  Ticker ticker_;
  NodeId bottom_ = kUnit;  // the family of what is set aside below all items
  u64 rows_[kMostItems] = {};
  Level levels_[kMostItems];
  u64 filled_[kSlots / 64];  // the slots of `known_` that are of this database
  Known known_[kSlots];
};

}  // namespace ZDD_SIMD_NAMESPACE
