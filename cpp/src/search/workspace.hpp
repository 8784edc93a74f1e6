// What the kernels of one thread share. Compiled for each instruction set; see kernels.hpp.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

inline u32 ceil_div(u64 count, u32 unit) { return static_cast<u32>((count + unit - 1) / unit); }
inline u32 round_up(u64 count, u32 unit) { return ceil_div(count, unit) * unit; }

/// The size of a set of rows that is held in a few words.
template <size_t words>
u32 count_of(const std::array<u64, words>& rows) {
  u32 count = 0;
  for (const u64 word : rows) count += popcount(word);
  return count;
}

/// Writes `base` plus the position of each set bit, and returns the end. It writes several at a
/// time, wanted or not, so that its branch is predictable.
inline u32* list_bits(u64 bits, u32 base, u32* out) {
  u32* const end = out + popcount(bits);
#if ZDD_SIMD_LEVEL == 2
  static constexpr auto kPositions = [] {
    std::array<u8, 64> positions;
    for (u8 i = 0; i < 64; ++i) positions[i] = i;
    return positions;
  }();
  auto rest = _mm512_maskz_compress_epi8(bits, (__m512i)load(kPositions.data()));
  do {
    store(out, (Vec<u32>)_mm512_maskz_cvtepu8_epi32(0xffff,
                                                    _mm512_maskz_extracti32x4_epi32(15, rest, 0)) +
                   base);
    rest = _mm512_maskz_alignr_epi32(0xffff, rest, rest, 4);
  } while ((out += 16) < end);
#else
  do {
    for (u32 i = 0; i < 6; ++i, bits &= bits - 1) *out++ = base + lowest_bit(bits | u64{1} << 63);
  } while (bits);
#endif
  return end;
}

/// Room past the end of a scratch buffer for whole-vector reads and writes.
inline constexpr u32 kSpare = 128;

template <Purpose purpose>
struct Workspace {
  static constexpr bool kTracksPassed = purpose == Purpose::closure;

  Workspace(Count min_count, Budget& budget)
      : min_count(min_count),
        budget(budget),
        ticker(budget),
        arena(budget),
        kept(budget),
        blocks_(budget) {}

  /// Branching on `item` leaves this many of the items open...
  static u32 open_under(const Database& db, u32 item) { return std::min(item, db.open); }
  /// ...and this many worth counting.
  static u32 range_under(const Database& db, u32 item) {
    return kTracksPassed ? db.size : open_under(db, item);
  }

  /// Puts in `kept` the indices below `range` whose counts are frequent, and returns how many.
  template <class Number>
  u32 find_frequent(const Number* counts, u32 range) {
    kept.ensure(range + kSpare);
    u32* out = kept.data();
    const Vec<Number> least = splat(static_cast<Number>(min_count));
    // Most blocks of a wide range have none, and are passed over with no branch.
    blocks_.ensure(range / 64 + 1);
    Block* last = blocks_.data();
    for (u32 base = 0; base < range; base += 64) {
      u64 frequent = 0;
      const auto test = [&](u32 first, u32 last) {
        for (u32 lane = first; lane < last; lane += kLanes<Number>)
          frequent |= at_least<Number>(load(counts + base + lane), least) << lane;
      };
      constexpr u32 kHalf = std::max<u32>(32, kLanes<Number>);
      test(0, kHalf);
      if (range - base > kHalf) test(kHalf, 64);
      *last = {frequent &= low_bits(range - base), base};
      last += frequent != 0;
    }
    for (const Block block : std::span(blocks_.data(), last))
      out = list_bits(block.frequent, block.base, out);
    return static_cast<u32>(out - kept.data());
  }

  /// Sorts the first `frequent` indices of `kept` into the child's open, certain and passed items,
  /// and leaves in `kept` those that stay in its rows. Returns false if the branch is dead: a
  /// passed item is in every row.
  template <class Number>
  bool classify(const Database& db, u32 item, const Number* counts, u32 frequent, Database& child) {
    Level* const levels = arena.allocate<Level>(2 * size_t{frequent});
    Level* const certain = levels + frequent;
    Count* const child_counts = arena.allocate<Count>(frequent);
    const Count total = child.total;
    const u32 open_limit = open_under(db, item);
    u32* const indices = kept.data();
    u32 at = 0, size = 0, n_certain = 0;
    for (; at < frequent && indices[at] < open_limit; ++at) {
      const u32 index = indices[at];
      const bool everywhere = counts[index] == total;
      levels[size] = certain[n_certain] = db.levels[index];
      child_counts[size] = counts[index];
      indices[size] = index;
      size += !everywhere;
      n_certain += everywhere;
    }
    child.open = size;
    for (; at < frequent; ++at) {
      const u32 index = indices[at];
      if (counts[index] == total) {
        if (index == item) continue;
        return false;
      }
      child_counts[size] = counts[index];
      indices[size++] = index;
    }
    child.size = size;
    child.levels = levels;
    child.counts = child_counts;
    child.certain = {certain, n_certain};
    return true;
  }

  Count min_count;  ///< for the next child. It may rise, so a parent can have rarer items.
  Budget& budget;
  Ticker ticker;
  Arena arena;
  Buffer<u32> kept;
  /// Whether the next child will be projected in turn. If not, its counts are enough.
  bool builds_rows = true;
  /// Layouts are chosen for vectors of this many words. A layout decides which branches a loop has,
  /// so processes that share a search must agree on it whatever their instruction sets.
  u32 vector_words = kLanes<u64>;

 private:
  struct Block {
    u64 frequent;
    u32 base;
  };
  Buffer<Block> blocks_;
};

/// With one item or none, the counts say everything and the rows are never read.
inline bool needs_rows(const Database& db) { return db.open > 0 && db.size > 1; }

/// Each step down adds an item and loses a row, and has frames as large as four of a recurrence.
inline size_t frames_below(const Database& root, size_t rows) {
  return root.size + root.certain.size() + 4 * std::min<size_t>(root.size, rows);
}

/// Makes `db` a column database of `words` zeroed words, with one spare column, and returns them.
template <Purpose purpose>
u64* start_columns(Workspace<purpose>& space, Database& db, u32 words, const u8* shifts) {
  const u32 stride = round_up(db.size + 1, kLanes<u64>);
  u64* const bits = space.arena.template allocate_zeroed<u64>(size_t{words} * stride);
  db.columns = {bits, words, stride, shifts};
  db.layout = Layout::columns;
  if (!shifts && words == 1) db.layout = Layout::word;
  return bits;
}

}  // namespace ZDD_SIMD_NAMESPACE
