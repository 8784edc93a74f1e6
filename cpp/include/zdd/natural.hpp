#pragma once

#include <compare>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace zdd {

/// A non-negative integer of any magnitude: the number of sets in a family.
class Natural {
 public:
  Natural(std::uint64_t value = 0) : small_(value) {}

  /// From base 2^64 digits, least significant first.
  static Natural from_limbs(std::vector<std::uint64_t> limbs);

  Natural& operator+=(const Natural& other);
  /// Adds `other` times 2^bits, in time that does not grow with `bits`.
  Natural& add_shifted(const Natural& other, std::size_t bits);
  /// Throws std::underflow_error if `other` is greater.
  Natural& operator-=(const Natural& other);
  friend Natural operator-(Natural a, const Natural& b) { return a -= b; }
  friend Natural operator*(const Natural& a, const Natural& b);
  friend Natural operator+(Natural a, const Natural& b) { return a += b; }
  friend bool operator==(const Natural&, const Natural&) = default;
  friend std::strong_ordering operator<=>(const Natural& a, const Natural& b);

  /// Base 2^64 digits, least significant first, with no leading zero.
  std::span<const std::uint64_t> limbs() const {
    return large_.empty() ? std::span(&small_, small_ != 0) : std::span(large_);
  }
  /// The value, where it fits.
  std::optional<std::uint64_t> to_uint64() const;
  std::string to_string() const;

 private:
  std::vector<std::uint64_t> take_limbs();

  // A value that fits 64 bits takes no allocation. Any other is in `large_`, and `small_` is 0.
  std::uint64_t small_;
  std::vector<std::uint64_t> large_;
};

std::ostream& operator<<(std::ostream& out, const Natural& number);

}  // namespace zdd
