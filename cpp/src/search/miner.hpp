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
};

/// Masks are for deep searches. For maximal sets they lead to the whole frequent diagram.
inline bool suits_masks(Target target, size_t room, const Database& db) {
  constexpr size_t kDeep = 5;
  return room >= (target == Target::maximal ? db.open : kDeep);
}

template <Target target>
class Miner {
 public:
  static constexpr bool kFrequent = target == Target::frequent;
  static constexpr Purpose kPurpose = kFrequent ? Purpose::frequent : Purpose::closure;

  /// `forks` is null on one thread.
  Miner(Count min_count, Lengths lengths, Forest& forest, Forks* forks)
      : forest_(forest),
        lengths_(lengths),
        forks_(forks),
        projector_(min_count, forest.budget()),
        table_(min_count, forest.budget()),
        threader_(forest),
        builder_(forest),
        memo_(forest.budget(), kMemoEntries) {
    projector_.space.keeps_word_pairs = kFrequent;
  }

  /// Mines the whole of `root`, but for the branches that other threads claim. With a `fork`, only
  /// the branches that this thread can claim there.
  NodeId mine(Database root, Fork* fork = nullptr) {
    joining_ = fork;
    const Arena::Mark mark = arena().mark();
    const NodeId sets = solve(root, {}, true);
    arena().rewind(mark);
    return sets;
  }

  /// Runs once, when the search has proved long enough to be worth more threads.
  std::function<void()> when_long;

  u64 cache_hits() const { return memo_.hits() + builder_.cache_hits(); }

 private:
  template <Target>
  friend class Miner;
  using Whole = typename ColumnKernel<kPurpose>::Whole;

  // Loops this near the root, with this many items, are offered to other threads.
  static constexpr u32 kForkDepth = 4, kForkItems = 12;
  static constexpr double kLongSeconds = 200e-6;
  // With fewer items than this below it, a branch costs less than a look-up.
  static constexpr u32 kMemoItems = 4, kMemoEntries = 1 << 20;

  Arena& arena() { return projector_.space.arena; }

  /// The sets of `db` together with `aside`. `near_root` says that its loop may be shared.
  [[gnu::always_inline]] NodeId solve(Database& db, Aside aside, bool near_root) {
    if constexpr (kFrequent) {
      return solve_open(db, aside.with(db.certain, arena()), near_root);
    } else {
      const size_t length = length_ + db.certain.size();
      if (length > lengths_.most || length + db.open < lengths_.least) return kEmpty;
      const size_t before = std::exchange(length_, length);
      const NodeId sets = solve_open(db, aside.with(db.certain, arena()), near_root);
      length_ = before;
      return sets;
    }
  }

  [[gnu::always_inline]] NodeId solve_open(Database& db, Aside aside, bool near_root) {
    if (kFrequent && room() <= 1) return single_items(db, aside);
    if (db.open == 0 || room() == 0)
      return target == Target::maximal && db.size > 0 ? kEmpty : threader_.alone(aside);
    if (db.size == 1) return with_single_item(db.levels[0], aside);
    return with_layout(db.layout,
                       [&]<Layout layout>() { return solve_in<layout>(db, aside, near_root); });
  }

  /// How many more items a set may have.
  size_t room() const { return lengths_.most - length_; }

  /// The empty set and each single item.
  [[gnu::noinline]] NodeId single_items(const Database& db, Aside aside) {
    const Aside all = aside.with({db.levels, db.open}, arena());
    NodeId sets = kUnit;
    for (u32 i = 0; i < all.size; ++i) sets = forest_.make(all.entries[i].level, kUnit, sets);
    return sets;
  }

  NodeId with_single_item(Level level, Aside aside) {
    const u32 below = aside.count_below(level, 0);
    const NodeId rest = threader_.alone(aside.first(below));
    const NodeId sets = forest_.make(level, rest, target == Target::maximal ? kEmpty : rest);
    return threader_.thread(sets, aside, below);
  }

  template <Layout layout>
  [[gnu::noinline]] NodeId solve_in(Database& db, Aside aside, bool near_root) {
    constexpr u32 kWords = layout == Layout::word ? 1 : layout == Layout::word_pair ? 2 : 0;
    if constexpr (target != Target::closed && (kWords > 0 || layout == Layout::columns)) {
      const Whole whole = projector_.columns.template look_ahead<kWords>(db);
      if (whole == Whole::extensible) return kEmpty;
      if (whole == Whole::maximal)
        return threader_.alone(aside.with({db.levels, db.open}, arena()));
    }
    if constexpr (kFrequent && layout == Layout::masks)
      if (db.open > projector_.masks.table_items(db) && projector_.masks.all_frequent(db))
        return threader_.alone(aside.with({db.levels, db.open}, arena()));
    if constexpr (layout == Layout::columns) {
      if (suits_masks(target, room(), db) && projector_.masks_pay(db)) {
        if constexpr (target == Target::maximal) {
          return maximal_from_frequent(db, aside);
        } else {
          projector_.masks.convert(db);
          return solve_in<Layout::masks>(db, aside, near_root);
        }
      }
    }
    if constexpr (kFrequent && kWords > 0)
      if (!in_memo_scope_) return in_new_memo_scope<layout>(db, aside, near_root);
    return near_root ? expand_near_root<layout>(db, aside) : expand<layout>(db, aside);
  }

  /// A 0-edge chain as it grows upwards, with the set-aside items threaded in between.
  struct Chain {
    NodeId sets;
    u32 threaded = 0, below = 0;  // set-aside items already in, and those below the current item
  };

  /// The bottom of a chain, and the first item that it does not cover.
  template <Layout layout>
  std::pair<Chain, u32> start_chain(const Database& db, Aside aside) {
    if constexpr (layout == Layout::masks && target != Target::maximal) {
      const u32 items = projector_.masks.table_items(db);
      const u32 below = aside.count_below(db.levels[items - 1], 0);
      const MaskTier& tier = projector_.masks.tier_for(db, items);
      const u64* const truth = kFrequent ? table_.frequent(tier, items, db.total)
                                         : table_.closed(tier, items, db.size, db.total);
      projector_.space.ticker.tick(16 << items / 2);
      return {{builder_.build(truth, {db.levels, items}, aside.first(below)), below, below}, items};
    }
    return {{target == Target::maximal ? kEmpty : kUnit}, 0};
  }

  template <Layout layout>
  [[gnu::always_inline]] void extend(Chain& chain, const Database& db, u32 item, Aside aside,
                                     bool near_root) {
    chain.below = aside.count_below(db.levels[item], chain.below);
    const Aside lower = aside.first(chain.below);
    const NodeId with = kFrequent && item == 0 ? threader_.alone(lower)
                                               : branch<layout>(db, item, lower, near_root);
    if (with == kEmpty) return;
    chain.sets =
        forest_.make(db.levels[item], with, threader_.thread(chain.sets, lower, chain.threaded));
    chain.threaded = chain.below;
  }

  template <Layout layout>
  [[gnu::always_inline]] NodeId expand(const Database& db, Aside aside) {
    auto [chain, item] = start_chain<layout>(db, aside);
    for (; item < db.open; ++item) extend<layout>(chain, db, item, aside, false);
    return threader_.thread(chain.sets, aside, chain.threaded);
  }

  /// The same loop, for when other threads may take branches or this thread is joining theirs.
  template <Layout layout>
  [[gnu::noinline]] NodeId expand_near_root(const Database& db, Aside aside) {
    const size_t depth = route_.size();
    Chain chain = {kEmpty};
    if (joining_ && depth < joining_->route.size()) {
      take_branch<layout>(chain, db, joining_->route[depth], aside);
    } else if (joining_) {
      claim_branches<layout>(chain, db, *std::exchange(joining_, nullptr), aside);
    } else if (depth == 0 || (forks_ && depth < kForkDepth && db.open >= kForkItems)) {
      u32 first = 0;
      std::tie(chain, first) = start_chain<layout>(db, aside);
      const auto fork =
          forks_ ? forks_->open(route_, first, db.open) : make_fork({}, first, db.open);
      if (claim_branches<layout>(chain, db, *fork, aside) < db.open - first) ++partial_loops_;
    } else {
      return expand<layout>(db, aside);
    }
    return threader_.thread(chain.sets, aside, chain.threaded);
  }

  /// Returns how many this thread got.
  template <Layout layout>
  u32 claim_branches(Chain& chain, const Database& db, Fork& fork, Aside aside) {
    Budget& budget = forest_.budget();
    u32 claimed = 0;
    for (u32 item; (item = fork.next++) < db.open; ++claimed) {
      if (route_.empty()) budget.report_progress(static_cast<double>(item) / db.open);
      if (when_long && budget.seconds() > kLongSeconds) std::exchange(when_long, nullptr)();
      take_branch<layout>(chain, db, item, aside);
    }
    return claimed;
  }

  template <Layout layout>
  [[gnu::noinline]] void take_branch(Chain& chain, const Database& db, u32 item, Aside aside) {
    route_.push_back(item);
    extend<layout>(chain, db, item, aside, true);
    route_.pop_back();
  }

  /// The sets of the rows that hold `item`.
  template <Layout layout>
  [[gnu::always_inline]] NodeId branch(const Database& db, u32 item, Aside aside, bool near_root) {
    constexpr bool kMemoises = kFrequent && (layout == Layout::word || layout == Layout::word_pair);
    // Rows and level decide the answer, set-aside items included: those are the items below that
    // all the rows hold.
    Cache<3>::Key key;
    const bool memoises = kMemoises && (room() < 0xffff || lengths_.most == UINT32_MAX) &&
                          item >= kMemoItems && !joining_;
    const u64 partial_before = partial_loops_;
    if (memoises) {
      const u64* const bits = db.columns.bits + item;
      key = {{bits[0], layout == Layout::word_pair ? bits[db.columns.stride] : 0,
              memo_scope_ + (u64{std::min<size_t>(room(), 0xffff)} << 48)},
             db.levels[item]};
      if (const auto known = memo_.find(key)) return *known;
    }
    const Arena::Mark mark = arena().mark();
    Database child;
    ++length_;
    projector_.space.builds_rows = room() > (kFrequent ? 1 : 0);
    const NodeId sets = projector_.template project<layout>(db, item, child)
                            ? solve(child, aside, near_root)
                            : kEmpty;
    --length_;
    arena().rewind(mark);
    if (memoises && partial_loops_ == partial_before) memo_.remember(key, sets);
    return sets;
  }

  /// Row numbers mean the same only below the database that gave them.
  template <Layout layout>
  [[gnu::noinline]] NodeId in_new_memo_scope(const Database& db, Aside aside, bool near_root) {
    ++memo_scope_;
    in_memo_scope_ = true;
    const NodeId sets = near_root ? expand_near_root<layout>(db, aside) : expand<layout>(db, aside);
    in_memo_scope_ = false;
    return sets;
  }

  /// Dense data has small frequent diagrams, and these are quicker to get than a direct search:
  /// the maximal sets are the maximal frequent ones that no passed item extends.
  NodeId maximal_from_frequent(const Database& db, Aside aside) {
    if (!frequent_)
      frequent_ = std::make_unique<Miner<Target::frequent>>(projector_.space.min_count, Lengths{},
                                                            forest_, nullptr);
    Miner<Target::frequent>& frequent = *frequent_;
    const Arena::Mark mark = frequent.arena().mark();
    Aside optional = {frequent.arena().template allocate<Aside::Entry>(aside.size), aside.size};
    for (u32 i = 0; i < aside.size; ++i) optional.entries[i] = {aside.entries[i].level, kEmpty};
    Database open_only = db;
    open_only.size = db.open;
    open_only.certain = {};
    NodeId sets = maximal_of_downset(forest_, frequent.solve(open_only, optional, false));
    for (u32 passed = db.open; passed < db.size && sets != kEmpty; ++passed)
      sets = subtract(forest_, sets,
                      frequent.template branch<Layout::columns>(db, passed, optional, false));
    frequent.arena().rewind(mark);
    return sets;
  }

  Forest& forest_;
  Lengths lengths_;
  size_t length_ = 0;  // of the prefix; for closed and maximal sets, with all that is set aside
  Forks* forks_;
  Projector<kPurpose> projector_;
  TableKernel table_;
  Threader<kFrequent> threader_;
  TruthBuilder<kFrequent> builder_;
  std::unique_ptr<Miner<Target::frequent>> frequent_;

  Cache<3> memo_;
  u64 memo_scope_ = 0;
  bool in_memo_scope_ = false;

  std::vector<u32> route_;
  Fork* joining_ = nullptr;
  u64 partial_loops_ = 0;  // lost a branch to another thread, so must not be memoised
};

}  // namespace ZDD_SIMD_NAMESPACE
