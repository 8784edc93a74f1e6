// Lays out the rows, and hands the miner to its schedule. Compiled for each instruction set.
#include "search/search.hpp"

#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "search/truth_builder.hpp"

// clang-format off: these come last, in this order
#include "search/kernels.hpp"
#include "search/row_set_miner.hpp"
#include "search/word_miner.hpp"
#include "search/miner.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

template <Target target, bool has_goal = false>
NodeId search_for(const Query& query, const Schedule& schedule, Forest& forest, Stats& stats) {
  constexpr u32 kPortableWords = 4;
  const Order& order = *forest.order();
  Projector<Miner<target>::kPurpose> loader(query.min_count, forest.budget());
  if (schedule.is_partial()) loader.space.vector_words = kPortableWords;
  // An item that a set may not have still decides whether it is closed or maximal.
  const std::vector<Item> passed =
      target == Target::frequent || has_goal ? std::vector<Item>() : query.barred_items(order);
  if (is_any_in_every_row(query.data, passed)) return kEmpty;
  Database root = loader.load_root(query.data, order, query.open_items(order), passed);
  const auto mine = [&]<Target mined>(Lengths lengths) {
    const auto make_miner = [&](Forest& own, Share& share) {
      return std::unique_ptr<Worker>(
          new Miner<mined, has_goal>(root, query.min_count, lengths, loader.space.vector_words, own,
                                     share, has_goal ? query.make_goal() : nullptr));
    };
    const size_t stack = recursion_bytes(frames_below(root, query.data.n_rows()));
    return schedule.run({make_miner, stack}, forest, stats);
  };
  const size_t room = query.max_length - std::min(query.max_length, root.certain.size());
  if (has_room_for_masks(root, Miner<target, has_goal>::kKeepsLengths, room) &&
      (target != Target::maximal || (passed.empty() && !schedule.is_partial())))
    loader.consider_masks(root, target == Target::maximal);
  if constexpr (target == Target::maximal)
    if (root.layout == Layout::masks)
      return DownsetMaxima(forest).of(mine.template operator()<Target::frequent>({}));
  return mine.template operator()<target>(
      {query.min_length, query.max_length, query.enough_length});
}

}  // namespace

NodeId search(const Query& query, const Schedule& schedule, Forest& forest, Stats& stats) {
  return (query.make_goal                    ? search_for<Target::closed, true>
          : query.target == Target::frequent ? search_for<Target::frequent>
          : query.target == Target::closed
              ? search_for<Target::closed>
              : search_for<Target::maximal>)(query, schedule, forest, stats);
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
