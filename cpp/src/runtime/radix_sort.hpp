#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "runtime/buffer.hpp"

namespace zdd::detail {

/// A stable sort of fewer than 2^32 values by `key_of`, which is at most `highest`.
template <class T, class KeyOf>
void radix_sort(std::span<T> values, KeyOf key_of, std::uint64_t highest, Buffer<T>& spare,
                Ticker& ticker) {
  constexpr std::size_t kFewestToCount = 48;
  if (values.size() < kFewestToCount) {
    for (std::size_t i = 1; i < values.size(); ++i) {
      const T value = values[i];
      std::size_t at = i;
      for (; at > 0 && key_of(values[at - 1]) > key_of(value); --at) values[at] = values[at - 1];
      values[at] = value;
    }
    return;
  }
  spare.ensure(values.size());
  for (unsigned shift = 0; shift < 64 && highest >> shift; shift += 8) {
    const auto digit_of = [&](const T& value) {
      return std::uint64_t{key_of(value)} >> shift & 255;
    };
    std::uint32_t starts[256] = {};
    const auto for_each_value = [&](auto visit) {
      ticker.in_parts(values.size(), [&](std::size_t first, std::size_t last) {
        for (const T& value : values.subspan(first, last - first)) visit(value);
      });
    };
    for_each_value([&](const T& value) { ++starts[digit_of(value)]; });
    const std::uint64_t last_digit = std::min<std::uint64_t>(highest >> shift, 255);
    for (std::uint32_t digit = 0, start = 0; digit <= last_digit; ++digit)
      start += std::exchange(starts[digit], start);
    for_each_value([&](const T& value) { spare[starts[digit_of(value)]++] = value; });
    ticker.in_parts(values.size(), [&](std::size_t first, std::size_t last) {
      std::copy(spare.data() + first, spare.data() + last, values.data() + first);
    });
  }
}

}  // namespace zdd::detail
