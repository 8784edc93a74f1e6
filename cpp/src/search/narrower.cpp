// Compiled for each instruction set.
#include "search/narrower.hpp"

// clang-format off: this comes last
#include "search/kernels.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

struct Adder {
  void sift(std::span<u64> table, const auto* counts) {
    for (u64& sets : table) {
      for (; sets; sets &= sets - 1) histogram.add(counts[lowest_bit(sets)], copies);
      counts += 64;
    }
  }

  Histogram<u64>& histogram;
  u64 copies;
};

class KernelNarrower final : public Narrower {
 public:
  KernelNarrower(Count min_count, Budget& budget) : projector_(min_count, budget), table_(budget) {}

  void aim(Count min_count, size_t room) override {
    projector_.space.min_count = min_count;
    projector_.space.builds_rows = room > 1;
    room_ = room;
  }

  Database load_root(const Dataset& data, const Order& order, std::vector<Item> items) override {
    Database root = projector_.load_root(data, order, std::move(items));
    consider_masks(root);
    return root;
  }

  void narrow(const Database& db, u32 item, Database& child) override {
    if (item == 0) {  // nothing is below it, and a database of one item has no rows
      child = {};
      child.total = db.counts[0];
      return;
    }
    with_layout(db.layout,
                [&]<Layout layout>() { return projector_.project<layout>(db, item, child); });
    consider_masks(child);
  }

  void tally(const Database& db, Histogram<u64>& histogram) override { tally(db, 1, histogram); }

  Arena& arena() override { return projector_.space.arena; }

 private:
  void consider_masks(Database& db) {
    if (has_room_for_masks(db, false, room_)) projector_.consider_masks(db);
  }

  /// Each set of `db` stands for `copies` sets, and for twice as many with each item in every row.
  void tally(const Database& db, u64 copies, Histogram<u64>& histogram) {
    copies <<= db.certain.size();
    histogram.add(db.total, copies);
    u32 item = 0;
    if (needs_rows(db) && db.layout == Layout::masks) {
      item = std::min(db.open, kTableItems);
      projector_.space.ticker.tick(1 << item);
      table_.frequent(projector_.masks.tier_for(db, item), item, db.total,
                      projector_.space.min_count)[0] ^= 1;
      Adder adder = {histogram, copies};
      table_.keep(item, db.total, adder);
    }
    for (; item < db.open; ++item) {
      const Arena::Mark mark = arena().mark();
      Database child;
      narrow(db, item, child);
      tally(child, copies, histogram);
      arena().rewind(mark);
    }
  }

  Projector<Purpose::counting> projector_;
  TableKernel table_;
  size_t room_ = SIZE_MAX;
};

}  // namespace

std::unique_ptr<Narrower> make_narrower(Count min_count, Budget& budget) {
  return std::unique_ptr<Narrower>(new KernelNarrower(min_count, budget));
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
