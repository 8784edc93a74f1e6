// All kernels behind one operation. Compiled for each instruction set; see kernels.hpp.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <Purpose purpose>
class Projector {
 public:
  Projector(Count min_count, Budget& budget)
      : space(min_count, budget), columns(space), masks(space), lists_(space), wide_lists_(space) {}

  /// The database of all rows over `items`, which are frequent and ascend by level. `passed` are
  /// frequent too, and in no set; none is in every row.
  Database load_root(const Dataset& data, const Order& order, std::vector<Item> items,
                     std::span<const Item> passed = {}) {
    Level* const levels = space.arena.template allocate<Level>(items.size());
    Level* const certain = space.arena.template allocate<Level>(items.size());
    Count* const counts = space.arena.template allocate<Count>(items.size() + passed.size());
    u32 size = 0, n_certain = 0;
    for (const Item item : items) {
      counts[size] = data.item_counts()[item];
      if (counts[size] == data.total_weight()) {
        certain[n_certain++] = order.level(item);
      } else {
        levels[size] = order.level(item);
        items[size++] = item;
      }
    }
    const u32 open = size;
    items.resize(open);
    for (const Item item : passed) {
      counts[size++] = data.item_counts()[item];
      items.push_back(item);
    }
    Database root = {Layout::columns,      open, size, data.total_weight(), levels, counts,
                     {certain, n_certain}, {}};
    if (!needs_rows(root)) return root;
    size < lists_.kDropped ? lists_.load_root(data, items, root)
                           : wide_lists_.load_root(data, items, root);
    return root;
  }

  /// The count of the prefix with `item`.
  template <Layout layout>
  static Count count(const Database& db, u32 item) {
    if constexpr (layout == Layout::word) return popcount(db.columns.bits[item]);
    return db.counts[item];
  }

  /// Makes `child` the database of the rows that hold `item`, with the items below it open. It
  /// lives in the arena. Returns false if a passed item is in all those rows.
  template <Layout layout>
  [[gnu::always_inline]] bool project(const Database& db, u32 item, Database& child) {
    if constexpr (kStress) check_invariants<layout>(db, item);
    child.total = count<layout>(db, item);
    if constexpr (layout == Layout::lists) return lists_.project(db, item, child);
    if constexpr (layout == Layout::wide_lists) return wide_lists_.project(db, item, child);
    if constexpr (layout == Layout::columns) return columns.project(db, item, child);
    if constexpr (layout == Layout::word) return columns.project_word(db, item, child);
    if constexpr (layout == Layout::masks) return masks.project(db, item, child);
  }

  /// Whether `item` and the next one are in the same rows. In masks, both must be open. In lists,
  /// it knows only of open ones.
  template <Layout layout>
  [[gnu::always_inline]] static bool has_twin_above(const Database& db, u32 item) {
    if constexpr (layout == Layout::word) return db.columns.bits[item] == db.columns.bits[item + 1];
    if (db.counts[item] != db.counts[item + 1]) return false;
    if constexpr (layout == Layout::columns)
      return ColumnKernel<purpose>::has_twin_above(db.columns, item);
    if constexpr (layout == Layout::masks) return MaskKernel<purpose>::has_twin_above(db, item);
    return item + 1 < db.open && ListKernel<purpose, u32>::has_twin_above(db.lists, item);
  }

  bool suits_masks(const Database& db, bool looks_ahead) {
    return prefers_masks(
        db, space.min_count, looks_ahead, [&] { return columns.dive(db); },
        [&](u32 steps) { return columns.goes_deep(db, steps); });
  }
  /// Turns columns into masks where that pays.
  void consider_masks(Database& db, bool looks_ahead = false) {
    if (suits_masks(db, looks_ahead)) masks.convert(db);
  }

  Workspace<purpose> space;
  ColumnKernel<purpose> columns;
  MaskKernel<purpose> masks;

 private:
  template <Layout layout>
  void check_invariants(const Database& db, [[maybe_unused]] u32 item) const {
    assert(db.layout == layout && needs_rows(db) && item < db.size && db.open <= db.size);
    assert(std::is_sorted(db.levels, db.levels + db.open) && std::ranges::is_sorted(db.certain));
    assert(count<layout>(db, item) >= space.min_count);
    for (u32 i = 0; i < db.size; ++i) assert(count<layout>(db, i) < db.total);
  }

  ListKernel<purpose, u16> lists_;
  ListKernel<purpose, u32> wide_lists_;
};

/// Calls `visit.operator()<layout>()`.
template <class Visit>
[[gnu::always_inline]] inline auto with_layout(Layout layout, Visit visit) {
  if (layout == Layout::word) return visit.template operator()<Layout::word>();
  if (layout == Layout::masks) return visit.template operator()<Layout::masks>();
  if (layout == Layout::columns) return visit.template operator()<Layout::columns>();
  if (layout == Layout::lists) return visit.template operator()<Layout::lists>();
  return visit.template operator()<Layout::wide_lists>();
}

}  // namespace ZDD_SIMD_NAMESPACE
