// Rules of dense rows, whose table of counts has an entry for nearly every set. For each
// consequent the default miner runs with two counts in each weight, hits above misses, and keeps
// the antecedents within a boundary. Compiled for each instruction set.
#include "rules/dense_rules.hpp"

#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "runtime/bisect.hpp"
#include "schedule/schedule.hpp"
#include "search/truth_builder.hpp"

// clang-format off: these come last, in this order
#include "search/kernels.hpp"
#include "search/row_set_miner.hpp"
#include "search/word_miner.hpp"
#include "search/miner.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

struct Ratio {
  Count misses, hits;

  Ratio plus(Count times, Ratio other) const {
    return {misses + times * other.misses, hits + times * other.hits};
  }
};

/// The highest ratio that `passes`, of those whose terms are within `most`; 0 must pass. It is
/// found in the Stern-Brocot tree, so whole numbers then decide just as the rounded quotients
/// would.
Ratio highest_passing(Ratio most, const auto& passes) {
  Ratio low = {0, 1}, high = {1, 0};
  const auto advance = [&](Ratio& own, Ratio other, bool must_pass) {
    const Count steps = first_passing(1, std::max(most.misses, most.hits) + 1,
                                      [&](Count n) {
                                        const Ratio next = own.plus(n, other);
                                        return next.misses > most.misses || next.hits > most.hits ||
                                               passes(next) != must_pass;
                                      }) -
                        1;
    own = own.plus(steps, other);
    return steps > 0;
  };
  for (bool moves = true; moves;) {
    moves = advance(low, high, true);
    moves |= advance(high, low, false);
  }
  return low;
}

/// Takes the sets with no more misses for each hit than `bound`. No product passes 32 bits.
class RatioGoal final : public ChoosyGoal<RatioGoal> {
 public:
  RatioGoal(Count least_hits, u32 shift, Ratio bound)
      : ChoosyGoal(least_hits << shift, false), shift_(shift), bound_(bound) {}

  bool takes(Count sum) override {
    return (sum & low_bits(shift_)) * bound_.hits <= (sum >> shift_) * bound_.misses;
  }
  bool takes_all_from(Count sum) const override {
    return (sum & low_bits(shift_)) * bound_.hits <= (least >> shift_) * bound_.misses;
  }
  void sift_table(std::span<u64> sets, const auto* sums) {
    const auto low = static_cast<u32>(low_bits(shift_)), hits = static_cast<u32>(bound_.hits),
               misses = static_cast<u32>(bound_.misses);
    for (u64& word : sets) {
      u64 taken = 0;
      for (u32 lane = 0; word && lane < 64; lane += kLanes<u32>) {
        Vec<u32> own;
        if constexpr (sizeof *sums == sizeof(u32))
          own = load(sums + lane);
        else
          for (u32 i = 0; i < kLanes<u32>; ++i) own[i] = sums[lane + i];
        taken |= at_least<u32>((own >> shift_) * misses, (own & low) * hits) << lane;
      }
      word &= taken, sums += 64;
    }
  }

 private:
  u32 shift_;
  Ratio bound_;
};

}  // namespace

std::optional<NodeId> dense_rules(const RuleSet& rules, const std::vector<bool>& fit,
                                  Forest& forest) {
  const Dataset& data = rules.data();
  const Order& order = rules.item_order();
  const Count least = rules.members.result().origin.least_count, total = data.total_weight();
  const std::vector<Item> items =
      frequent_items(data, rules.members.result().diagram().items(), least);
  const auto shift_of = [&](Item item) -> u32 {
    return std::bit_width(total - data.item_counts()[item]);
  };
  if (!may_suit_masks(items.size()) || !has_rarest_first(data, order.from_root()) ||
      std::ranges::any_of(items, [&](Item item) {
        return std::bit_width(data.item_counts()[item]) + shift_of(item) > 32;
      }))
    return std::nullopt;
  Projector<Purpose::frequent> loader(least, forest.budget());
  Database root = loader.load_root(data, order, items);
  loader.consider_masks(root);
  if (root.layout != Layout::masks) return std::nullopt;

  const auto unmarked_levels = [&](std::span<const Level> plain, Level without) {
    Level* const levels = loader.space.arena.allocate<Level>(plain.size());
    size_t size = 0;
    for (const Level level : plain)
      if (level != without) levels[size++] = 2 * level - 1;
    return std::span(levels, size);
  };
  NodeId all = kEmpty;
  for (const Item consequent : items) {
    const Count hits = data.item_counts()[consequent];
    const auto passes = [&](Ratio own) {
      return is_strong({{}, {}, own.hits, own.hits + own.misses, hits}, rules.options, total);
    };
    if (!fit[consequent] || !passes({0, 1})) continue;
    const Level level = order.level(consequent);
    const u32 shift = shift_of(consequent);
    const Ratio bound = highest_passing({total - hits, hits}, passes);
    const Arena::Mark mark = loader.space.arena.mark();
    Database db = {};
    db.total = (hits << shift) + (total - hits);
    loader.space.min_count = least << shift;
    const auto at = std::find(root.levels, root.levels + root.open, level) - root.levels;
    loader.masks.reweigh(root, static_cast<u32>(at), shift, db);
    db.levels = unmarked_levels({db.levels, db.open}, level).data();
    db.certain = unmarked_levels(root.certain, level);
    const auto make_miner = [&](Forest& own, Share& share) {
      return std::unique_ptr<Worker>(new Miner<Target::frequent, true>(
          db, least << shift, {}, loader.space.vector_words, own, share,
          std::unique_ptr<CountGoal>(new RatioGoal(least, shift, bound))));
    };
    Stats unused;
    const NodeId antecedents = OnThreads().run(
        {make_miner, recursion_bytes(2 * frames_below(root, data.n_rows()))}, forest, unused);
    all = unite_with_mark(forest, all, antecedents, 2 * level);
    loader.space.arena.rewind(mark);
  }
  return not_all_marked(forest, all);
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
