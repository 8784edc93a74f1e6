// Compiled for each instruction set.
#include "rules/row_words.hpp"

// clang-format off: this comes last
#include "runtime/simd_begin.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {

std::pair<Count, Count> count_within(std::span<const RowWord> words, const u64* bitmap) {
  Count hits = 0, rows = 0;
  for (const RowWord& word : words) {
    hits += __builtin_popcountll(word.hits & bitmap[word.index]);
    rows += __builtin_popcountll(word.rows & bitmap[word.index]);
  }
  return {hits, rows};
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
