#pragma once

#include "data/item_index.hpp"

namespace zdd::detail {

/// The sets that have been taken from a ranking, by their rows.
class Overlaps {
 public:
  Overlaps(const Dataset& data, double max_overlap, Budget& budget)
      : index_(data, budget), max_overlap_(max_overlap), ticker_(budget), charge_(budget) {
    if (!(max_overlap >= 0 && max_overlap <= 1))
      throw std::invalid_argument("max_overlap must be from 0 to 1");
  }

  void clear() { taken_.clear(); }

  /// Takes the set unless its Jaccard index with one that was taken is too high. Returns whether it
  /// did.
  bool try_to_take(std::span<const Item> set) {
    rows_.clear();
    index_.for_each_word(set, ticker_, [&](RowBits bits) { rows_.push_back(bits); });
    Count count = 0;
    for (const RowBits bits : rows_) count += index_.weight(bits);
    // Neighbours in a ranking mostly fail on the same set.
    for (auto at = taken_.begin(); at != taken_.end(); ++at)
      if (overlaps(*at, count)) return std::iter_swap(taken_.begin(), at), false;
    const std::size_t words = index_.data().n_rows() / 64 + 1;
    charge_.set((taken_.size() + 1) * (8 * words + 64));
    Taken& own = taken_.emplace_back(Taken{std::vector<std::uint64_t>(words), count});
    for (const RowBits bits : rows_) own.rows[bits.word] |= bits.rows;
    return true;
  }

 private:
  struct Taken {
    std::vector<std::uint64_t> rows;
    Count count;
  };

  bool overlaps(const Taken& other, Count count) {
    const auto [fewer, more] = std::minmax(count, other.count);
    if (ticker_.tick(), more == 0 || quotient(fewer, more) <= max_overlap_) return false;
    Count shared = 0;
    for (const RowBits bits : rows_)
      shared += index_.weight({bits.word, bits.rows & other.rows[bits.word]});
    ticker_.tick(rows_.size());
    return quotient(shared, count + (other.count - shared)) > max_overlap_;
  }

  ItemIndex index_;
  double max_overlap_;
  Ticker ticker_;
  Charge charge_;
  std::vector<RowBits> rows_;
  std::vector<Taken> taken_;
};

/// How far to go down a ranking next, when `n` of it were too few.
inline std::uint64_t widened(std::uint64_t n) { return std::min(n, UINT64_MAX / 16) * 8; }

}  // namespace zdd::detail
