// The kernel for a few items: every subset is decided at once, as a truth table with one bit a
// subset. Compiled for each instruction set; see kernels.hpp.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

class TableKernel {
 public:
  explicit TableKernel(Budget& budget) : cells_(budget), truth_(budget) {}

  /// Which subsets of the lowest `items` items reach `least`, as `total` does.
  u64* frequent(const MaskTier& tier, u32 items, Count total, Count least) {
    return closed(tier, items, 0, total, least);
  }

  /// Which of them are also closed, given all `size` items of the rows.
  u64* closed(const MaskTier& tier, u32 items, u32 size, Count total, Count least) {
    cells_.ensure((sizeof(u32) << std::max(items, 6u)) + kVectorBytes);
    truth_.ensure(words_for(items));
    std::fill_n(truth_.data(), words_for(items), low_bits(u64{1} << items));
    for (u32 p = 0; 32 * p < size; ++p)
      size - 32 * p <= 16 ? keep_closed<u16>(tier, items, p) : keep_closed<u32>(tier, items, p);
    total >> 16 ? keep_frequent<u32>(tier, items, least) : keep_frequent<u16>(tier, items, least);
    truth_[0] |= 1;  // rows with no item may be gone, and no item of a database is in all its rows
    return truth_.data();
  }

  /// Leaves in the last answer the subsets that `goal` takes. Returns whether there are any.
  bool keep(u32 items, Count total, auto& goal) {
    const auto keep_all = [&]<class Cell>(Cell* counts) {
      counts[0] = static_cast<Cell>(total);
      const std::span sets(truth_.data(), words_for(items));
      goal.sift(sets, counts);
      return std::ranges::any_of(sets, std::identity());
    };
    return total >> 16 ? keep_all(reinterpret_cast<u32*>(cells()))
                       : keep_all(reinterpret_cast<u16*>(cells()));
  }

  static u32 words_for(u32 items) { return items > 6 ? 1 << (items - 6) : 1; }

 private:
  struct Sum {
    template <class V>
    V operator()(V a, V b) const {
      return a + b;
    }
  };
  struct Union {
    template <class V>
    V operator()(V a, V b) const {
      return a | b;
    }
  };

  /// Row `index` is all ones in the lanes whose own index is a subset of it.
  template <class Cell>
  struct SubsetLanes {
    alignas(kVectorBytes) Cell of[kLanes<Cell>][kLanes<Cell>] = {};
    Cell own_index[kLanes<Cell>] = {};
    constexpr SubsetLanes() {
      for (u32 index = 0; index < kLanes<Cell>; ++index) {
        own_index[index] = static_cast<Cell>(index);
        for (u32 lane = 0; lane < kLanes<Cell>; ++lane)
          of[index][lane] = lane & ~index ? 0 : static_cast<Cell>(-1);
      }
    }
  };
  template <class Cell>
  static constexpr SubsetLanes<Cell> kSubsets{};

  std::byte* cells() {
    return cells_.data() + -reinterpret_cast<std::uintptr_t>(cells_.data()) % kVectorBytes;
  }

  /// Sums, for each subset, the values of the rows that hold it, under `add`. A row is scattered
  /// as a whole vector, to all subsets of its low bits, so the transform only has the high bits to
  /// do.
  template <class Cell, class Value, class Add>
  const Vec<Cell>* superset_sums(const MaskTier& tier, u32 items, Value value, Add add) {
    const u32 vectors = std::max(64u, 1u << items) / kLanes<Cell>, index_mask = (1 << items) - 1;
    auto* const table = reinterpret_cast<Vec<Cell>*>(cells());
    std::memset(table, 0, vectors * kVectorBytes);
    const u32* const masks = tier.plane(0);
    for (u32 row = 0, rows = tier.rows; row < rows; ++row) {
      const u32 index = masks[row] & index_mask;
      Vec<Cell>& cell = table[index / kLanes<Cell>];
      cell =
          add(cell, load(kSubsets<Cell>.of[index % kLanes<Cell>]) & static_cast<Cell>(value(row)));
    }
    u32 span = 1;
    for (; 16 * span <= vectors && ZDD_SIMD_LEVEL == 2; span *= 16)
      butterflies<16>(table, vectors, span, add);
    for (; 8 * span <= vectors; span *= 8) butterflies<8>(table, vectors, span, add);
    if (4 * span == vectors) butterflies<4>(table, vectors, span, add);
    if (2 * span == vectors) butterflies<2>(table, vectors, span, add);
    return table;
  }

  /// Several steps of the transform, on `radix` vectors at a time in registers.
  template <u32 radix, class V, class Add>
  static void butterflies(V* table, u32 vectors, u32 span, Add add) {
    for (V* block = table; block != table + vectors; block += radix * span)
      for (V* first = block; first != block + span; ++first) {
        V v[radix];
#pragma GCC unroll 16
        for (u32 i = 0; i < radix; ++i) v[i] = first[i * span];
#pragma GCC unroll 4
        for (u32 bit = 1; bit < radix; bit *= 2)
#pragma GCC unroll 16
          for (u32 i = 0; i < radix; ++i)
            if (!(i & bit)) v[i] = add(v[i], v[i | bit]);
#pragma GCC unroll 16
        for (u32 i = 0; i + 1 < radix; ++i) first[i * span] = v[i];
      }
  }

  template <class Cell>
  void keep_frequent(const MaskTier& tier, u32 items, Count min_count) {
    const u32* const weights = tier.weights();
    const Vec<Cell>* counts =
        superset_sums<Cell>(tier, items, [=](u32 row) { return weights[row]; }, Sum{});
    const Vec<Cell> least = splat(static_cast<Cell>(min_count));
    for (u64& word : std::span(truth_.data(), words_for(items))) {
      u64 frequent = 0;
      for (u32 lane = 0; lane < 64; lane += kLanes<Cell>)
        frequent |= at_least<Cell>(*counts++, least) << lane;
      word &= frequent;
    }
  }

  /// A subset is closed if every item outside it is missing from one of its rows.
  template <class Cell>
  void keep_closed(const MaskTier& tier, u32 items, u32 plane) {
    const u32* const masks = tier.plane(plane);
    const Vec<Cell>* missing =
        superset_sums<Cell>(tier, items, [=](u32 row) { return ~masks[row]; }, Union{});
    Vec<Cell> outside = plane == 0 ? ~load(kSubsets<Cell>.own_index) : ~Vec<Cell>{};
    const Vec<Cell> step = splat<Cell>(plane == 0 ? kLanes<Cell> : 0);
    for (u64& word : std::span(truth_.data(), words_for(items))) {
      u64 closed = 0;
      for (u32 lane = 0; lane < 64; lane += kLanes<Cell>, outside -= step)
        closed |= equal<Cell>(*missing++, outside) << lane;
      word &= closed;
    }
  }

  Buffer<std::byte> cells_;
  Buffer<u64> truth_;
};

}  // namespace ZDD_SIMD_NAMESPACE
