// The kernels for items as bitsets of rows. Compiled for each instruction set; see kernels.hpp.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <Purpose purpose>
class ColumnKernel {
 public:
  explicit ColumnKernel(Workspace<purpose>& space)
      : space_(space), pivot_(space.budget), rows_(space.budget), counts_(space.budget) {}

  /// Any number of words. The child's rows are packed, so it has fewer.
  bool project(const Database& db, u32 item, Database& child) {
    const std::span<const PivotWord> pivot = find_pivot(db.columns, item);
    const u32 range = space_.range_under(db, item);
    space_.ticker.tick(16 + pivot.size() * (1 + range / 8));
    counts_.ensure(range + kSpare);
    db.columns.shifts ? count<true>(pivot, range) : count<false>(pivot, range);
    const u32 frequent = space_.find_frequent(counts_.data(), range);
    if (!space_.classify(db, item, counts_.data(), frequent, child)) return false;
    if (!needs_rows(child) || !space_.builds_rows) return true;
    const bool weighted = pivot.back().shift > 0;  // words ascend by weight
    if (!weighted &&
        prefers_packing_by_rows(child.total, ceil_div(range, kWidth), pivot.size(), child.size)) {
      pack_by_rows(pivot, range, child);
      return true;
    }
    fast_extract_ ? pack<NativeExtractor>(pivot, weighted, child)
                  : pack<ShiftExtractor>(pivot, weighted, child);
    return true;
  }

  /// One word, which stays in a register. Rows keep their numbers.
  [[gnu::always_inline]] bool project_word(const Database& db, u32 item, Database& child) {
    const u64* const bits = db.columns.bits;
    const u32 open = space_.open_under(db, item), range = space_.range_under(db, item);
    space_.ticker.tick(8 + range / 8);
    const Vec<u64> pivot = splat(bits[item]);

    // Most dead branches would cost a whole projection, so look for a covering item first.
    if constexpr (Workspace<purpose>::kTracksPassed) {
      for (u32 at = item + 1; at < range; at += kWidth)
        if (equal<u64>(load(bits + at) & pivot, pivot) & low_bits(range - at)) return false;
    }

    // One allocation holds the words, the counts, and then two lists of levels. Each has a vector
    // to spare, which is what store_chosen and copy_chosen may overwrite.
    const u32 stride = round_up(range, kWidth) + kWidth;
    u64* const child_bits = space_.arena.template allocate<u64>(3 * size_t{stride});
    Count* const counts = child_bits + stride;
    Level* const levels = reinterpret_cast<Level*>(counts + stride);
    Level* const certain = levels + stride;
    const Level* const parent_levels = db.levels;
    const Vec<u64> least = splat(space_.min_count);
    u32 size = 0, n_certain = 0;
    const auto take = [&]<bool are_open>(u32 first, u32 last) {
      for (u32 at = first; at < last; at += kWidth) {
        const Vec<u64> rows = load(bits + at) & pivot, count = popcount(rows);
        const u64 valid = low_bits(last - at);
        u64 keep = at_least<u64>(count, least) & valid;
        if constexpr (are_open) {
          const u64 everywhere = equal<u64>(rows, pivot) & valid;
          keep ^= everywhere;
          copy_chosen(levels + size, parent_levels + at, keep);
          copy_chosen(certain + n_certain, parent_levels + at, everywhere);
          n_certain += popcount(everywhere);
        }
        store_chosen(child_bits + size, rows, keep);
        if constexpr (purpose == Purpose::counting) store_chosen(counts + size, count, keep);
        size += popcount(keep);
      }
    };
    take.template operator()<true>(0, open);
    child.open = size;
    if constexpr (Workspace<purpose>::kTracksPassed)
      take.template operator()<false>(item + 1, range);
    child.size = size;
    child.layout = Layout::word;
    child.levels = levels;
    child.counts = counts;
    child.certain = {certain, n_certain};
    child.columns = {child_bits, 1, stride, nullptr};
    return true;
  }

  /// Drops from a word database the items whose rows a passed item has too. Such an item is in no
  /// closed or maximal set here, and says nothing that the passed one does not. The widest passed
  /// items go first, for as long as they cover much.
  [[gnu::noinline]] void drop_covered(Database& db) {
    const u32 stride = round_up(db.size, kWidth) + kWidth;
    u64* const open = space_.arena.template allocate<u64>(3 * size_t{stride});
    u64* const passed = open + stride;
    Level* const levels = reinterpret_cast<Level*>(passed + stride);
    std::span<const u64> open_left(db.columns.bits, db.open),
        passed_left(db.columns.bits + db.open, db.size - db.open);
    counts_.ensure(passed_left.size());
    u64* const covers = counts_.data();
    u32 n_covers = 0;
    for (size_t covered = kLeastCovered;
         covered >= kLeastCovered && !open_left.empty() && !passed_left.empty();) {
      const size_t before = open_left.size() + passed_left.size();
      space_.ticker.tick(before);
      const u64 cover = covers[n_covers++] = widest(passed_left);
      open_left =
          keep_uncovered<true>(open_left, cover, open, std::exchange(db.levels, levels), levels);
      passed_left = keep_uncovered<false>(passed_left, cover, passed, nullptr, nullptr);
      covered = before - open_left.size() - passed_left.size();
    }
    db.open = static_cast<u32>(open_left.size());
    db.size = db.open + n_covers + static_cast<u32>(passed_left.size());
    std::ranges::copy(passed_left, std::copy_n(covers, n_covers, open + db.open));
    db.columns.bits = open;
  }

  static bool has_twin_above(const Columns& columns, u32 item) {
    const u64* bits = columns.bits + item;
    for (u32 w = 0; w < columns.words; ++w, bits += columns.stride)
      if (bits[0] != bits[1]) return false;
    return true;
  }

  /// Takes each open item in turn that leaves enough rows.
  Dive dive(const Database& db) {
    const Columns& columns = db.columns;
    counts_.ensure(2 * columns.words);
    u64 *rows = counts_.data(), *fewer = rows + columns.words;
    std::fill_n(rows, columns.words, ~u64{0});
    space_.ticker.tick(columns.words * db.open / 4);
    Dive dive;
    for (Count item = 0, left = db.total; item < db.open; ++item) {
      Count count = 0;
      for (u32 w = 0; w < columns.words; ++w)
        count +=
            Count{popcount(fewer[w] = rows[w] & columns.bits[size_t{w} * columns.stride + item])}
            << (columns.shifts ? columns.shifts[w] : 0);
      if (count < space_.min_count) continue;
      ++dive.items, dive.steps += count < left;
      std::swap(rows, fewer), left = count;
    }
    return dive;
  }

  /// Whether it takes `steps` to run out of unweighted rows, each by the item that loses the
  /// fewest. That costs a count of all items a step, and follows items that go together as `dive`
  /// may not.
  bool goes_deep(const Database& db, u32 steps) {
    const Columns& columns = db.columns;
    pivot_.ensure(columns.words), counts_.ensure(db.open + kSpare);
    const std::span pivot(pivot_.data(), columns.words);
    for (u32 w = 0; w < columns.words; ++w)
      pivot[w] = {columns.bits + size_t{w} * columns.stride, ~u64{0}, 0};
    const Count* counts = db.counts;
    for (Count left = db.total;; counts = counts_.data()) {
      const Count* const best = std::ranges::max_element(
          counts, counts + db.open, {}, [&](Count count) { return count < left ? count : 0; });
      if (*best < space_.min_count || *best == std::exchange(left, *best)) return false;
      if (--steps == 0) return true;
      for (PivotWord& word : pivot) word.rows &= word.bits[best - counts];
      count<false>(pivot, db.open);
      space_.ticker.tick(pivot.size() * (1 + db.open / 8));
    }
  }

  enum class Whole { infrequent, maximal, extensible };

  /// Looks ahead to the set of all open items: is it frequent, and still so with a passed item?
  template <bool is_word>
  Whole look_ahead(const Database& db) {
    const Columns& columns = db.columns;
    const u32 words = is_word ? 1 : columns.words;
    u64 word = 0;
    if (!is_word) counts_.ensure(words);
    space_.ticker.tick(words);
    u64* const rows = is_word ? &word : counts_.data();
    const auto count_with = [&](u32 item, bool narrow) {
      Count count = 0;
      for (u32 w = 0; w < words; ++w) {
        const u64 both = rows[w] & columns.bits[size_t{w} * columns.stride + item];
        if (narrow) rows[w] = both;
        count += Count{popcount(both)} << (!is_word && columns.shifts ? columns.shifts[w] : 0);
      }
      return count;
    };
    std::fill_n(rows, words, ~u64{0});
    for (u32 item = db.open; item-- > 0;)
      if (count_with(item, true) < space_.min_count) return Whole::infrequent;
    for (u32 item = db.open; item < db.size; ++item)
      if (count_with(item, false) >= space_.min_count) return Whole::extensible;
    return Whole::maximal;
  }

 private:
  static constexpr u32 kWidth = kLanes<u64>;

  /// A word in which the item branched on has rows.
  struct PivotWord {
    const u64* bits;  // that word of every item
    u64 rows;
    u32 shift;
  };

  /// The last of the words with the most rows.
  static u64 widest(std::span<const u64> words) {
    Vec<u64> best = {}, index = lane_numbers<u64>();
    for (size_t at = 0; at < words.size(); at += kWidth, index += kWidth) {
      const Vec<u64> rank =
          (popcount(load(words.data() + at)) << 32 | index) & (Vec<u64>)(index < words.size());
      best = best > rank ? best : rank;
    }
    u64 rank = 0;
    for (u32 lane = 0; lane < kWidth; ++lane) rank = std::max<u64>(rank, best[lane]);
    return words[static_cast<u32>(rank)];
  }

  /// Copies the words that have a row outside `cover`, and with them their levels. It may work in
  /// place.
  template <bool has_levels>
  static std::span<const u64> keep_uncovered(std::span<const u64> words, u64 cover, u64* to,
                                             const Level* levels, Level* levels_to) {
    size_t size = 0;
    for (size_t at = 0; at < words.size(); at += kWidth) {
      const Vec<u64> rows = load(words.data() + at);
      const u64 keep = ~equal<u64>(rows & ~cover, Vec<u64>{}) &
                       low_bits(std::min<size_t>(kWidth, words.size() - at));
      if constexpr (has_levels) copy_chosen(levels_to + size, levels + at, keep);
      store_chosen(to + size, rows, keep);
      size += popcount(keep);
    }
    return {to, size};
  }

  std::span<const PivotWord> find_pivot(const Columns& columns, u32 item) {
    pivot_.ensure(columns.words + 1);
    PivotWord* out = pivot_.data();
    const auto [first, words, stride, shifts] = columns;  // copies, which no store can change
    const u64* bits = first;
    for (u32 w = 0; w < words; ++w, bits += stride) {
      const u64 rows = bits[item];
      *out = {bits, rows, shifts ? shifts[w] : 0u};
      out += rows != 0;
    }
    return {pivot_.data(), out};
  }

  /// Calls `visit.operator()<vectors>(first)` on blocks of items that cover `range`.
  template <class Visit>
  [[gnu::always_inline]] static void for_each_block(u32 range, Visit visit) {
    u32 at = 0;
    for (; at + 3 * kWidth < range; at += 4 * kWidth) visit.template operator()<4>(at);
    if (at + 2 * kWidth < range) return visit.template operator()<3>(at);
    if (at + kWidth < range) return visit.template operator()<2>(at);
    if (at < range) visit.template operator()<1>(at);
  }

  template <bool weighted>
  void count(std::span<const PivotWord> pivot, u32 range) {
    for_each_block(range, [&]<u32 vectors>(u32 at) {
      Vec<u64> sums[vectors] = {};
      for (const PivotWord& word : pivot)
        for (u32 v = 0; v < vectors; ++v) {
          const Vec<u64> rows = popcount(load(word.bits + at + v * kWidth) & word.rows);
          sums[v] += weighted ? rows << word.shift : rows;
        }
      for (u32 v = 0; v < vectors; ++v) store(counts_.data() + at + v * kWidth, sums[v]);
    });
  }

  /// Fills the child's columns with the pivot's rows alone. Rows of unlike weight share no word.
  template <class Extractor>
  void pack(std::span<const PivotWord> pivot, bool weighted, Database& child) {
    const auto start_of = [&](size_t i, size_t bit) {
      return weighted && i > 0 && pivot[i].shift != pivot[i - 1].shift ? (bit + 63) / 64 * 64 : bit;
    };
    size_t n_bits = child.total;
    if (weighted) {
      n_bits = 0;
      for (size_t i = 0; i < pivot.size(); ++i)
        n_bits = start_of(i, n_bits) + popcount(pivot[i].rows);
    }
    const u32 words = ceil_div(n_bits, 64), size = child.size;
    u8* const shifts = weighted ? space_.arena.template allocate<u8>(words) : nullptr;
    u64* const bits = start_columns(space_, child, words, shifts);
    const u32* const kept = space_.kept.data();
    const size_t stride = child.columns.stride;
    size_t bit = 0;
    for (size_t i = 0; i < pivot.size(); ++i) {
      const PivotWord word = pivot[i];
      bit = start_of(i, bit);
      const Extractor extract{word.rows};
      const u32 offset = bit % 64, added = popcount(word.rows);
      u64* const out = bits + bit / 64 * stride;
      if (offset + added <= 64) {
        for (u32 k = 0; k < size; ++k) out[k] |= extract(word.bits[kept[k]]) << offset;
      } else {
        for (u32 k = 0; k < size; ++k) {
          const u64 rows = extract(word.bits[kept[k]]);
          out[k] |= rows << offset;
          out[stride + k] = rows >> (64 - offset);
        }
      }
      if (weighted) shifts[bit / 64] = shifts[(bit + added - 1) / 64] = static_cast<u8>(word.shift);
      bit += added;
    }
  }

  /// The same for rows of weight 1. Each row is tested in a vector of items at a time.
  void pack_by_rows(std::span<const PivotWord> pivot, u32 range, Database& child) {
    rows_.ensure(child.total + 64);
    PivotWord* row = rows_.data();
    for (const PivotWord& word : pivot) {
      u64 left = word.rows;
      PivotWord* const end = row + popcount(left);
      do {
        for (u32 i = 0; i < 4; ++i, left &= left - 1) *row++ = {word.bits, left & -left, 0};
      } while (left);
      row = end;
    }
    u64* out = start_columns(space_, child, ceil_div(child.total, 64), nullptr);
    u64* const packed = counts_.data();
    const u32* const kept = space_.kept.data();
    for (size_t first = 0; first < child.total; first += 64, out += child.columns.stride) {
      const std::span rows(rows_.data() + first, std::min<size_t>(64, child.total - first));
      for_each_block(range, [&]<u32 vectors>(u32 at) {
        Vec<u64> words[vectors] = {}, bit = splat(u64{1});
        for (const PivotWord& one : rows) {
          for (u32 v = 0; v < vectors; ++v)
            words[v] =
                (load(one.bits + at + v * kWidth) & one.rows) != 0 ? words[v] | bit : words[v];
          bit += bit;
        }
        for (u32 v = 0; v < vectors; ++v) store(packed + at + v * kWidth, words[v]);
      });
      for (u32 k = 0; k < child.size; ++k) out[k] = packed[kept[k]];
    }
  }

  Workspace<purpose>& space_;
  Buffer<PivotWord> pivot_, rows_;
  Buffer<Count> counts_;
  bool fast_extract_ = has_fast_bit_extract();
};

}  // namespace ZDD_SIMD_NAMESPACE
