#pragma once

#include <cstddef>
#include <cstdint>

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

}  // namespace zdd::detail
