// Algorithm 1 of the paper, once, for all twelve miners: the target decides how two results
// combine, the Counting policy how a database is held, and `pruned` whether tails are used.
#include "recursive/counting.hpp"
#include "recursive/miners.hpp"

namespace zdd::detail {
namespace {

template <class Counting>
class PatternGrowth {
 public:
  PatternGrowth(const Query& query, bool pruned, Forest& forest)
      : counting(query, forest),
        target_(query.target),
        min_count_(query.min_count),
        pruned_(pruned),
        forest_(forest) {}

  /// The patterns of a conditional database, whose prefix is frequent.
  NodeId mine(NodeId db) {
    if (!pruned_ || forest_[db].level == 0) return grow(db, kEmpty);
    return counting.remember(db, [&] { return prune_and_grow(db); });
  }

  Counting counting;

 private:
  /// `tail` is the family whose one set has the database's items, or kEmpty without pruning.
  NodeId grow(NodeId db, NodeId tail) {
    const Node top = forest_[db];
    if (top.level == 0) return prefix_alone(counting.support(db));
    return counting.remember(db, [&] {
      NodeId with = kEmpty;
      if (counting.enter(top)) {
        with = mine(top.hi);
        counting.leave();
      }
      if (tail != kEmpty) {
        tail = forest_[tail].hi;
        // MAFIA's HUTMFI and FPmax*'s subset check: the rest lies within a known maximal set.
        if (target_ == Target::maximal && not_subsets(forest_, tail, with) == kEmpty)
          return forest_.make(top.level, with, kEmpty);
      }
      const NodeId without = grow(counting.merge(top.hi, top.lo), tail);
      if (target_ == Target::generators)
        return forest_.make(top.level, subtract(forest_, with, without), without);
      // Progressive focusing: a set that is also found with the item, at the same count if it
      // carries one, is not maximal, or not closed.
      return forest_.make(top.level, with,
                          target_ == Target::frequent ? without : subtract(forest_, without, with));
    });
  }

  NodeId prefix_alone(Count support) {
    return carries_counts(target_) ? counting.annotate(support) : kUnit;
  }

  NodeId prune_and_grow(NodeId db) {
    // Infrequent items leave the database. So do those in every row, which go straight into the
    // patterns: MAFIA's parent equivalence pruning.
    const Count support = counting.support(db);
    const std::vector<TailItem> items = counting.tail_counts(db);
    NodeId tail = kUnit;
    for (const auto [level, count] : items)
      if (count >= min_count_ && count < support) tail = forest_.make(level, tail, kEmpty);
    db = counting.restrict(db, tail);

    // MAFIA's FHUT, which covers FPmax*'s single path: the whole tail is frequent.
    NodeId sets = kEmpty;
    if (!carries_counts(target_) && counting.tail_support(db, tail) >= min_count_) {
      sets = target_ == Target::frequent ? downset(forest_, tail) : tail;
    } else {
      sets = grow(db, tail);
    }
    NodeId everywhere = kUnit;
    for (const auto [level, count] : items)
      if (count == support && target_ != Target::generators)
        everywhere =
            forest_.make(level, everywhere, target_ == Target::frequent ? everywhere : kEmpty);
    return join(forest_, sets, everywhere);
  }

  Target target_;
  Count min_count_;
  bool pruned_;
  Forest& forest_;
};

SetList frequent_part(const Query& query, Budget& budget) {
  const Dataset& data = query.data;
  SetList rows;
  make_room(rows.items, data.rows().items.size(), budget);
  make_room(rows.offsets, data.n_rows(), budget);
  Ticker ticker(budget);
  for (std::size_t row = 0; row < data.n_rows(); ticker.tick(1 + data.rows()[row++].size())) {
    for (const Item item : data.rows()[row])
      if (data.item_counts()[item] >= query.min_count) rows.items.push_back(item);
    rows.offsets.push_back(rows.items.size());
  }
  return rows;
}

/// The sets of `annotated` without their counts, whether those are leaves or its lowest
/// `support_levels` levels.
NodeId strip_counts(const Diagram& annotated, Level support_levels, Forest& forest) {
  Buffer<NodeId> image(forest.budget(), annotated.size());
  Ticker ticker(forest.budget());
  image[kEmpty] = kEmpty;
  for (NodeId id = kUnit; id < annotated.size(); ++id, ticker.tick(4)) {
    const Node node = annotated[id];
    image[id] = node.level <= support_levels
                    ? kUnit
                    : forest.make(node.level - support_levels, image[node.hi], image[node.lo]);
  }
  return image[annotated.root];
}

template <class Counting>
NodeId mine_with(const Query& query, bool pruned, Forest& forest, Stats& stats) {
  const auto run = [&](Forest& shared) {
    const Charge charge(shared.budget(), query.data.rows().capacity_bytes());
    PatternGrowth<Counting> miner(query, pruned, shared);
    const NodeId sets = miner.mine(miner.counting.load(frequent_part(query, shared.budget())));
    stats.cache_hits += miner.counting.cache_hits();
    return sets;
  };
  if (!carries_counts(query.target)) return run(forest);

  // Counts are part of the run's own encoding, and are no part of the answer.
  const Level support_levels = Counting::support_levels(query);
  const std::span<const Item> items = forest.order()->from_root();
  std::vector<Item> variables(items.begin(), items.end());
  const Item first_unused = items.empty() ? 0 : std::ranges::max(items) + 1;
  for (Level bit = 0; bit < support_levels; ++bit) variables.push_back(first_unused + bit);
  const SharedDiagram annotated =
      derive(std::make_shared<const Order>(variables), forest.budget(), [&](Forest& shared) {
        const NodeId sets = run(shared);
        account_for(shared, stats);
        return sets;
      });
  stats.output_nodes = annotated->inner_nodes();
  return strip_counts(*annotated, support_levels, forest);
}

}  // namespace

NodeId mine_column_wise(const Query& query, Method method, Forest& forest, Stats& stats) {
  const bool pruned = method == Method::zbdd_pruned || method == Method::wzdd_pruned;
  return method == Method::zbdd || method == Method::zbdd_pruned
             ? mine_with<BitmapCounting>(query, pruned, forest, stats)
             : mine_with<WeightCounting>(query, pruned, forest, stats);
}

}  // namespace zdd::detail
