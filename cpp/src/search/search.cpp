// Runs the miner on its threads. Compiled for each instruction set.
#include "search/search.hpp"

#include <list>
#include <tuple>

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "search/forks.hpp"
#include "search/truth_builder.hpp"

// clang-format off: these come last, in this order
#include "search/kernels.hpp"
#include "search/miner.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

constexpr size_t kSearchFrame = recursion_bytes(4);

/// Each step down adds an item and loses a row.
size_t search_depth(const Dataset& data, const Database& root) {
  return std::min<size_t>(root.size, data.n_rows());
}

template <Target target>
NodeId mine_on_threads(const Query& query, Lengths lengths, const Database& root, Forest& forest,
                       Stats& stats) {
  Budget& budget = forest.budget();
  const unsigned threads = budget.threads();
  Forks forks(budget);
  const auto help = [&](Miner<target>& miner, Forest& own, NodeId sets, bool was_working) {
    for (; const auto fork = forks.find_work(was_working); was_working = true)
      sets = unite(own, sets, miner.mine(root, fork.get()));
    return sets;
  };

  struct alignas(128) Helper {
    Forest forest;
    NodeId sets = kEmpty;
    u64 cache_hits = 0;
  };
  std::list<Helper> helpers;
  NodeId sets = kEmpty;
  Team team(budget, recursion_bytes(root.size + root.certain.size()) +
                        search_depth(query.data, root) * kSearchFrame);
  team.run([&] {
    Miner<target> lead(query.min_count, lengths, forest, threads > 1 ? &forks : nullptr);
    if (threads > 1)
      lead.when_long = [&] {
        for (unsigned started = 1; started < threads; ++started) {
          Helper& helper = helpers.emplace_back(Helper{Forest(forest.order(), budget)});
          const bool running = team.spawn([&] {
            Miner<target> miner(query.min_count, lengths, helper.forest, &forks);
            helper.sets = help(miner, helper.forest, kEmpty, false);
            helper.cache_hits = miner.cache_hits();
          });
          if (!running) break;
        }
      };
    sets = help(lead, forest, lead.mine(root), true);
    stats.cache_hits += lead.cache_hits();
  });
  for (; !helpers.empty(); helpers.pop_front()) {
    const Helper& helper = helpers.front();
    sets = unite(forest, sets, forest.adopt(helper.forest, helper.sets));
    account_for(helper.forest, stats);
    stats.cache_hits += helper.cache_hits;
  }
  return sets;
}

template <Target target>
NodeId search_for(const Query& query, Forest& forest, Stats& stats) {
  const Order& order = *forest.order();
  Projector<Miner<target>::kPurpose> loader(query.min_count, forest.budget());
  loader.space.keeps_word_pairs = target == Target::frequent;
  // An item that a set may not have still decides whether it is closed or maximal.
  const std::vector<Item> passed =
      target == Target::frequent ? std::vector<Item>() : query.barred_items(order);
  for (const Item item : passed)
    if (query.data.item_counts()[item] == query.data.total_weight()) return kEmpty;
  Database root = loader.load_root(query.data, order, query.open_items(order), passed);
  const bool is_converted_here = target != Target::maximal || passed.empty();
  if (is_converted_here && suits_masks(target, query.max_length, root) && loader.masks_pay(root)) {
    loader.masks.convert(root);
    if constexpr (target == Target::maximal)
      return maximal_of_downset(forest,
                                mine_on_threads<Target::frequent>(query, {}, root, forest, stats));
  }
  return mine_on_threads<target>(query, {query.min_length, query.max_length}, root, forest, stats);
}

}  // namespace

NodeId search(const Query& query, Forest& forest, Stats& stats) {
  switch (query.target) {
    case Target::frequent:
      return search_for<Target::frequent>(query, forest, stats);
    case Target::closed:
      return search_for<Target::closed>(query, forest, stats);
    case Target::maximal:
      return search_for<Target::maximal>(query, forest, stats);
    case Target::generators:
      break;
  }
  throw std::invalid_argument("unknown target");
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
