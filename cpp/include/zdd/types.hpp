#pragma once

#include <cstdint>

namespace zdd {

/// An item's code. Codes run from 0 in item order, so comparing codes breaks every tie.
using Item = std::uint32_t;

/// A total of row weights.
using Count = std::uint64_t;

/// Which itemsets to mine.
enum class Target {
  frequent,    ///< every set whose count reaches the threshold
  closed,      ///< frequent sets with no superset of the same count
  maximal,     ///< frequent sets with no frequent superset
  generators,  ///< frequent sets with no subset of the same count
};

}  // namespace zdd
