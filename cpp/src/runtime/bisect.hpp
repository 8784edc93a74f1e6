#pragma once

#include <cstdint>

namespace zdd::detail {

/// The least number from `low` up to `end` that `passes`, as all above it do; or else `end`.
std::uint64_t first_passing(std::uint64_t low, std::uint64_t end, const auto& passes) {
  while (low < end) {
    const std::uint64_t middle = low + (end - low) / 2;
    passes(middle) ? end = middle : low = middle + 1;
  }
  return low;
}

}  // namespace zdd::detail
