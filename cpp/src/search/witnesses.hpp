#pragma once

#include "data/item_index.hpp"

namespace zdd::detail {

/// Tells whether a growing and shrinking set is a generator, and keeps nothing of other sets.
///
/// It is one if each of its items has a witness: a row that has all the others and lacks that one.
/// A witness mostly stays one as the set grows, and the next can only be a later row.
class Witnesses {
 public:
  Witnesses(const ItemIndex& index, Budget& budget) : index_(index), ticker_(budget) {}

  std::span<const Item> items() const { return set_; }

  /// Returns whether the set is still a generator. If not, only `pop` may follow.
  bool push(Item item) {
    const std::size_t others = set_.size(), own = rows_.size();
    ticker_.tick(8 + others);
    rows_.resize(own + others + 1);
    bool has_all = true;
    for (std::size_t i = 0; i < others && has_all; ++i)
      has_all = (rows_[own + i] = next_witness(i, item, rows_[own - others + i], 0)) != kNone;
    has_all = has_all && (rows_.back() = find(item, 0, 0)) != kNone;
    set_.push_back(item);
    return has_all;
  }
  void pop() {
    rows_.resize(rows_.size() - set_.size());
    set_.pop_back();
  }

  /// Whether, with `item`, each of the set's first `n` would have witnesses that weigh over
  /// `weight`.
  bool survive(Item item, std::size_t n, Count weight) {
    const std::size_t own = rows_.size() - set_.size();
    ticker_.tick(4 + n);
    for (std::size_t i = 0; i < n; ++i)
      if (next_witness(i, item, rows_[own + i], weight) == kNone) return false;
    return true;
  }

 private:
  static constexpr Item kNone = ItemIndex::kNone;

  Item next_witness(std::size_t at, Item added, Item row, Count weight) {
    if (weight == 0 && index_.holds(row, added)) return row;
    const Item lacking = std::exchange(set_[at], added);
    row = find(lacking, row, weight);
    set_[at] = lacking;
    return row;
  }

  /// The row with which those that hold the set and lack an item come to more than `weight`.
  Item find(Item lacking, Item from, Count weight) {
    Count seen = 0;
    return index_.find_row(set_, lacking, from, ticker_,
                           [&](Item row) { return (seen += index_.data().weight(row)) > weight; });
  }

  const ItemIndex& index_;
  Ticker ticker_;
  std::vector<Item> set_, rows_;  // the witnesses of each set along the way
};

}  // namespace zdd::detail
