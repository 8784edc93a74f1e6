// The sets that pass Tarone's correction. One search counts the hypotheses, and then one for each
// side finds those beyond the boundary.
#include "classes/searches.hpp"
#include "classes/tarone.hpp"
#include "classes/two_count_stack.hpp"
#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/filter.hpp"
#include "query/counted_copy.hpp"
#include "query/result.hpp"
#include "search/search.hpp"

namespace zdd {
namespace {

using namespace detail;

/// The tested sets that are significantly common among the hits.
class Side {
 public:
  Side(const Tarone& tarone, Margins margins, const SignificantOptions& options)
      : tarone_(tarone),
        margins_(margins),
        is_two_sided_(options.alternative == Alternative::two_sided),
        log_threshold_(std::log(options.alpha) - std::log(static_cast<double>(tarone.tested())) +
                       kSameLog),
        frontier_(margins.rows()) {}

  /// A one-sided p-value is never the higher, and grows with the misses.
  Count least_hits() const {
    const Count rows = tarone_.least_count();
    return first_passing(
        rows - std::min(rows - 1, margins_.misses), margins_.hits + 1, [&](Count hits) {
          return fisher_greater(margins_.table(hits, rows - std::min(rows, hits))).log_value() <=
                 log_threshold_;
        });
  }

  bool has(Count hits, Count misses) {
    return frontier_.passes(hits + misses, misses, [&] { return test(hits, misses); });
  }

 private:
  [[gnu::noinline]] bool test(Count hits, Count misses) const {
    const Table table = margins_.table(hits, misses);
    if (is_two_sided_ && table.excess() <= 0) return false;
    const double own_tail = fisher_greater(table).log_value();
    if (own_tail > log_threshold_ || !tarone_.is_tested(hits + misses)) return false;
    // The other tail has no more tables than there are hits, and none of them is likelier.
    return !is_two_sided_ || own_tail + std::log1p(static_cast<double>(hits)) <= log_threshold_ ||
           fisher_two_sided(table).log_value() <= log_threshold_;
  }

  const Tarone& tarone_;
  Margins margins_;
  bool is_two_sided_;
  double log_threshold_;
  Frontier frontier_;
};

/// Asks a side about packed counts.
class SideGoal final : public ChoosyGoal<SideGoal> {
 public:
  SideGoal(const Side& side, const Scope& scope)
      : ChoosyGoal(scope.packed.threshold(scope.least_hits), false),
        side_(side),
        packed_(scope.packed) {}

  bool takes(Count sum) override {
    const Extension set = packed_.unpack(0, sum);
    return side_.has(set.hits, set.misses());
  }

 private:
  Side side_;
  const Packed& packed_;
};

class TallyOfGenerators : public AmongGenerators {
 public:
  static constexpr bool kRises = true;

  TallyOfGenerators(Tarone& tarone, const Scope& scope, const ItemIndex& index, Forest& forest)
      : AmongGenerators(index, *forest.order(), scope.longest, forest.budget()), tally_(tarone) {}

  Count least(std::size_t) const { return tally_.least; }
  Verdict judge(const Extension& extension) { return if_generator(extension, {true, true}); }
  bool take(const Extension& extension) { return tally_.takes(extension.rows); }
  void settle() { tally_.settle(); }

 private:
  Tarone::Tally tally_;
};

class SideOfGenerators : public AmongGenerators {
 public:
  static constexpr bool kRises = false;

  SideOfGenerators(const Side& side, const Scope& scope, const ItemIndex& index, Forest& forest)
      : AmongGenerators(index, *forest.order(), scope.longest, forest.budget()),
        side_(side),
        least_(scope.least_hits) {}

  Count least(std::size_t) const { return least_; }
  Verdict judge(const Extension& extension) {
    return if_generator(extension, {side_.has(extension.hits, extension.misses()), true});
  }
  static bool take(const Extension&) { return true; }

 private:
  Side side_;
  Count least_;
};

class SignificanceSearch {
 public:
  SignificanceSearch(const Dataset& all, const SignificantOptions& options, Forest& forest,
                     Stats& stats)
      : all_(all),
        options_(options),
        forest_(forest),
        stats_(stats),
        is_allowed_(allowed_items({.exclude = options.exclude}, all.n_items())),
        longest_(options.max_length.value_or(UINT32_MAX)) {
    if (options.target.value_or(options.max_length ? Target::generators : Target::closed) ==
        Target::generators)
      index_.emplace(all, forest.budget());
  }

  void count_hypotheses(Tarone& tarone) {
    const Packed rows(all_);
    const Scope scope = {rows, is_allowed_, tarone.least_count(), longest_};
    if (index_) {
      const auto make_goal = [&] { return TallyOfGenerators(tarone, scope, *index_, forest_); };
      search_generators(scope, make_goal, forest_, stats_);
    } else {
      search_closed(scope, [&] { return std::make_unique<Tarone::Tally>(tarone); });
    }
  }

  NodeId commoner_in(const Dataset& hits, const Dataset& misses, const Tarone& tarone) {
    Side side(tarone, {hits.total_weight(), misses.total_weight()}, options_);
    const Count least_hits = side.least_hits();
    if (least_hits > hits.total_weight()) return kEmpty;
    const Packed rows(hits, misses, forest_.budget());
    const Scope scope = {rows, is_allowed_, least_hits, longest_};
    if (index_) {
      const auto make_goal = [&] { return SideOfGenerators(side, scope, *index_, forest_); };
      return search_generators(scope, make_goal, forest_, stats_);
    }
    if (rows.has_weights())
      return search_closed(scope, [&] { return std::make_unique<SideGoal>(side, scope); });

    const NodeId candidates = search_closed(
        scope, [&] { return std::make_unique<CountGoal>(rows.threshold(least_hits), false); });
    TwoCountStack counts(hits, all_, *forest_.freeze(candidates), 1, 1, forest_.budget());
    return copy_counted(
        forest_, candidates, counts, [&] { return counts.hits() >= least_hits; },
        [&](NodeId sets) { return side.has(counts.hits(), counts.misses()) ? sets : kEmpty; });
  }

 private:
  NodeId search_closed(const Scope& scope, Query::MakeGoal make_goal) {
    const Dataset& rows = scope.packed.rows();
    Query query(rows, Target::closed, scope.packed.threshold(scope.least_hits),
                {.max_length = longest_, .exclude = options_.exclude});
    query.make_goal = std::move(make_goal);
    return query.min_count > rows.total_weight()
               ? kEmpty
               : ZDD_DISPATCH(search)(query, OnThreads(), forest_, stats_);
  }

  const Dataset& all_;
  const SignificantOptions& options_;
  Forest& forest_;
  Stats& stats_;
  std::vector<bool> is_allowed_;
  std::size_t longest_;
  std::optional<ItemIndex> index_;  // if the hypotheses are generators
};

void validate(const SignificantOptions& options) {
  if (!(options.alpha > 0 && options.alpha < 1))
    throw std::invalid_argument("alpha must be above 0 and below 1");
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  if (options.target == Target::frequent || options.target == Target::maximal)
    throw std::invalid_argument("the hypotheses are closed sets or generators");
}

}  // namespace

Contrasts significant(const Dataset& given_cases, const Dataset& controls,
                      const SignificantOptions& options, const Limits& limits) {
  validate(options);
  Budget budget(limits);
  const Dataset cases = checked_cases(given_cases, controls, budget);
  return with_advice(shorter_than(options.max_length) + "raise min_count", [&] {
    const Dataset all = pooled(cases, controls, budget);
    Tarone tarone({cases.total_weight(), controls.total_weight()}, options, budget);
    Origin origin = {cases, 1, 1};
    const auto order = std::make_shared<const Order>(arrange(all, {}));
    const Family sets(derive(order, budget, [&](Forest& forest) {
      SignificanceSearch search(all, options, forest, origin.stats);
      search.count_hypotheses(tarone);
      if (tarone.tested() == 0) return kEmpty;
      const NodeId commoner = search.commoner_in(cases, controls, tarone);
      const NodeId rarer = options.alternative == Alternative::two_sided
                               ? search.commoner_in(controls, cases, tarone)
                               : kEmpty;
      if (rarer != kEmpty) origin.min_count = origin.least_count = 0;
      account_for(forest, origin.stats);
      return unite(forest, commoner, rarer);
    }));
    origin.stats.output_nodes = sets.node_count();
    origin.stats.bytes = budget.peak_bytes(), origin.stats.seconds = budget.seconds();
    const std::uint64_t tested = tarone.tested();
    const Correction correction = {tested ? options.alpha / static_cast<double>(tested) : 0, tested,
                                   tested ? tarone.least_count() : 0};
    return Contrasts(Patterns(by_items(sets, origin)), controls, options.alternative, correction);
  });
}

}  // namespace zdd
