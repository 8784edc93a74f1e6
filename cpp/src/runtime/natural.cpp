#include "zdd/natural.hpp"

#include <algorithm>
#include <ostream>
#include <stdexcept>

namespace zdd {

__extension__ using Wide = unsigned __int128;

Natural Natural::from_limbs(std::vector<std::uint64_t> limbs) {
  while (!limbs.empty() && limbs.back() == 0) limbs.pop_back();
  if (limbs.size() == 1) return limbs[0];
  Natural number;
  number.large_ = std::move(limbs);
  return number;
}

std::vector<std::uint64_t> Natural::take_limbs() {
  return large_.empty() ? std::vector{small_} : std::move(large_);
}

Natural& Natural::operator+=(const Natural& other) {
  if (!large_.empty() || !other.large_.empty() || other.small_ > UINT64_MAX - small_)
    return add_shifted(other, 0);
  small_ += other.small_;
  return *this;
}

Natural& Natural::add_shifted(const Natural& other, std::size_t bits) {
  if (&other == this) return add_shifted(Natural(other), bits);
  if (other.limbs().empty()) return *this;
  std::size_t at = bits / 64;
  std::vector<std::uint64_t> sum = take_limbs();
  sum.resize(std::max(sum.size(), at + other.limbs().size()));
  Wide carry = 0;
  for (const std::uint64_t limb : other.limbs()) {
    carry += (Wide{limb} << bits % 64) + sum[at];
    sum[at++] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
  for (; carry; carry >>= 64, ++at) {
    if (at == sum.size()) sum.push_back(0);
    sum[at] = static_cast<std::uint64_t>(carry += sum[at]);
  }
  return *this = from_limbs(std::move(sum));
}

Natural& Natural::operator-=(const Natural& other) {
  if (other > *this) throw std::underflow_error("a Natural cannot be negative");
  if (large_.empty()) return *this = small_ - other.small_;
  const std::span<const std::uint64_t> taken = other.limbs();
  std::vector<std::uint64_t> rest = take_limbs();
  std::uint64_t borrow = 0;
  for (std::size_t i = 0; i < taken.size() || borrow; ++i) {
    const Wide difference = Wide{rest[i]} - (i < taken.size() ? taken[i] : 0) - borrow;
    rest[i] = static_cast<std::uint64_t>(difference);
    borrow = static_cast<std::uint64_t>(difference >> 127);
  }
  return *this = from_limbs(std::move(rest));
}

Natural operator*(const Natural& left, const Natural& right) {
  const std::span<const std::uint64_t> a = left.limbs(), b = right.limbs();
  std::vector<std::uint64_t> product(a.size() + b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    Wide carry = 0;
    for (std::size_t j = 0; j < b.size(); ++j, carry >>= 64)
      product[i + j] = static_cast<std::uint64_t>(carry += Wide{a[i]} * b[j] + product[i + j]);
    product[i + b.size()] = static_cast<std::uint64_t>(carry);
  }
  return Natural::from_limbs(std::move(product));
}

std::strong_ordering operator<=>(const Natural& a, const Natural& b) {
  if (a.large_.size() != b.large_.size()) return a.large_.size() <=> b.large_.size();
  const auto [x, y] = std::mismatch(a.large_.rbegin(), a.large_.rend(), b.large_.rbegin());
  return x == a.large_.rend() ? a.small_ <=> b.small_ : *x <=> *y;
}

std::optional<std::uint64_t> Natural::to_uint64() const {
  return large_.empty() ? std::optional(small_) : std::nullopt;
}

std::string Natural::to_string() const {
  constexpr std::uint64_t kGroup = 10'000'000'000'000'000'000u;
  constexpr int kGroupDigits = 19;
  std::string digits;  // least significant first
  for (std::vector<std::uint64_t> rest(limbs().begin(), limbs().end()); !rest.empty();) {
    std::uint64_t group = 0;
    for (auto limb = rest.rbegin(); limb != rest.rend(); ++limb) {
      const Wide dividend = Wide{group} << 64 | *limb;
      *limb = static_cast<std::uint64_t>(dividend / kGroup);
      group = static_cast<std::uint64_t>(dividend % kGroup);
    }
    if (rest.back() == 0) rest.pop_back();
    for (int i = 0; i < kGroupDigits && (group || !rest.empty()); ++i, group /= 10)
      digits.push_back(static_cast<char>('0' + group % 10));
  }
  return digits.empty() ? "0" : std::string(digits.rbegin(), digits.rend());
}

std::ostream& operator<<(std::ostream& out, const Natural& number) {
  return out << number.to_string();
}

}  // namespace zdd
