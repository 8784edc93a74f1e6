// The sets that pass Tarone's correction. One search counts the hypotheses, and then one for each
// side, or one for both, finds those beyond the boundary.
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

/// The tested sets that are significantly common among the hits or, if it `has_both`, either class.
class Side {
 public:
  Side(const Tarone& tarone, Margins margins, const SignificantOptions& options,
       bool has_both = false)
      : tarone_(tarone),
        margins_(margins),
        is_two_sided_(options.alternative == Alternative::two_sided),
        has_both_(has_both),
        log_threshold_(std::log(options.alpha) - std::log(static_cast<double>(tarone.tested())) +
                       kSameLog),
        frontier_((1 + has_both) * (margins.rows() + 1), 1 << 17) {}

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
    const bool is_rarer = has_both_ && hits * margins_.misses < misses * margins_.hits;
    return frontier_.passes((1 + has_both_) * (hits + misses) + is_rarer, is_rarer ? hits : misses,
                            [&] {
                              return test(is_rarer ? margins_.mirrored().table(misses, hits)
                                                   : margins_.table(hits, misses));
                            });
  }

  /// The numbers of misses that fail in so many rows: the first, and one past the last.
  [[gnu::noinline]] std::pair<Count, Count> failing(Count rows) {
    const Count fewest = rows - std::min(rows, margins_.hits),
                end = std::min(rows, margins_.misses) + 1,
                rarer_from = has_both_ ? rows * margins_.misses / margins_.rows() + 1 : end;
    return {first_passing(fewest, rarer_from, [&](Count m) { return !has(rows - m, m); }),
            first_passing(rarer_from, end, [&](Count m) { return has(rows - m, m); })};
  }

 private:
  [[gnu::noinline]] bool test(const Table& table) const {
    const Count rows = table.both + table.first_only;
    if (table.excess() > 0) {
      // Either tail has this table, and at most one for each other number of hits. None is
      // likelier.
      const double own = log_likelihood(table);
      if (own > log_threshold_ + kSameLog) return false;
      if (own + std::log(static_cast<double>(rows + 2)) < log_threshold_)
        return tarone_.is_tested(rows);
    } else if (is_two_sided_) {
      return false;
    }
    return fisher_greater(table).log_value() <= log_threshold_ && tarone_.is_tested(rows) &&
           (!is_two_sided_ || fisher_two_sided(table).log_value() <= log_threshold_);
  }

  const Tarone& tarone_;
  Margins margins_;
  bool is_two_sided_, has_both_;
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
  void sift_table(std::span<std::uint64_t> sets, const auto* sums) {
    const Packed::Fields fields = packed_.fields();
    const Count most_rows = fields.rows(sums[0]);
    if (most_rows < kMostRows && most_rows >= failing_.size()) failing_.resize(most_rows + 1);
    for (std::uint64_t& word : sets) {
      std::uint64_t taken = 0;
      for (std::uint64_t left = word; left; left &= left - 1) {
        const Count sum = sums[std::countr_zero(left)];
        const bool passes =
            most_rows < kMostRows ? is_outside(fields.rows(sum), fields.misses(sum)) : takes(sum);
        taken |= -std::uint64_t{passes} & left & -left;
      }
      word = taken, sums += 64;
    }
  }

 private:
  static constexpr Count kMostRows = kStress ? 16 : 1 << 17, kAskedOften = kStress ? 2 : 256;

  /// Tables may have millions of sets in few numbers of rows, so each of those is soon settled.
  [[gnu::always_inline]] bool is_outside(Count rows, Count misses) {
    Range& range = failing_[rows];
    if (range.size == UINT32_MAX) [[unlikely]] {
      if (++range.first < kAskedOften) return side_.has(rows - misses, misses);
      const auto [first, end] = side_.failing(rows);
      range = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end - first)};
    }
    return misses - range.first >= range.size;
  }

  /// Until it is settled, `first` counts the sets that have asked.
  struct Range {
    std::uint32_t first = 0, size = UINT32_MAX;
  };

  Side side_;
  const Packed& packed_;
  std::vector<Range> failing_;  // by rows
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

  /// A side's search goes by its hits alone. Where `min_count` is well above those, each would go
  /// over most of the sets that reach it, and more, so one search by the rows serves both.
  NodeId on_both_sides(const Dataset& cases, const Dataset& controls, const Tarone& tarone) {
    // With the lighter class as the misses, sums take the fewest bits, and more rows fit masks.
    if (cases.total_weight() < controls.total_weight())
      return on_both_sides(controls, cases, tarone);
    const Margins margins = {cases.total_weight(), controls.total_weight()};
    const Count least = tarone.least_count();
    const Count both_least = Side(tarone, margins, options_).least_hits() +
                             Side(tarone, margins.mirrored(), options_).least_hits();
    if (index_ || !Packed::fit(cases, controls) ||
        (kStress ? least % 2 : both_least > least + least / 2))
      return unite(forest_, commoner_in(cases, controls, tarone),
                   commoner_in(controls, cases, tarone));
    const Side sides(tarone, margins, options_, true);
    const Packed rows(cases, controls, forest_.budget(), true);
    const Scope scope = {rows, is_allowed_, least, longest_};
    return search_closed(scope, [&] { return std::make_unique<SideGoal>(sides, scope); });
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
      const bool has_both = options.alternative == Alternative::two_sided;
      const NodeId found = has_both ? search.on_both_sides(cases, controls, tarone)
                                    : search.commoner_in(cases, controls, tarone);
      if (has_both && found != kEmpty) origin.min_count = origin.least_count = 0;
      account_for(forest, origin.stats);
      return found;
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
