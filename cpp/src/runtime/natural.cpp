#include "zdd/natural.hpp"

#include <algorithm>
#include <ostream>
#include <stdexcept>

namespace zdd {

__extension__ using Wide = unsigned __int128;

Natural::Natural(std::uint64_t value) {
  if (value) limbs_.push_back(value);
}

Natural& Natural::operator+=(const Natural& other) { return add_shifted(other, 0); }

Natural& Natural::add_shifted(const Natural& other, std::size_t bits) {
  if (&other == this) return add_shifted(Natural(other), bits);
  if (other.limbs_.empty()) return *this;
  std::size_t at = bits / 64;
  limbs_.resize(std::max(limbs_.size(), at + other.limbs_.size()));
  Wide carry = 0;
  for (const std::uint64_t limb : other.limbs_) {
    carry += (Wide{limb} << bits % 64) + limbs_[at];
    limbs_[at++] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
  for (; carry; carry >>= 64, ++at) {
    if (at == limbs_.size()) limbs_.push_back(0);
    limbs_[at] = static_cast<std::uint64_t>(carry += limbs_[at]);
  }
  return *this;
}

Natural Natural::from_limbs(std::vector<std::uint64_t> limbs) {
  while (!limbs.empty() && limbs.back() == 0) limbs.pop_back();
  Natural number;
  number.limbs_ = std::move(limbs);
  return number;
}

Natural& Natural::operator-=(const Natural& other) {
  if (other > *this) throw std::underflow_error("a Natural cannot be negative");
  std::uint64_t borrow = 0;
  for (std::size_t i = 0; i < other.limbs_.size() || borrow; ++i) {
    const Wide difference =
        Wide{limbs_[i]} - (i < other.limbs_.size() ? other.limbs_[i] : 0) - borrow;
    limbs_[i] = static_cast<std::uint64_t>(difference);
    borrow = static_cast<std::uint64_t>(difference >> 127);
  }
  return *this = from_limbs(std::move(limbs_));
}

Natural operator*(const Natural& a, const Natural& b) {
  std::vector<std::uint64_t> product(a.limbs_.size() + b.limbs_.size());
  for (std::size_t i = 0; i < a.limbs_.size(); ++i) {
    Wide carry = 0;
    for (std::size_t j = 0; j < b.limbs_.size(); ++j, carry >>= 64)
      product[i + j] =
          static_cast<std::uint64_t>(carry += Wide{a.limbs_[i]} * b.limbs_[j] + product[i + j]);
    product[i + b.limbs_.size()] = static_cast<std::uint64_t>(carry);
  }
  return Natural::from_limbs(std::move(product));
}

std::strong_ordering operator<=>(const Natural& a, const Natural& b) {
  if (a.limbs_.size() != b.limbs_.size()) return a.limbs_.size() <=> b.limbs_.size();
  const auto [x, y] = std::mismatch(a.limbs_.rbegin(), a.limbs_.rend(), b.limbs_.rbegin());
  return x == a.limbs_.rend() ? std::strong_ordering::equal : *x <=> *y;
}

std::optional<std::uint64_t> Natural::to_uint64() const {
  if (limbs_.size() > 1) return std::nullopt;
  return limbs_.empty() ? 0 : limbs_[0];
}

std::string Natural::to_string() const {
  constexpr std::uint64_t kGroup = 10'000'000'000'000'000'000u;
  constexpr int kGroupDigits = 19;
  std::string digits;  // least significant first
  for (std::vector<std::uint64_t> rest = limbs_; !rest.empty();) {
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
