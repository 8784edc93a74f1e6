// Frequent sets of very few rows. Compiled for each instruction set, after kernels.hpp.
//
// Few rows mean that conditional databases repeat, so here the recurrence is memoised as it stands:
//
//   mine(rows, x) = node(x, mine(rows with x, x - 1), mine(rows, x - 1))
//
// Rows that agree on all items up to x are interchangeable there, so the key says only how many of
// each kind there are. That finds as many repeats as a weighted diagram of the rows would.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <u32 words>
class RowSetMiner {
 public:
  RowSetMiner(Count min_count, Forest& forest)
      : min_count_(min_count),
        forest_(forest),
        memo_(forest.budget(), 0),
        ticker_(forest.budget()),
        items_(forest.budget()),
        kinds_(forest.budget()),
        firsts_(forest.budget()),
        columns_(forest.budget()) {}

  /// The sets of up to `room` items.
  NodeId mine(const Database& db, Aside aside, size_t room) {
    const u32 size = db.open + aside.size;
    if (first_tag_ > UINT32_MAX - size - n_items_) {
      memo_ = {forest_.budget(), 0};
      first_tag_ = n_items_ = 0;
    }
    first_tag_ += std::exchange(n_items_, size);  // row numbers mean something else now
    items_.ensure(size);
    Rows all = {};
    Item* next = items_.data();
    const auto add = [&](Level level, u32 item) {
      const bool is_open = item != Aside::kNotOpen;
      for (u32 w = 0; w < words; ++w) {
        next->rows[w] = is_open ? db.columns.bits[w * db.columns.stride + item] : ~u64{0};
        all[w] |= is_open ? next->rows[w] : 0;
      }
      next++->level = level;
    };
    for (u32 i = aside.interleave(db, 0, add); i < aside.size; ++i)
      add(aside.entries[i].level, Aside::kNotOpen);
    // Rows with no open item may have no number. They matter only to the set-aside items, for which
    // every open item's rows are already enough.
    sort_into_kinds(all);
    columns_.ensure(words * (kWidth + size));
    for (u32 w = 0; w < words; ++w) {
      std::fill_n(column(w) - kWidth, kWidth, ~u64{0});
      for (u32 i = 0; i < size; ++i) column(w)[i] = items_[i].rows[w];
    }
    nodes_before_ = forest_.size();
    return mine(all, size, static_cast<u32>(std::min<size_t>(room, size)));
  }

  u64 cache_hits() const { return memo_.hits(); }

 private:
  using Rows = std::array<u64, words>;
  using Memo = Cache<words + 1>;
  static constexpr u32 kWidth = kLanes<u64>;
  static constexpr size_t kLeastMemo = 1 << 14;

  struct Item {
    Rows rows;
    Level level;
    u32 first_kind, last_kind;  // the kinds of two rows or more, up to this item
    Rows unique;                // the other rows
  };
  struct Kind {
    Rows rows;
    u32 firsts;  // firsts_[firsts + n] is its first n rows
  };

  static Rows both(const Rows& a, const Rows& b) {
    Rows rows;
    for (u32 w = 0; w < words; ++w) rows[w] = a[w] & b[w];
    return rows;
  }

  void sort_into_kinds(const Rows& all) {
    n_kinds_ = n_firsts_ = 0;
    Rows unique = {};
    add_kind(all, unique);
    for (u32 i = 0, first = 0; i < n_items_; ++i) {
      Item& item = items_[i];
      const u32 last = n_kinds_;
      const auto is_split = [&](const Kind& kind) {
        const u32 with = count_of(both(kind.rows, item.rows));
        return with != 0 && with != count_of(kind.rows);
      };
      if (std::any_of(kinds_.data() + first, kinds_.data() + last, is_split)) {
        for (; first < last; ++first) {
          const Kind kind = kinds_[first];
          if (!is_split(kind)) {
            kinds_.ensure(n_kinds_ + 1);
            kinds_[n_kinds_++] = kind;
            continue;
          }
          Rows without;
          for (u32 w = 0; w < words; ++w) without[w] = kind.rows[w] & ~item.rows[w];
          add_kind(both(kind.rows, item.rows), unique);
          add_kind(without, unique);
        }
      }
      item.first_kind = first;
      item.last_kind = n_kinds_;
      item.unique = unique;
    }
  }

  void add_kind(const Rows& rows, Rows& unique) {
    const u32 size = count_of(rows);
    if (size == 1) {
      for (u32 w = 0; w < words; ++w) unique[w] |= rows[w];
      return;
    }
    kinds_.ensure(n_kinds_ + 1);
    kinds_[n_kinds_++] = {rows, n_firsts_};
    firsts_.ensure(n_firsts_ + size + 1);
    Rows first = firsts_[n_firsts_++] = {};
    for (u32 w = 0; w < words; ++w)
      for (u64 left = rows[w]; left; left &= left - 1) {
        first[w] |= left & -left;
        firsts_[n_firsts_++] = first;
      }
  }

  /// One word of each item's rows, after a vector of words that end any search.
  u64* column(u32 w) { return columns_.data() + w * (kWidth + n_items_) + kWidth; }

  /// How many of the lowest `size` items are left without the infrequent ones at their top.
  u32 up_to_frequent(const Rows& rows, u32 size) {
    for (;; size -= kWidth, ticker_.tick()) {
      Vec<u64> counts = {};
      for (u32 w = 0; w < words; ++w) counts += popcount(load(column(w) + size - kWidth) & rows[w]);
      if (const u64 frequent = at_least<u64>(counts, splat(min_count_)))
        return size + static_cast<u32>(std::bit_width(frequent)) - kWidth;
    }
  }

  /// The frequent sets of `rows` over the lowest `size` items, of up to `room` items.
  NodeId mine(const Rows& rows, u32 size, u32 room) {
    if (room == 0) return kUnit;
    if (size > 0 && count_of(both(rows, items_[size - 1].rows)) < min_count_)
      size = up_to_frequent(rows, size - 1);
    if (size == 0) return kUnit;
    const Item& item = items_[size - 1];
    room = std::min(room, size);
    typename Memo::Key key = {{}, first_tag_ + size};
    for (u32 w = 0; w < words; ++w) key.wide[w] = rows[w] & item.unique[w];
    key.wide[words] = room;
    for (u32 k = item.first_kind; k < item.last_kind; ++k) {
      const Rows& first = firsts_[kinds_[k].firsts + count_of(both(rows, kinds_[k].rows))];
      for (u32 w = 0; w < words; ++w) key.wide[w] |= first[w];
    }
    if (const auto known = memo_.find(key)) return *known;
    ticker_.tick(8);
    const Rows with = both(rows, item.rows);
    const NodeId lo = mine(rows, size - 1, room);
    const NodeId hi = with == rows && room == size ? lo : mine(with, size - 1, room - 1);
    memo_.allow(std::max<size_t>(kLeastMemo, 4 * (forest_.size() - nodes_before_)));
    return memo_.remember(key, forest_.make(item.level, hi, lo));
  }

  Count min_count_;
  Forest& forest_;
  Memo memo_;
  Ticker ticker_;
  Buffer<Item> items_;
  Buffer<Kind> kinds_;
  Buffer<Rows> firsts_;
  Buffer<u64> columns_;
  u32 n_items_ = 0, n_kinds_ = 0, n_firsts_ = 0, first_tag_ = 0;
  size_t nodes_before_ = 0;
};

}  // namespace ZDD_SIMD_NAMESPACE
