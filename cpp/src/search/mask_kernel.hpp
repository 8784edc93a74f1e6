// The kernel for dense rows as bit masks. Compiled for each instruction set; see kernels.hpp.
//
// Rows are sorted once, by their lowest item first. Selecting rows and dropping high items keep
// that order, so rows that have become equal are neighbours, and merge in one pass.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <Purpose purpose>
class MaskKernel {
 public:
  explicit MaskKernel(Workspace<purpose>& space)
      : space_(space), scratch_(space.budget), counts_(space.budget), runs_(space.budget) {}

  /// How many of its lowest items a mask database leaves to the table kernel.
  static u32 table_items(const Database& db) {
    return purpose == Purpose::counting ? 0 : std::min(db.open, kTableItems);
  }

  /// The tier with the fewest rows that is exact on the lowest `items` items.
  static const MaskTier& tier_for(const Database& db, u32 items) {
    u32 index = db.masks.n_tiers - 1;
    while (db.masks.tiers[index].exact < items) --index;
    return db.masks.tiers[index];
  }

  /// Whether the set of all open items is frequent, and so every subset of it.
  bool all_frequent(const Database& db) const {
    const MaskTier& tier = db.masks.tiers[0];
    Vec<u32> sums = {};
    for (u32 at = 0; at < tier.rows; at += kWidth) {
      u64 full = low_bits(tier.rows - at);
      for (u32 p = 0; 32 * p < db.open; ++p) {
        const Vec<u32> open = splat(static_cast<u32>(low_bits(db.open - 32 * p)));
        full &= equal<u32>(load(tier.plane(p) + at) & open, open);
      }
      sums = add_where(full, sums, load(tier.weights() + at));
    }
    Count count = 0;
    for (u32 lane = 0; lane < kWidth; ++lane) count += sums[lane];
    return count >= space_.min_count;
  }

  static bool has_twin_above(const Database& db, u32 item) {
    const MaskTier& tier = tier_for(db, item + 2);
    const auto has = [&](u32 row, u32 at) { return tier.plane(at / 32)[row] >> at % 32 & 1; };
    for (u32 row = 0; row < tier.rows; ++row)
      if (has(row, item) != has(row, item + 1)) return false;
    return true;
  }

  /// Turns a column database into masks, in place.
  void convert(Database& db) {
    const Columns columns = db.columns;
    const u32 planes = ceil_div(db.size, 32);
    const MaskTier loose = scratch_tier(columns.words * 64, planes);
    for (u32 w = 0; w < columns.words; ++w) {
      space_.ticker.tick(4 * db.size);
      const u64* const bits = columns.bits + size_t{w} * columns.stride;
      std::fill_n(loose.weights() + w * 64, 64, u32{1} << (columns.shifts ? columns.shifts[w] : 0));
      for (u32 p = 0; p < planes; ++p) {
        Vec<u32> masks[64 / kWidth] = {};
        for (u32 item = 32 * p; item < std::min(db.size, 32 * p + 32); ++item)
          for (u32 v = 0; v < 64 / kWidth; ++v)
            masks[v] = add_where(bits[item] >> v * kWidth, masks[v], splat(u32{1} << item % 32));
        std::memcpy(loose.plane(p) + w * 64, masks, sizeof masks);
      }
    }
    build_tiers(sorted(loose, db), db);
  }

  bool project(const Database& db, u32 item, Database& child) {
    const MaskTier& tier = tier_for(db, item + 1);
    const u32 planes = ceil_div(space_.range_under(db, item), 32);
    space_.ticker.tick(32 + tier.rows * planes);
    return choose_items(db, item, rows_with(tier, item, planes), child);
  }

  /// Makes `child` all rows of `db`, with the weight of those that hold `item` shifted up. The
  /// item itself is left out. One past the last stands for an item in every row. The caller sets
  /// `child.total`, and the threshold, in the new weights.
  void reweigh(const Database& db, u32 item, u32 shift, Database& child) {
    const MaskTier& tier = db.masks.tiers[0];
    const u32 planes = ceil_div(db.size, 32);
    space_.ticker.tick(32 + tier.rows * planes);
    const MaskTier all = scratch_tier(tier.rows, planes);
    for (u32 p = 0; p < planes; ++p) std::copy_n(tier.plane(p), tier.rows, all.plane(p));
    for (u32 row = 0; row < tier.rows; ++row) {
      const bool has_it = item == db.size || tier.plane(item / 32)[row] >> item % 32 & 1;
      all.weights()[row] = tier.weights()[row] << has_it * shift;
      if (item < db.size) all.plane(item / 32)[row] &= ~(u32{1} << item % 32);
    }
    store(all.weights() + all.rows, Vec<u32>{});
    choose_items(db, db.size, all, child);
  }

 private:
  static constexpr u32 kWidth = kLanes<u32>;

  /// Makes `child` the `chosen` rows, over their frequent items below `item`.
  [[gnu::always_inline]] bool choose_items(const Database& db, u32 item, const MaskTier& chosen,
                                           Database& child) {
    const u32 range = space_.range_under(db, item), planes = ceil_div(range, 32);
    counts_.ensure(32 * planes + kSpare);
    for (u32 p = 0; p < planes; ++p) {
      u32* const counts = counts_.data() + 32 * p;
      range - 32 * p <= 16 ? count<16>(chosen, p, counts) : count<32>(chosen, p, counts);
    }
    const u32 frequent = space_.find_frequent(counts_.data(), range);
    if (!space_.classify(db, item, counts_.data(), frequent, child)) return false;
    if (needs_rows(child) && space_.builds_rows) build_tiers(compact(chosen, child.size), child);
    return true;
  }

  /// Whole cache lines, with a vector to spare.
  static u32 stride_for(u32 rows) { return round_up(rows + kWidth, 16); }

  MaskTier new_tier(u32 rows, u32 planes) {
    const u32 stride = stride_for(rows);
    return {space_.arena.template allocate<u32>(size_t{planes + 1} * stride), rows, stride, 0};
  }

  MaskTier scratch_tier(u32 rows, u32 planes) {
    const u32 stride = stride_for(rows);
    scratch_.ensure(size_t{planes + 1} * stride + kSpare);
    return {scratch_.data(), rows, stride, 0};
  }

  /// The rows that have an open item, in order: a radix sort from the highest of 64 items down.
  MaskTier sorted(const MaskTier& loose, const Database& db) {
    struct Keyed {
      u64 key;
      u32 row;
    };
    const u32 planes = ceil_div(db.size, 32), key_bits = std::min(db.open, 64u);
    MaskTier tier = new_tier(loose.rows, planes);
    const Arena::Mark mark = space_.arena.mark();
    Keyed* from = space_.arena.template allocate<Keyed>(loose.rows);
    Keyed* to = space_.arena.template allocate<Keyed>(loose.rows);
    u32 rows = 0;
    for (u32 row = 0; row < loose.rows; ++row) {
      const u64 key =
          pack(planes > 1 ? loose.plane(1)[row] : 0, loose.plane(0)[row]) & low_bits(key_bits);
      from[rows] = {key, row};
      u32 higher = 0;
      for (u32 p = 2; p < planes; ++p) higher |= loose.plane(p)[row];
      rows += key != 0 || (db.open > 64 && higher != 0);
    }
    const u32 digit_bits = rows > 1024 ? 8 : 6, digits = 1 << digit_bits;
    for (u32 pass = ceil_div(key_bits, digit_bits); pass-- > 0; std::swap(from, to)) {
      space_.ticker.tick(rows);
      const auto digit = [&](Keyed keyed) { return keyed.key >> pass * digit_bits & (digits - 1); };
      u32 starts[256];
      std::fill_n(starts, digits, 0);
      for (u32 i = 0; i < rows; ++i) ++starts[digit(from[i])];
      // Buckets go in bit-reversed order, since a lower item is more significant.
      for (u32 n = 0, bucket = 0, start = 0; n < digits; ++n) {
        start += std::exchange(starts[bucket], start);
        bucket ^= digits - (digits >> (lowest_bit(n + 1) + 1));
      }
      for (u32 i = 0; i < rows; ++i) to[starts[digit(from[i])]++] = from[i];
    }
    for (size_t part = 0; part <= planes; ++part)
      for (u32 i = 0; i < rows; ++i)
        tier.cells[part * tier.stride + i] = loose.cells[part * loose.stride + from[i].row];
    space_.arena.rewind(mark);
    tier.rows = rows;
    return tier;
  }

  MaskTier rows_with(const MaskTier& tier, u32 item, u32 planes) {
    MaskTier chosen = scratch_tier(tier.rows, planes);
    const u32* const tested = tier.plane(item / 32);
    const Vec<u32> bit = splat(u32{1} << item % 32);
    const MaskTier from = tier;
    u32 rows = 0;
    for (u32 at = 0; at < from.rows; at += kWidth) {
      const u64 has = equal<u32>(load(tested + at) & bit, bit) & low_bits(from.rows - at);
      store_chosen(chosen.weights() + rows, load(from.weights() + at), has);
      for (u32 p = 0; p < planes; ++p)
        store_chosen(chosen.plane(p) + rows, load(from.plane(p) + at), has);
      rows += popcount(has);
    }
    store(chosen.weights() + rows, Vec<u32>{});
    chosen.rows = rows;
    return chosen;
  }

  /// Counts the first `items` items of a plane at once: each row adds its weight under its mask.
  template <u32 items>
  static void count(const MaskTier& tier, u32 plane, u32* counts) {
    constexpr u32 kVectors = items / kWidth, kRows = kVectors <= 2 ? 4 : 1;
    const u32 *const masks = tier.plane(plane), *const weights = tier.weights();
    Vec<u32> sums[kRows][kVectors] = {};
    for (u32 row = 0; row < tier.rows; row += kRows)  // rows past the end weigh nothing
      for (u32 r = 0; r < kRows; ++r)
        for (u32 v = 0; v < kVectors; ++v)
          sums[r][v] = add_where(masks[row + r], sums[r][v], splat(weights[row + r]), v * kWidth);
    for (u32 v = 0; v < kVectors; ++v) {
      for (u32 r = 1; r < kRows; ++r) sums[0][v] += sums[r][v];
      store(counts + v * kWidth, sums[0][v]);
    }
  }

  /// Neighbouring kept items, which move together.
  struct Run {
    const u32* plane;
    u32 from, to, mask;
  };

  /// Moves the bits of the `size` kept items together.
  MaskTier compact(const MaskTier& chosen, u32 size) {
    const u32 planes = ceil_div(size, 32);
    const MaskTier tier = new_tier(chosen.rows, planes);
    std::memcpy(tier.weights(), chosen.weights(), chosen.rows * sizeof(u32));
    const u32* const kept = space_.kept.data();
    runs_.ensure(33);
    for (u32 p = 0; p < planes; ++p) {
      Run* last = runs_.data();
      for (u32 i = 32 * p; i < std::min(size, 32 * p + 32); ++i) {
        if (i % 32 == 0 || kept[i] % 32 == 0 || kept[i] != kept[i - 1] + 1)
          *last++ = {chosen.plane(kept[i] / 32), kept[i] % 32, i % 32, 0};
        last[-1].mask = last[-1].mask << 1 | 1;
      }
      u32* const out = tier.plane(p);
      std::memset(out, 0, tier.rows * sizeof(u32));
      for (const Run run : std::span(runs_.data(), last))
        for (u32 at = 0; at < tier.rows; at += kWidth)
          store(out + at, load(out + at) | (load(run.plane + at) >> run.from & run.mask) << run.to);
    }
    return tier;
  }

  void build_tiers(MaskTier tier, Database& db) {
    const u32 lowest = std::max(table_items(db), 4u);
    MaskTier* const tiers = space_.arena.template allocate<MaskTier>(db.open / kItemsPerTier + 2);
    u32 n_tiers = 0;
    tier.exact = db.open;
    if (db.open > lowest + kItemsPerTier && tier.rows > kFewestRowsToMerge)
      tier = merged(tier, db.open, db.size);
    tiers[n_tiers++] = tier;
    while (tier.exact >= lowest + kItemsPerTier && tier.rows > kFewestRowsToMerge)
      tiers[n_tiers++] = tier = merged(tier, tier.exact - kItemsPerTier, db.size);
    db.layout = Layout::masks;
    db.masks = {tiers, n_tiers};
  }

  /// Merges neighbours that agree on the lowest `exact` of the `size` items.
  MaskTier merged(const MaskTier from, u32 exact, u32 size) {
    const u32 key_planes = ceil_div(exact, 32);
    const u32 planes = Workspace<purpose>::kTracksPassed ? ceil_div(size, 32) : key_planes;
    MaskTier to = new_tier(from.rows, planes);
    space_.ticker.tick(from.rows);
    const u32 top_key = static_cast<u32>(low_bits(exact - 32 * (key_planes - 1)));
    u64* const ends = space_.arena.template allocate_zeroed<u64>(from.rows / 64 + 1);
    for (u32 at = 0; at < from.rows; at += kWidth) {
      const auto change = [&](u32 p) {
        return load(from.plane(p) + at) ^ load(from.plane(p) + at + 1);
      };
      Vec<u32> differs = change(key_planes - 1) & top_key;
      for (u32 p = 0; p + 1 < key_planes; ++p) differs |= change(p);
      const u64 lanes =
          ~equal<u32>(differs, Vec<u32>{}) & low_bits(std::min(kWidth, from.rows - at));
      ends[at / 64] |= lanes << at % 64;
    }
    ends[(from.rows - 1) / 64] |= u64{1} << (from.rows - 1) % 64;
    to.rows = sum_groups(from.weights(), from.rows, ends, to.weights());
    for (u32 p = 0; p < planes; ++p) {
      const bool is_key =
          !Workspace<purpose>::kTracksPassed || 32 * (p + 1) <= exact || size == exact;
      is_key ? last_of_groups(from.plane(p), from.rows, ends, to.plane(p))
             : intersect_groups(from.plane(p), from.rows, ends, to.plane(p));
    }
    to.exact = exact;
    return to;
  }

  // A group of rows runs up to a row whose bit is set in `ends`. These give one value a group.

  static u64 lanes_at(const u64* bits, u32 at) {
    return bits[at / 64] >> at % 64 & low_bits(kWidth);
  }

  static void last_of_groups(const u32* values, u32 rows, const u64* ends, u32* out) {
    for (u32 at = 0; at < rows; at += kWidth) {
      store_chosen(out, load(values + at), lanes_at(ends, at));
      out += popcount(lanes_at(ends, at));
    }
  }

  /// Returns the number of groups. A group's sum is a difference of two running totals.
  static u32 sum_groups(const u32* values, u32 rows, const u64* ends, u32* out) {
    Vec<u32> before = {};
    u32 groups = 0;
    for (u32 at = 0; at < rows; at += kWidth) {
      Vec<u32> sums = load(values + at);
      for_each_doubling([&]<u32 span>() { sums += shift_up<span>(sums, Vec<u32>{}); });
      store_chosen(out + groups, sums + before, lanes_at(ends, at));
      before += sums[kWidth - 1];
      groups += popcount(lanes_at(ends, at));
    }
    Vec<u32> previous = {};
    for (u32 at = 0; at < groups; at += kWidth) {
      const Vec<u32> totals = load(out + at);
      store(out + at, totals - shift_up<1>(totals, previous));
      previous = totals;
    }
    return groups;
  }

  static void intersect_groups(const u32* values, u32 rows, const u64* ends, u32* out) {
    Vec<u32> unfinished = ~Vec<u32>{};
    for (u32 at = 0; at < rows; at += kWidth) {
      const u64 last = lanes_at(ends, at);
      Vec<u32> all = load(values + at);
      u64 joined = ~last << 1;  // lanes in the same group as the lane `span` before them
      for_each_doubling([&]<u32 span>() {
        all = and_where(joined, all, shift_up<span>(all, all));
        joined &= joined << span;
      });
      all = and_where(last ^ (last - 1), all, unfinished);
      unfinished = splat(all[kWidth - 1] | -static_cast<u32>(last >> (kWidth - 1)));
      store_chosen(out, all, last);
      out += popcount(last);
    }
  }

  template <u32 span = 1, class Step>
  static void for_each_doubling(Step step) {
    step.template operator()<span>();
    if constexpr (2 * span < kWidth) for_each_doubling<2 * span>(step);
  }

  Workspace<purpose>& space_;
  Buffer<u32> scratch_, counts_;
  Buffer<Run> runs_;
};

}  // namespace ZDD_SIMD_NAMESPACE
