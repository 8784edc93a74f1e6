// The order of `top`: by count, then shorter first, then in item order.
#pragma once

#include "runtime/budget.hpp"
#include "zdd/patterns.hpp"

namespace zdd::detail {

/// Whether `a` comes before `b` among sets of one count.
inline bool precedes(std::span<const Item> a, std::span<const Item> b) {
  return a.size() != b.size() ? a.size() < b.size() : std::ranges::lexicographical_compare(a, b);
}

/// The positions of the first `k` sets in that order.
std::vector<std::uint32_t> best_positions(const Batch& all, std::uint64_t k, Budget& budget);

}  // namespace zdd::detail
