#pragma once

#include <cstdint>
#include <span>

#include "runtime/dispatch.hpp"
#include "zdd/types.hpp"

namespace zdd::detail {

/// Of 64 rows from row `64 * index` on, those that hold an antecedent, and those of them that are
/// hits.
struct RowWord {
  std::uint64_t rows, hits;
  std::size_t index;
};

/// The numbers of hits and of rows that are in `bitmap` too.
ZDD_DECLARE_PER_LEVEL(std::pair<Count, Count> count_within(std::span<const RowWord> words,
                                                           const std::uint64_t* bitmap))

}  // namespace zdd::detail
