// The search on a few words of rows and up to 64 items, where sparse and wide data spend most of
// their calls. Compiled for each instruction set, after kernels.hpp.
//
// A set of rows and a set of items both fit in registers, so a call stores nothing. Items that are
// set aside take part as items of every row.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <Target target, bool has_goal, u32 words>
class WordMiner {
 public:
  static constexpr bool kFrequent = target == Target::frequent;
  static constexpr u32 kMostItems = 64;

  WordMiner(Forest& forest, CountGoal* goal)
      : goal_(goal),
        forest_(forest),
        threader_(forest),
        ticker_(forest.budget()),
        memo_(forest.budget(), kMemoEntries) {}

  /// `db` has open items, and with `aside` no more than kMostItems.
  NodeId mine(const Database& db, Aside aside, Count min_count) {
    min_count_ = min_count;
    if (kFrequent && (first_tag_ += kMostItems) > UINT32_MAX - 2 * kMostItems)
      memo_ = {forest_.budget(), kMemoEntries}, first_tag_ = 0;
    const u32 lower = aside.count_below(db.levels[0], 0);
    u32 size = 0;
    u64 everywhere = 0;
    const u32 threaded = aside.interleave(db, lower, [&](Level level, u32 item) {
      everywhere |= u64{item == Aside::kNotOpen} << size;
      levels_[size] = level;
      copy_column(db, item, size++);
    });
    for (u32 item = db.open; item < db.size; ++item) copy_column(db, item, size + item - db.open);
    bottom_ = threader_.alone(aside.first(lower));
    std::fill_n(filled_, kSlots / 64, 0);
    const u64 items = low_bits(size), passed = low_bits(size + db.size - db.open) ^ items;
    Rows all;
    all.fill(~u64{0});
    const NodeId sets = kFrequent
                            ? chain(all, items, everywhere)
                            : closure_chain(all, db.total, items ^ everywhere, passed, everywhere);
    return threader_.thread(sets, aside, threaded);
  }

 private:
  static constexpr u32 kWidth = kLanes<u64>, kSlotBits = 8, kSlots = 1 << kSlotBits,
                       kMemoEntries = 1 << 14;

  using Rows = std::array<u64, words>;

  void copy_column(const Database& db, u32 item, u32 to) {
    for (u32 w = 0; w < words; ++w)
      rows_[w][to] = item == Aside::kNotOpen ? ~u64{0}
                     : words <= 2 || w < db.columns.words
                         ? db.columns.bits[w * db.columns.stride + item]
                         : 0;
  }

  Rows with_item(Rows rows, u32 item) const {
    for (u32 w = 0; w < words; ++w) rows[w] &= rows_[w][item];
    return rows;
  }
  static bool are_same(Rows a, Rows b) {
    u64 differing = 0;
    for (u32 w = 0; w < words; ++w) differing |= a[w] ^ b[w];
    return differing == 0;
  }

  /// Which items are frequent in `rows`, and which are in all of them. It is right below `top`.
  [[gnu::always_inline]] std::pair<u64, u64> classify(Rows rows, u32 top) const {
    u64 frequent = 0, everywhere = 0;
    const Vec<u64> all = splat<u64>(count_of(rows));
    for (u32 at = 0; at < top; at += kWidth) {
      Vec<u64> counts = {};
      for (u32 w = 0; w < words; ++w) counts += popcount(load(rows_[w] + at) & rows[w]);
      frequent |= at_least<u64>(counts, splat(min_count_)) << at;
      everywhere |= equal<u64>(counts, all) << at;
    }
    return {frequent, everywhere};
  }

  /// Narrows `rows` to those with all of `items`. Returns false as soon as they are too few.
  [[gnu::always_inline]] bool have_all(Rows& rows, u64 items) const {
    for (; items; items &= items - 1)
      if (count_of(rows = with_item(rows, lowest_bit(items))) < min_count_) return false;
    return true;
  }

  /// The frequent sets of `rows` over the items below `top`, which is not the lowest.
  [[gnu::always_inline]] NodeId branch(Rows rows, u32 top) {
    auto [frequent, everywhere] = classify(rows, top);
    frequent &= (u64{1} << top) - 1;
    everywhere &= frequent;
    const u64 open = frequent ^ everywhere;
    if (Rows together = rows; (open & (open - 1)) == 0 || have_all(together, open))
      return alone(frequent);
    if (popcount(open) < kFewestItemsToRemember) return chain(rows, frequent, everywhere);
    // An item that implies one of the prefix leads to the same rows as it does without that one.
    const typename Cache<words>::Key key = {
        rows, first_tag_ + static_cast<u32>(std::bit_width(frequent))};
    if (const auto known = memo_.find(key)) return *known;
    return memo_.remember(key, chain(rows, frequent, everywhere));
  }

  /// The same over the `frequent` items, of which some are not `everywhere` in the rows.
  NodeId chain(Rows rows, u64 frequent, u64 everywhere) {
    ticker_.tick(8 * popcount(frequent));
    const u64 open = frequent ^ everywhere, up_to_first = open ^ (open - 1);
    NodeId sets = alone(frequent & up_to_first);
    Rows last_rows = {};
    NodeId with = kEmpty;
    for (u64 left = frequent & ~up_to_first, last = 0; left; left &= left - 1) {
      const u32 item = lowest_bit(left);
      const Rows its_rows = with_item(rows, item);
      if (everywhere >> item & 1) {
        with = sets;
      } else if (are_same(its_rows, last_rows)) {  // the last item is then in all its rows
        with = forest_.make(levels_[last], with, with);
      } else {
        with = branch(its_rows, item);
      }
      sets = forest_.make(levels_[item], with, sets);
      last_rows = everywhere >> item & 1 ? Rows{} : its_rows;
      last = item;
    }
    return sets;
  }

  bool takes(Count count) { return !has_goal || goal_->takes(count); }

  /// The closed or maximal sets of `rows`, which have some `open` items. Rows with none may have no
  /// number, but are in `count`.
  NodeId closure_chain(Rows rows, Count count, u64 open, u64 passed, u64 aside) {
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
      const Rows its_rows = with_item(rows, item);
      const auto [frequent, everywhere] = classify(its_rows, top);
      if (everywhere & above) continue;
      const NodeId with =
          closure_branch(its_rows, open & below & frequent & ~everywhere, above & frequent,
                         (aside | (open & everywhere)) & below, top);
      sets = forest_.make(levels_[item], with, sets);
    }
    return sets;
  }

  [[gnu::always_inline]] NodeId closure_branch(Rows rows, u64 open, u64 passed, u64 aside,
                                               u32 top) {
    if constexpr (target == Target::maximal) {
      if (open == 0) return passed ? kEmpty : alone(aside);
      if (Rows together = rows; have_all(together, open))
        return classify(together, top).first & passed ? kEmpty : alone(aside | open);
    }
    const Count count = has_goal ? count_of(rows) : 0;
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
  Cache<words> memo_;
  u32 first_tag_ = 0;      // row numbers mean something else in each database
  NodeId bottom_ = kUnit;  // the family of what is set aside below all items
  u64 rows_[words][kMostItems] = {};
  Level levels_[kMostItems];
  u64 filled_[kSlots / 64];  // the slots of `known_` that are of this database
  Known known_[kSlots];
};

}  // namespace ZDD_SIMD_NAMESPACE
