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
        one_word_(min_count, forest),
        two_words_(min_count, forest),
        word_miner_(min_count, forest),
        maxima_(forest) {}

  /// Mines the whole of `root`, but for the branches that other threads claim. With a `fork`, only
  /// the branches that this thread can claim there.
  NodeId mine(Database root, std::shared_ptr<Fork> fork = nullptr) {
    joining_ = std::move(fork);
    if (forks_) last_offer_ = forest_.budget().seconds();
    const Arena::Mark mark = arena().mark();
    const NodeId sets = solve(root, {}, true);
    arena().rewind(mark);
    return sets;
  }

  /// Mines one piece. What is left of it after `seconds` on the budget's clock goes to `rest`.
  NodeId mine_piece(const Database& root, const Piece& piece, double seconds,
                    std::vector<Piece>& rest) {
    projector_.space.choose_layouts_portably();
    piece_ = &piece;
    rest_ = &rest;
    deadline_ = seconds;
    return mine(root);
  }

  /// With several threads, this runs between branches, about as often as the budget is checked.
  std::function<void()> now_and_then;

  /// Whether its forest has many nodes that are not of the answer.
  bool has_scratch_nodes() const { return frequent_ != nullptr; }

  /// Beyond the work in its forest.
  Stats effort() const {
    Stats stats = frequent_ ? frequent_->effort() : Stats{};
    stats.cache_hits += one_word_.cache_hits() + two_words_.cache_hits() + builder_.cache_hits();
    stats.longest_task_seconds = longest_task_;
    return stats;
  }

 private:
  template <Target>
  friend class Miner;
  using Whole = typename ColumnKernel<kPurpose>::Whole;

  // Loops this near the root, with this many items, may be offered to other threads.
  static constexpr u32 kForkDepth = 5, kPieceDepth = 12, kForkItems = kStress ? 2 : 12;

  // Shorter sets than this are quicker to find by projection than by memoised row sets.
  static constexpr size_t kMemoRoom = 4;

  // From these many open and passed items, it pays to drop the covered ones.
  static constexpr u32 kCoverOpen = kStress ? 1 : 8, kCoverPassed = kStress ? 1 : 4;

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
    constexpr bool kIsColumns = layout == Layout::word || layout == Layout::columns;
    if constexpr (!kFrequent && layout == Layout::word)
      if (db.open >= kCoverOpen && db.size >= db.open + kCoverPassed)
        projector_.columns.drop_covered(db);
    if constexpr (target != Target::closed && kIsColumns) {
      const Whole whole = projector_.columns.template look_ahead<layout == Layout::word>(db);
      if (whole == Whole::extensible) return kEmpty;
      if (whole == Whole::maximal)
        return threader_.alone(aside.with({db.levels, db.open}, arena()));
    }
    if constexpr (kFrequent && layout == Layout::masks)
      if (db.open > projector_.masks.table_items(db) && projector_.masks.all_frequent(db))
        return threader_.alone(aside.with({db.levels, db.open}, arena()));
    if constexpr (layout == Layout::columns) {
      // maximal_from_frequent does a whole subtree, and a piece may be only part of one.
      if (!(piece_ && target == Target::maximal) && suits_masks(target, room(), db) &&
          projector_.masks_pay(db)) {
        if constexpr (target == Target::maximal) {
          return maximal_from_frequent(db, aside);
        } else {
          projector_.masks.convert(db);
          return solve_in<Layout::masks>(db, aside, near_root);
        }
      }
    }
    if constexpr (kFrequent && kIsColumns) {
      if (room() >= kMemoRoom && repeats_often<layout>(db)) {
        if (piece_ && piece_->first > 0)
          return kEmpty;  // it is not split: the first piece has it all
        return layout == Layout::word ? one_word_.mine(db, aside, room())
                                      : two_words_.mine(db, aside, room());
      }
    }
    return near_root ? expand_near_root<layout>(db, aside) : expand<layout>(db, aside);
  }

  /// Whether there are few rows, and many items that would be frequent five at a time.
  template <Layout layout>
  bool repeats_often(const Database& db) const {
    constexpr u32 kFewestItems = 16, kTypicalItem = 8, kDepth = 5;
    if (db.open < kFewestItems || db.columns.words > 2 || db.columns.shifts) return false;
    const auto total = static_cast<double>(db.total);
    const double share =
        static_cast<double>(projector_.template count<layout>(db, kTypicalItem)) / total;
    return total * std::pow(share, kDepth) >= static_cast<double>(projector_.space.min_count);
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
    const u32 below_last =
        std::exchange(chain.below, aside.count_below(db.levels[item], chain.below));
    const Aside lower = aside.first(chain.below);
    NodeId with = kEmpty;
    // Items that always occur together would each repeat the search below them.
    if constexpr (kFrequent) {
      const u64 loops_shared = loops_shared_;
      if (item == 0) {
        with = threader_.alone(lower);
      } else if (chain.last_branch != kEmpty && chain.last_item == item - 1 &&
                 projector_.template has_twin_above<layout>(db, item - 1)) {
        with = threader_.thread(threader_.above(chain.last_branch, db.levels[item - 1]), lower,
                                below_last);
      } else {
        with = branch<layout>(db, item, lower, near_root);
      }
      chain.last_branch = loops_shared == loops_shared_ ? with : kEmpty;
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

  template <Layout layout>
  [[gnu::always_inline]] NodeId expand(const Database& db, Aside aside) {
    if constexpr (layout == Layout::word)
      if (suits_word_miner(db, aside)) return word_miner_.mine(db, aside);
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
      loops_.push_back({depth, 0, db.open, std::exchange(joining_, nullptr)});
      claim_branches<layout>(chain, db, aside);
    } else if (piece_ && depth < piece_->route.size()) {
      if (piece_->route[depth] >= db.open)
        throw std::invalid_argument("the piece is not of this search");
      take_branch<layout>(chain, db, piece_->route[depth], aside);
    } else if (const Piece* const piece = std::exchange(piece_, nullptr)) {
      if (target != Target::maximal)
        chain = {kUnit};  // no thread owns this loop, and so its prefix
      loops_.push_back({depth, piece->first, std::min(piece->end, db.open), nullptr});
      claim_branches<layout>(chain, db, aside);
    } else if (depth == 0 || (depth < (rest_    ? kPieceDepth
                                       : forks_ ? kForkDepth
                                                : 0) &&
                              db.open >= kForkItems)) {
      u32 first = 0;
      std::tie(chain, first) = start_chain<layout>(db, aside);
      loops_.push_back({depth, first, db.open, nullptr});
      claim_branches<layout>(chain, db, aside);
    } else {
      return expand<layout>(db, aside);
    }
    return threader_.thread(chain.sets, aside, chain.threaded);
  }

  /// Runs the innermost of `loops_`, and ends it.
  template <Layout layout>
  void claim_branches(Chain& chain, const Database& db, Aside aside) {
    for (u32 item; (item = loops_.back().claim()) < loops_.back().end;) {
      if (route_.empty()) forest_.budget().report_progress(static_cast<double>(item) / db.open);
      if (forks_) mind_other_threads();
      if (rest_) mind_deadline();
      take_branch<layout>(chain, db, item, aside);
    }
    loops_.pop_back();
  }

  /// Offers an idle one the outermost branches left.
  void mind_other_threads() {
    const u64 checks = projector_.space.ticker.checks();
    if (checks != std::exchange(checks_seen_, checks) || kStress) {
      const double now = forest_.budget().seconds();
      longest_task_ = std::max(longest_task_, now - std::exchange(last_offer_, now));
      now_and_then();
    }
    if (!forks_->is_work_wanted()) return;
    for (Loop& loop : loops_) {
      if (loop.fork || loop.next >= loop.end) continue;
      ++loops_shared_;
      loop.fork = forks_->open({route_.data(), route_.data() + loop.depth}, loop.next, loop.end);
      return;
    }
  }

  /// Hands back every loop's unclaimed branches once the time is up.
  void mind_deadline() {
    const u64 checks = projector_.space.ticker.checks();
    if ((checks == std::exchange(checks_seen_, checks) && !kStress) ||
        forest_.budget().seconds() < deadline_)
      return;
    ++loops_shared_;
    for (Loop& loop : loops_)
      if (loop.next < loop.end)
        rest_->push_back({{route_.data(), route_.data() + loop.depth},
                          std::exchange(loop.next, loop.end),
                          loop.end});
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
    const Arena::Mark mark = arena().mark();
    Database child;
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
      frequent_ = std::make_unique<Miner<Target::frequent>>(projector_.space.min_count, Lengths{},
                                                            forest_, nullptr);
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

  Forest& forest_;
  Lengths lengths_;
  size_t length_ = 0;  // of the prefix; for closed and maximal sets, with all that is set aside
  Forks* forks_;
  Projector<kPurpose> projector_;
  TableKernel table_;
  Threader<kFrequent> threader_;
  TruthBuilder<kFrequent> builder_;
  RowSetMiner<1> one_word_;
  RowSetMiner<2> two_words_;
  WordMiner<target> word_miner_;
  DownsetMaxima maxima_;
  std::unique_ptr<Miner<Target::frequent>> frequent_;

  std::vector<u32> route_;
  std::vector<Loop> loops_;  // along the route
  std::shared_ptr<Fork> joining_;
  const Piece* piece_ = nullptr;  // until its loop is reached
  std::vector<Piece>* rest_ = nullptr;
  double deadline_ = 0;
  u64 loops_shared_ = 0;  // it grows whenever branches are given away
  u64 checks_seen_ = 0;
  double last_offer_ = 0, longest_task_ = 0;  // the most seconds between two chances to share work
};

}  // namespace ZDD_SIMD_NAMESPACE
