// Runs the miner on its threads. Compiled for each instruction set.
#include "search/search.hpp"

#include <list>
#include <tuple>

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "search/forks.hpp"
#include "search/shipment.hpp"
#include "search/truth_builder.hpp"

// clang-format off: these come last, in this order
#include "search/kernels.hpp"
#include "search/row_set_miner.hpp"
#include "search/word_miner.hpp"
#include "search/miner.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

/// Each step down adds an item and loses a row, and has frames as large as four of a recurrence.
size_t stack_bytes(const Dataset& data, const Database& root) {
  return recursion_bytes(root.size + root.certain.size() +
                         4 * std::min<size_t>(root.size, data.n_rows()));
}

struct alignas(128) Helper {
  Helper(const SharedOrder& order, Budget& budget) : forest(order, budget), shipment(budget) {}

  Forest forest;
  NodeId sets = kEmpty;
  bool is_shipped = false;  // else the lead picks the answer's nodes out of the forest at the end
  Stats effort = {};
  alignas(128) Shipment shipment;
};

template <Target target>
NodeId mine_on_threads(const Query& query, Lengths lengths, const Database& root, Forest& forest,
                       Stats& stats) {
  Budget& budget = forest.budget();
  const unsigned threads = budget.threads();
  Forks forks(budget);
  const auto help = [&](Miner<target>& miner, Forest& own, NodeId sets, bool was_working) {
    for (; const auto fork = forks.find_work(was_working); was_working = true)
      sets = unite(own, sets, miner.mine(root, fork));
    return sets;
  };

  std::list<Helper> helpers;
  Team team(budget, stack_bytes(query.data, root));
  const auto run_helper = [&](Helper& helper) {
    Miner<target> miner(query.min_count, lengths, helper.forest, &forks);
    miner.now_and_then = [&] {
      if (!miner.has_scratch_nodes()) helper.shipment.send(helper.forest);
    };
    helper.sets = help(miner, helper.forest, kEmpty, false);
    miner.now_and_then();
    helper.is_shipped = !miner.has_scratch_nodes();
    helper.effort = miner.effort();
  };
  NodeId sets = kEmpty;
  const double start = budget.seconds();
  team.run([&] {
    Miner<target> lead(query.min_count, lengths, forest, threads > 1 ? &forks : nullptr);
    // Helpers start at the first call, when the search has proved long enough to be worth them.
    lead.now_and_then = [&] {
      for (Helper& helper : helpers) helper.shipment.receive(forest);
      if (!helpers.empty()) return;
      for (unsigned started = 1; started < threads; ++started) {
        Helper& helper = helpers.emplace_back(forest.order(), budget);
        if (!team.spawn([&] { run_helper(helper); })) break;
      }
    };
    sets = help(lead, forest, lead.mine(root), true);
    account_for(lead.effort(), stats);
  });
  if (!helpers.empty()) stats.parallel_seconds += budget.seconds() - start;
  for (; !helpers.empty(); helpers.pop_front()) {
    Helper& helper = helpers.front();
    helper.shipment.receive(forest);
    sets = unite(forest, sets,
                 helper.is_shipped ? helper.shipment.image(helper.sets)
                                   : forest.adopt(helper.forest, helper.sets));
    account_for(helper.forest, stats);
    account_for(helper.effort, stats);
  }
  return sets;
}

template <Target target>
NodeId search_for(const Query& query, Forest& forest, Stats& stats, const Assignment* assignment) {
  const Order& order = *forest.order();
  Projector<Miner<target>::kPurpose> loader(query.min_count, forest.budget());
  if (assignment) loader.space.choose_layouts_portably();
  // An item that a set may not have still decides whether it is closed or maximal.
  const std::vector<Item> passed =
      target == Target::frequent ? std::vector<Item>() : query.barred_items(order);
  for (const Item item : passed)
    if (query.data.item_counts()[item] == query.data.total_weight()) return kEmpty;
  Database root = loader.load_root(query.data, order, query.open_items(order), passed);
  const bool is_converted_here = target != Target::maximal || (passed.empty() && !assignment);
  if (is_converted_here && suits_masks(target, query.max_length, root) && loader.masks_pay(root)) {
    loader.masks.convert(root);
    if constexpr (target == Target::maximal)
      return DownsetMaxima(forest).of(
          mine_on_threads<Target::frequent>(query, {}, root, forest, stats));
  }
  const Lengths lengths = {query.min_length, query.max_length, query.enough_length};
  if (!assignment) return mine_on_threads<target>(query, lengths, root, forest, stats);
  // Every piece lays out the rows again, which must stay a small part of its time.
  constexpr double kTimesLoading = 20;
  const double seconds =
      assignment->seconds > 0
          ? std::max(assignment->seconds, kTimesLoading * forest.budget().seconds())
          : 0;
  return with_stack(forest.budget(), stack_bytes(query.data, root), [&] {
    Miner<target> miner(query.min_count, lengths, forest, nullptr);
    NodeId sets = kEmpty;
    for (const Piece& piece : assignment->pieces) {
      if (&piece != assignment->pieces.data() && forest.budget().seconds() >= seconds) {
        assignment->rest.push_back(piece);
      } else {
        sets = unite(forest, sets, miner.mine_piece(root, piece, seconds, assignment->rest));
      }
    }
    return sets;
  });
}

}  // namespace

NodeId search(const Query& query, Forest& forest, Stats& stats, const Assignment* assignment) {
  switch (query.target) {
    case Target::frequent:
      return search_for<Target::frequent>(query, forest, stats, assignment);
    case Target::closed:
      return search_for<Target::closed>(query, forest, stats, assignment);
    case Target::maximal:
      return search_for<Target::maximal>(query, forest, stats, assignment);
    case Target::generators:
      break;
  }
  throw std::invalid_argument("unknown target");
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
