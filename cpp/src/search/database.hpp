// A conditional database: the rows that hold the current prefix, in one of several layouts.
#pragma once

#include <cstdint>
#include <span>

#include "diagram/node.hpp"
#include "zdd/types.hpp"

namespace zdd::detail {

enum class Layout : std::uint8_t {
  lists,       // sparse rows of 16-bit item indices
  wide_lists,  // the same with 32-bit indices
  columns,     // each item is a bitset of rows
  word,        // columns of up to 64 unweighted rows
  masks,       // each row is a bit mask of items, and equal rows merge
};

/// Rows end to end, each closed by the index one past the last item.
struct Lists {
  const void* entries;
  /// Open item i's rows are occurrences item_starts[i] to item_starts[i + 1]. Each is the position
  /// in `entries` to read from: the row's start or, where passed items do not matter and rows
  /// descend, just after the item.
  const std::uint32_t* item_starts;
  const std::uint32_t* occurrences;
  const Count* weights;       // of each occurrence; null if all are 1
  std::uint32_t longest_row;  // at most
};

/// Word w of item i is bits[w * stride + i], so that one vector holds a word of several items.
struct Columns {
  const std::uint64_t* bits;
  std::uint32_t words, stride;
  /// Each row of word w weighs 2^shifts[w]; a row appears once for each bit of its weight. Null if
  /// all weights are 1.
  const std::uint8_t* shifts;
};

/// Rows as masks, merged wherever they agree on the lowest `exact` items. Of the higher items a
/// merged row keeps those that all its rows had, which is what closure needs to know.
struct MaskTier {
  std::uint32_t* cells;  // the weights, then a plane for each 32 items, `stride` apart
  std::uint32_t rows, stride, exact;

  std::uint32_t* weights() const { return cells; }
  std::uint32_t* plane(std::uint32_t index) const {
    return cells + std::size_t{index + 1} * stride;
  }
};

/// Tiers are ever coarser, and the coarsest that tells an item apart serves its projection.
struct Masks {
  const MaskTier* tiers;
  std::uint32_t n_tiers;
};

/// It has only the items that are frequent among its rows and missing from at least one. They are
/// indexed by ascending level. The first `open` may still join a set. The rest were passed over on
/// the way here, and remain to tell whether a set is closed or maximal.
struct Database {
  Layout layout;
  std::uint32_t open, size;
  Count total;          // the weight of its rows: the count of the prefix
  const Level* levels;  // of each open item
  const Count* counts;  // of each item; the word layout has them only when counting
  /// Open items of the parent that turned out to be in every row, ascending.
  std::span<const Level> certain;
  union {
    Lists lists;
    Columns columns;
    Masks masks;
  };
};

/// What projections are for, which decides what they keep.
enum class Purpose {
  frequent,  // open items only
  closure,   // passed items too
  counting,  // open items, always with their counts
};

}  // namespace zdd::detail
