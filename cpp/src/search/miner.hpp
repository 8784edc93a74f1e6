// The recurrence of the default miner. Compiled for each instruction set, after kernels.hpp.
//
//   mine(D) = node(x, mine(rows of D with x), mine(D without x))
//
// The second call is a loop, which builds the 0-edge chain from its lowest item up.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

/// The search skips what cannot have a length within these bounds, but may return longer sets.
struct Lengths {
  size_t least = 0, most = UINT32_MAX;
  size_t enough = SIZE_MAX;  // closed sets this long need no extending
};

/// With `has_goal`, a CountGoal chooses among the sets. Frequent ones must then start from masks.
template <Target target, bool has_goal = false>
class Miner final : public Worker {
 public:
  static constexpr bool kFrequent = target == Target::frequent;
  static constexpr Purpose kPurpose = kFrequent ? Purpose::frequent : Purpose::closure;
  /// Whether a set that is too long would do harm before it is filtered out.
  static constexpr bool kKeepsLengths = target == Target::maximal || has_goal;

  Miner(const Database& root, Count min_count, Lengths lengths, u32 vector_words, Forest& forest,
        Share& share, std::unique_ptr<CountGoal> goal = nullptr)
      : root_(root),
        goal_(std::move(goal)),
        forest_(forest),
        share_(share),
        lengths_(lengths),
        projector_(min_count, forest.budget()),
        table_(forest.budget()),
        threader_(forest),
        builder_(forest),
        one_word_(min_count, forest),
        two_words_(min_count, forest),
        word_miner_(forest, goal_.get()),
        two_word_miner_(forest, goal_.get()),
        four_word_miner_(forest, goal_.get()),
        maxima_(forest) {
    projector_.space.vector_words = vector_words;
  }

  NodeId run() override {
    const Arena::Mark mark = arena().mark();
    Database root = root_;
    const NodeId sets = solve(root, {}, true);
    arena().rewind(mark);
    if constexpr (has_goal) goal_->settle();
    return sets;
  }
  bool has_scratch_nodes() const override { return frequent_ != nullptr; }
  u64 cache_hits() const override {
    return one_word_.cache_hits() + two_words_.cache_hits() + builder_.cache_hits() +
           (frequent_ ? frequent_->cache_hits() : 0);
  }

 private:
  template <Target, bool>
  friend class Miner;
  using Whole = typename ColumnKernel<kPurpose>::Whole;

  Arena& arena() { return projector_.space.arena; }

  /// The sets of `db` together with `aside`. `near_root` says that its loop may be shared.
  [[gnu::always_inline]] NodeId solve(Database& db, Aside aside, bool near_root) {
    if constexpr (kFrequent) {
      return solve_open(db, aside.with(db.certain, arena()), near_root);
    } else {
      const size_t length = length_ + db.certain.size();
      if (length > lengths_.most || length + db.open < lengths_.least) return kEmpty;
      if (length >= lengths_.enough) return threader_.alone(aside.with(db.certain, arena()));
      const size_t before = std::exchange(length_, length);
      const NodeId sets = solve_open(db, aside.with(db.certain, arena()), near_root);
      length_ = before;
      return sets;
    }
  }

  [[gnu::always_inline]] NodeId solve_open(Database& db, Aside aside, bool near_root) {
    if (kFrequent && !has_goal && room() <= 1) return single_items(db, aside);
    if (db.open == 0 || room() == 0)
      return (target == Target::maximal && db.size > 0) || !takes(db.total)
                 ? kEmpty
                 : threader_.alone(aside);
    if (db.size == 1) return with_single_item(db, aside);
    if constexpr (kFrequent && has_goal)
      return solve_in<Layout::masks>(db, aside, near_root);
    else
      return with_layout(db.layout,
                         [&]<Layout layout>() { return solve_in<layout>(db, aside, near_root); });
  }

  Count min_count() const { return projector_.space.min_count; }
  bool takes(Count count) { return !has_goal || goal_->takes(count); }
  /// How many more items a set may have.
  size_t room() const { return lengths_.most - length_; }

  /// The empty set and each single item.
  [[gnu::noinline]] NodeId single_items(const Database& db, Aside aside) {
    const Aside all = aside.with({db.levels, db.open}, arena());
    NodeId sets = kUnit;
    for (u32 i = 0; i < all.size; ++i) sets = forest_.make(all.entries[i].level, kUnit, sets);
    return sets;
  }

  NodeId with_single_item(const Database& db, Aside aside) {
    const u32 below = aside.count_below(db.levels[0], 0);
    const bool has_it =
        !has_goal || takes(db.layout == Layout::word ? popcount(db.columns.bits[0]) : db.counts[0]);
    const bool may_lack_it = target != Target::maximal && takes(db.total);
    if (!has_it && !may_lack_it) return kEmpty;
    const NodeId rest = threader_.alone(aside.first(below));
    const NodeId sets =
        forest_.make(db.levels[0], has_it ? rest : kEmpty, may_lack_it ? rest : kEmpty);
    return threader_.thread(sets, aside, below);
  }

  /// Takes a short cut where there is one, and else the loop.
  template <Layout layout>
  [[gnu::noinline]] NodeId solve_in(Database& db, Aside aside, bool near_root) {
    constexpr bool kIsColumns = layout == Layout::word || layout == Layout::columns;
    if constexpr (!kFrequent && layout == Layout::word)
      if (prefers_dropping_covered(db)) projector_.columns.drop_covered(db);
    if constexpr (target != Target::closed && kIsColumns) {
      const Whole whole = projector_.columns.template look_ahead<layout == Layout::word>(db);
      if (whole == Whole::extensible) return kEmpty;
      if (whole == Whole::maximal)
        return threader_.alone(aside.with({db.levels, db.open}, arena()));
    }
    if constexpr (kFrequent && layout == Layout::masks)
      if (db.open > projector_.masks.table_items(db) &&
          (!has_goal || goal_->takes_all_from(db.total)) && projector_.masks.all_frequent(db))
        return threader_.alone(aside.with({db.levels, db.open}, arena()));
    if constexpr (layout == Layout::columns) {
      // maximal_from_frequent does a whole subtree, which is too much for a share of one.
      if (has_room_for_masks(db, kKeepsLengths, room()) &&
          projector_.suits_masks(db, target == Target::maximal) &&
          !(target == Target::maximal && share_.is_on_its_way())) {
        if constexpr (target == Target::maximal) {
          return maximal_from_frequent(db, aside);
        } else {
          projector_.masks.convert(db);
          return solve_in<Layout::masks>(db, aside, near_root);
        }
      }
    }
    if constexpr (kFrequent && kIsColumns) {
      const auto count_of = [&](u32 item) { return projector_.template count<layout>(db, item); };
      if (prefers_row_set_memo(db, room(), min_count(), count_of,
                               [&] { return projector_.columns.dive(db); })) {
        if (!share_.has_the_rest()) return kEmpty;
        return layout == Layout::word ? one_word_.mine(db, aside, room())
                                      : two_words_.mine(db, aside, room());
      }
    }
    if (near_root && share_.has_say(db.open)) return expand_shared<layout>(db, aside);
    if constexpr (layout == Layout::word)
      if (suits_word_miner(db, aside)) return word_miner_.mine(db, aside, min_count());
    if constexpr (layout == Layout::columns)
      if (prefers_keeping_words(db) && suits_word_miner(db, aside))
        return db.columns.words == 2 ? two_word_miner_.mine(db, aside, min_count())
                                     : four_word_miner_.mine(db, aside, min_count());
    Chain chain = bottom<layout>(db, aside);
    for (u32 item = items_in_bottom<layout>(db); item < db.open; ++item)
      extend<layout, false>(chain, db, item, aside);
    return threader_.thread(chain.sets, aside, chain.threaded);
  }

  /// The same loop, over this worker's share of it.
  template <Layout layout>
  [[gnu::noinline]] NodeId expand_shared(const Database& db, Aside aside) {
    Chain chain = share_.has_the_rest() ? bottom<layout>(db, aside) : Chain{kEmpty};
    share_.for_each_branch(items_in_bottom<layout>(db), db.open,
                           [&](u32 item) { extend<layout, true>(chain, db, item, aside); });
    return threader_.thread(chain.sets, aside, chain.threaded);
  }

  /// It knows nothing of lengths, so no bound on them must be left to meet.
  bool suits_word_miner(const Database& db, Aside aside) const {
    const size_t items = db.size + aside.size;
    return db.open > 0 && items <= std::min<size_t>(room(), word_miner_.kMostItems) &&
           (kFrequent || (length_ >= lengths_.least && lengths_.enough == SIZE_MAX));
  }

  /// A 0-edge chain as it grows upwards, with the set-aside items threaded in between.
  struct Chain {
    NodeId sets;
    u32 threaded = 0, below = 0;  // set-aside items already in, and those below the current item
    NodeId last_branch = kEmpty;  // that of `last_item`, if this thread mined all of it
    u32 last_item = 0;
  };

  template <Layout layout>
  u32 items_in_bottom(const Database& db) const {
    return layout == Layout::masks ? projector_.masks.table_items(db) : 0;
  }

  /// Where a chain starts: the empty set, or in masks the table of the lowest items.
  template <Layout layout>
  Chain bottom(const Database& db, Aside aside) {
    if constexpr (layout == Layout::masks && target != Target::maximal) {
      const u32 items = items_in_bottom<layout>(db);
      const u32 below = aside.count_below(db.levels[items - 1], 0);
      const MaskTier& tier = projector_.masks.tier_for(db, items);
      const u64* const truth =
          table_.closed(tier, items, kFrequent ? 0 : db.size, db.total, min_count());
      projector_.space.ticker.tick(16 << items / 2);
      if (has_goal && !table_.keep(items, db.total, *goal_)) return {kEmpty};
      return {builder_.build(truth, {db.levels, items}, aside.first(below)), below, below};
    }
    return {target == Target::maximal || !takes(db.total) ? kEmpty : kUnit};
  }

  /// chain = node(item, mine(rows with item), chain)
  template <Layout layout, bool near_root>
  [[gnu::always_inline]] void extend(Chain& chain, const Database& db, u32 item, Aside aside) {
    const u32 below_last =
        std::exchange(chain.below, aside.count_below(db.levels[item], chain.below));
    const Aside lower = aside.first(chain.below);
    NodeId with = kEmpty;
    // Items that always occur together would each repeat the search below them.
    if constexpr (kFrequent) {
      const u64 gifts = near_root ? share_.gifts() : 0;
      if (item == 0) {
        with = !has_goal || takes(db.counts[0]) ? threader_.alone(lower) : kEmpty;
      } else if (chain.last_branch != kEmpty && chain.last_item == item - 1 &&
                 projector_.template has_twin_above<layout>(db, item - 1)) {
        with = threader_.thread(threader_.above(chain.last_branch, db.levels[item - 1]), lower,
                                below_last);
      } else {
        with = branch<layout>(db, item, lower, near_root);
      }
      chain.last_branch = !near_root || gifts == share_.gifts() ? with : kEmpty;
      chain.last_item = item;
    } else if (layout == Layout::word || layout == Layout::masks || item + 1 == db.size ||
               !projector_.template has_twin_above<layout>(db, item)) {
      with = branch<layout>(db, item, lower, near_root);
    }
    if (with == kEmpty) return;
    chain.sets =
        forest_.make(db.levels[item], with, threader_.thread(chain.sets, lower, chain.threaded));
    chain.threaded = chain.below;
  }

  /// The sets of the rows that hold `item`.
  template <Layout layout>
  [[gnu::always_inline]] NodeId branch(const Database& db, u32 item, Aside aside, bool near_root) {
    Database child;
    if constexpr (has_goal) {
      if (projector_.template count<layout>(db, item) < goal_->least) return kEmpty;
      projector_.space.min_count = goal_->least;
      near_root = near_root && !goal_->rises;
      child.layout = Layout::lists;  // one that needs no rows is given none
    }
    const Arena::Mark mark = arena().mark();
    ++length_;
    projector_.space.builds_rows = room() > (kFrequent ? 1 : 0);
    const NodeId sets = projector_.template project<layout>(db, item, child)
                            ? solve(child, aside, near_root)
                            : kEmpty;
    --length_;
    arena().rewind(mark);
    return sets;
  }

  /// Dense data has small frequent diagrams, and these are quicker to get than a direct search:
  /// the maximal sets are the maximal frequent ones that no passed item extends.
  NodeId maximal_from_frequent(const Database& db, Aside aside) {
    if (!frequent_)
      frequent_ = std::make_unique<Miner<Target::frequent>>(
          db, min_count(), Lengths{}, projector_.space.vector_words, forest_, share_);
    Miner<Target::frequent>& frequent = *frequent_;
    const Arena::Mark mark = frequent.arena().mark();
    Aside optional = {frequent.arena().template allocate<Aside::Entry>(aside.size), aside.size};
    for (u32 i = 0; i < aside.size; ++i) optional.entries[i] = {aside.entries[i].level, kEmpty};
    Database open_only = db;
    open_only.size = db.open;
    open_only.certain = {};
    NodeId sets = maxima_.of(frequent.solve(open_only, optional, false));
    for (u32 passed = db.open; passed < db.size && sets != kEmpty; ++passed)
      sets = subtract(maxima_.sketches(), sets,
                      frequent.template branch<Layout::columns>(db, passed, optional, false));
    frequent.arena().rewind(mark);
    return sets;
  }

  const Database root_;
  const std::unique_ptr<CountGoal> goal_;
  Forest& forest_;
  Share& share_;
  Lengths lengths_;
  size_t length_ = 0;  // of the prefix; for closed and maximal sets, with all that is set aside
  Projector<kPurpose> projector_;
  TableKernel table_;
  Threader<kFrequent> threader_;
  TruthBuilder<kFrequent> builder_;
  RowSetMiner<1> one_word_;
  RowSetMiner<2> two_words_;
  WordMiner<target, has_goal, 1> word_miner_;
  WordMiner<target, has_goal, 2> two_word_miner_;
  WordMiner<target, has_goal, 4> four_word_miner_;
  DownsetMaxima maxima_;
  std::unique_ptr<Miner<Target::frequent>> frequent_;
};

}  // namespace ZDD_SIMD_NAMESPACE
