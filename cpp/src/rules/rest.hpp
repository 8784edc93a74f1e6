#pragma once

#include "diagram/node.hpp"

namespace zdd::detail {

/// The children of a trie's node that are still to come, for look-ups by ascending level.
struct Rest {
  std::uint32_t first, end;

  /// Moves on to the one at `level`, and returns whether there is one. It is mostly the next.
  bool seek(const auto* nodes, Level level) {
    if (first < end && nodes[first].level < level && ++first < end && nodes[first].level < level) {
      for (std::uint32_t n = end - first; n > 1; n -= n / 2)
        first += nodes[first + n / 2].level < level ? n / 2 : 0;
      ++first;
    }
    return first < end && nodes[first].level == level;
  }
};

}  // namespace zdd::detail
