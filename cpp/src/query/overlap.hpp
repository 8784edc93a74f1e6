#pragma once

#include "data/item_index.hpp"
#include "runtime/growing.hpp"

namespace zdd::detail {

/// How far to go down a ranking next, when `n` of it were too few.
inline std::uint64_t widened(std::uint64_t n) { return std::min(n, UINT64_MAX / 16) * 8; }

/// The sets that have been taken from a ranking, by their rows.
class Overlaps {
 public:
  Overlaps(const Dataset& data, double max_overlap, Budget& budget)
      : index_(data, budget), max_overlap_(max_overlap), next_{Ticker(budget)}, charge_(budget) {
    if (!(max_overlap >= 0 && max_overlap <= 1))
      throw std::invalid_argument("max_overlap must be from 0 to 1");
  }

  /// One thread's rows of the set that it asks about.
  struct Candidate {
    Ticker ticker;
    std::vector<RowBits> rows = {};
    Count count = 0;
    std::size_t obstacle = 0;  // like sets mostly fail on the same one
  };

  /// Whether the set's Jaccard index with each of those taken is low enough.
  bool allows(std::span<const Item> set, Candidate& own) const {
    own.rows.clear(), own.count = 0;
    index_.for_each_word(set, own.ticker, [&](RowBits bits) {
      own.rows.push_back(bits), own.count += index_.weight(bits);
    });
    if (own.obstacle < taken_.size() && overlaps(taken_[own.obstacle], own)) return false;
    for (std::size_t at = 0; at < taken_.size(); ++at)
      if (overlaps(taken_[at], own)) return own.obstacle = at, false;
    return true;
  }

  /// Takes the set if it is allowed, and returns whether it was.
  bool try_to_take(std::span<const Item> set) {
    if (!allows(set, next_)) return false;
    const std::size_t words = index_.data().n_rows() / 64 + 1;
    charge_.set((taken_.size() + 1) * (8 * words + 64));
    Taken& own = taken_.emplace_back(Taken{std::vector<std::uint64_t>(words), next_.count});
    for (const RowBits bits : next_.rows) own.rows[bits.word] |= bits.rows;
    return true;
  }

  /// The first `k` of a ranking that are allowed in turn. `best(n)` lists its first `n`, and
  /// `items_at(list, position)` gives an entry's items. `stand_in(list, position, is_sure)` is the
  /// position to give for one that is taken, and clears `is_sure` if more of the ranking might
  /// change it.
  auto first_apart(std::uint64_t k, const auto& best, const auto& items_at, const auto& stand_in,
                   Budget& budget) {
    for (std::uint64_t n = widened(k);; n = widened(n)) {
      const auto ranked = best(n);
      const Charge charge(budget, 2 * ranked.capacity_bytes());
      taken_.clear();
      std::vector<std::size_t> chosen;
      bool is_sure = true;
      for (std::size_t at = 0; at < ranked.size() && chosen.size() < k; ++at)
        if (try_to_take(items_at(ranked, at))) chosen.push_back(stand_in(ranked, at, is_sure));
      if (ranked.size() < n || (chosen.size() == k && is_sure))
        return select(ranked, chosen, budget);
    }
  }

 private:
  struct Taken {
    std::vector<std::uint64_t> rows;
    Count count;
  };

  bool overlaps(const Taken& other, Candidate& own) const {
    const auto [fewer, more] = std::minmax(own.count, other.count);
    if (own.ticker.tick(), more == 0 || quotient(fewer, more) <= max_overlap_) return false;
    Count shared = 0;
    for (const RowBits bits : own.rows)
      shared += index_.weight({bits.word, bits.rows & other.rows[bits.word]});
    own.ticker.tick(own.rows.size());
    return quotient(shared, own.count + (other.count - shared)) > max_overlap_;
  }

  ItemIndex index_;
  double max_overlap_;
  Candidate next_;
  Charge charge_;
  std::vector<Taken> taken_;
};

}  // namespace zdd::detail
