#pragma once

#include <cstdint>

#include "zdd/dataset.hpp"

namespace zdd {

/// In the usual names, T10I4D100KN1000 is row_length 10, pattern_length 4, 100,000 rows, 1,000
/// items.
struct GenerateOptions {
  std::uint64_t rows;
  std::uint64_t items;
  double row_length;      ///< the mean
  double pattern_length;  ///< the mean length of the patterns that rows are made of
  std::uint64_t seed;
  std::uint64_t patterns = 2000;
};

/// Synthetic baskets after Agrawal and Srikant (VLDB 1994, section 3.3). No row is empty, and items
/// are the codes below `items`. The same options give the same rows.
SetList generate(const GenerateOptions& options, const Limits& limits = {});

}  // namespace zdd
