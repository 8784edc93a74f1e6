#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>
#include <zdd/zdd.hpp>

namespace support {

/// The instruction sets that this processor runs.
inline const std::vector<const char*>& simd_levels() {
  static const std::vector<const char*> levels = [] {
    unsetenv("ZDD_SIMD");
    std::vector<const char*> all = {"baseline", "avx2", "avx512"};
    while (all.back() != zdd::simd_level()) all.pop_back();
    return all;
  }();
  return levels;
}

}  // namespace support
