// Compiled for each instruction set.
#include "data/item_order.hpp"
#include "query/sieve.hpp"
#include "search/truth_builder.hpp"

// clang-format off: this comes last
#include "search/kernels.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

/// A member is closed if it has every item that is in all its rows, and maximal if no other item is
/// frequent there either.
class ClosureSieve final : public Sieve {
 public:
  ClosureSieve(const Diagram& members, const Database& root, Target target, Count min_count,
               Forest& forest, Share& share)
      : Sieve(members, forest, share),
        root_(root),
        wants_maximal_(target == Target::maximal),
        projector_(min_count, forest.budget()),
        table_(forest.budget()),
        builder_(forest) {}

  NodeId run() override {
    return sift(members_.root, root_, Aside().with(root_.certain, arena()), true);
  }

 private:
  Arena& arena() { return projector_.space.arena; }

  /// The members below `f` that pass, given the prefix's rows. They must have all of `needed`.
  NodeId sift(NodeId f, const Database& db, Aside needed, bool near_root) {
    const u32 in_table =
        db.layout == Layout::masks && !wants_maximal_ ? projector_.masks.table_items(db) : 0;
    const Level first_needed = needed.size > 0 ? needed.entries[needed.size - 1].level : 0;
    const Level floor = std::max(first_needed, in_table > 0 ? db.levels[in_table - 1] : 0);
    const auto bottom = [&](NodeId g) {
      if (members_[g].level < first_needed) return kEmpty;
      if (g == kUnit) return wants_maximal_ && db.size > 0 ? kEmpty : kUnit;
      if (floor == first_needed)
        return forest_.make(floor, sift(members_[g].hi, db, needed.first(needed.size - 1), false),
                            kEmpty);
      projector_.space.ticker.tick(16 << in_table / 2);
      const MaskTier& tier = projector_.masks.tier_for(db, in_table);
      return builder_.build(
          table_.closed(tier, in_table, db.size, db.total, projector_.space.min_count),
          {db.levels, in_table}, needed);
    };
    const auto branch = [&](Node node, bool is_near) {
      return with_item(node, db, needed, is_near);
    };
    return rebuild(f, floor, near_root, bottom, branch);
  }

  [[gnu::noinline]] NodeId with_item(Node node, const Database& db, Aside needed, bool near_root) {
    const auto item =
        static_cast<u32>(std::lower_bound(db.levels, db.levels + db.open, node.level) - db.levels);
    // Only a forged file has a member that is not frequent.
    if (item == db.open || db.levels[item] != node.level) return kEmpty;
    const Arena::Mark mark = arena().mark();
    Database child = {};
    const auto project = [&]<Layout layout>() {
      return projector_.project<layout>(db, item, child);
    };
    NodeId sets = kEmpty;
    if (db.size == 1 || with_layout(db.layout, project)) {
      if (!wants_maximal_) projector_.consider_masks(child);
      sets = sift(node.hi, child, needed.with(child.certain, arena()), near_root);
    }
    arena().rewind(mark);
    return sets;
  }

  const Database& root_;
  bool wants_maximal_;
  Projector<Purpose::closure> projector_;
  TableKernel table_;
  TruthBuilder<false> builder_;
};

}  // namespace

NodeId sift_by_closure(const Diagram& members, const Dataset& data, Target target, Count min_count,
                       Forest& forest) {
  const std::vector<Item> open = frequent_items(data, members.items(), min_count);
  std::vector<bool> is_open(data.n_items());
  for (const Item item : open) is_open[item] = true;
  std::vector<Item> passed;
  for (Item item = 0; item < data.n_items(); ++item)
    if (!is_open[item] && data.item_counts()[item] >= min_count) passed.push_back(item);
  if (is_any_in_every_row(data, passed)) return kEmpty;
  Projector<Purpose::closure> loader(min_count, forest.budget());
  Database root = loader.load_root(data, *members.order, open, passed);
  if (target == Target::closed) loader.consider_masks(root);
  const auto make_sieve = [&](Forest& own, Share& share) {
    return std::unique_ptr<Worker>(new ClosureSieve(members, root, target, min_count, own, share));
  };
  Stats ignored;
  return OnThreads().run({make_sieve, recursion_bytes(2 * frames_below(root, data.n_rows()))},
                         forest, ignored);
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
