#pragma once

#include <array>

#include "data/item_index.hpp"

namespace zdd::detail {

/// The sum of 128 scrambled bits for each of some rows. It tells sets of rows apart as surely as
/// comparing them would.
struct Fingerprint {
  std::uint64_t low = 0, high = 0;

  static Fingerprint of_row(std::uint64_t row) {
    return {scrambled(2 * row + 1), scrambled(2 * row + 2)};
  }
  bool operator==(const Fingerprint&) const = default;
  Fingerprint& operator+=(Fingerprint other) { return low += other.low, high += other.high, *this; }

  struct Hash {
    std::size_t operator()(const Fingerprint& print) const { return print.low; }
  };

 private:
  static std::uint64_t scrambled(std::uint64_t x) {
    for (int round = 0; round < 3; ++round) x *= 0xd6e8feb86659fd93u, x ^= x >> 32;
    return x;
  }
};

/// Knows which rows of the data a small conditional database has, and gives any of them a
/// fingerprint.
class RowPrints {
 public:
  static constexpr std::size_t kMostRows = 128;

  /// The rows that hold `prefix`, which must be few enough, are numbered from 0 in their order.
  void number(const ItemIndex& index, std::span<const Item> prefix, Ticker& ticker) {
    std::size_t n_rows = 0;
    index.for_each_row(prefix, ticker, [&](Item row) {
      auto& sums = of_four_[n_rows / 4];
      for (std::size_t bit = std::size_t{1} << n_rows++ % 4, others = 0; others < bit; ++others)
        (sums[bit + others] = sums[others]) += Fingerprint::of_row(row);
    });
    n_fours_ = (n_rows + 3) / 4;
  }

  Fingerprint of(const std::uint64_t* rows) const {
    Fingerprint sum;
    for (std::size_t at = 0; at < n_fours_; ++at)
      sum += of_four_[at][rows[at / 16] >> 4 * (at % 16) & 15];
    return sum;
  }

 private:
  std::array<std::array<Fingerprint, 16>, kMostRows / 4> of_four_;  // by each choice of four rows
  std::size_t n_fours_ = 0;
};

}  // namespace zdd::detail
