// Sets with counts in two groups: their measures, and the best of them.
#include "zdd/contrasts.hpp"

#include <numeric>

#include "classes/searches.hpp"
#include "classes/two_count_stack.hpp"
#include "query/best_part.hpp"
#include "query/overlap.hpp"
#include "query/rank.hpp"
#include "query/result.hpp"
#include "runtime/growing.hpp"

namespace zdd {

using namespace detail;

namespace {

/// Ranks by one measure. Counts near 2^63 would tie as doubles, so they come along.
class Scorer {
 public:
  using Score = std::pair<double, Count>;

  Scorer(const Contrasts& sets, ContrastMeasure by)
      : margins_{sets.data().total_weight(), sets.controls().total_weight()},
        by_(by),
        alternative_(sets.alternative()) {}

  Score score(Count hits, Count misses) {
    return {merit(hits, misses, alternative_), by_ == ContrastMeasure::count ? hits : 0};
  }
  /// No superset scores higher.
  Score bound(Count hits, Count misses) {
    const bool is_p = by_ == ContrastMeasure::p_value || by_ == ContrastMeasure::log_p_value;
    if (!is_p || alternative_ == Alternative::greater) return score(hits, 0);
    return {
        std::max(merit(hits, 0, Alternative::greater), margins_.mirrored().merit(by_, misses, 0)),
        0};
  }

 private:
  double merit(Count hits, Count misses, Alternative alternative) {
    Known& known =
        known_[mix(hits, 2 * misses + (alternative == Alternative::greater)) >> (64 - kBits)];
    if (known.hits != hits || known.misses != misses || known.alternative != alternative)
      known = {hits, misses, alternative, margins_.merit(by_, hits, misses, alternative)};
    return known.merit;
  }

  struct Known {
    Count hits = UINT64_MAX, misses = 0;
    Alternative alternative = {};
    double merit = 0;
  };
  static constexpr unsigned kBits = 13;

  Margins margins_;
  ContrastMeasure by_;
  Alternative alternative_;
  std::vector<Known> known_ = std::vector<Known>(1 << kBits);
};

struct Scores : TwoCountStack {
  Scorer::Score score() { return scorer.score(hits(), misses()); }
  Scorer::Score bound() { return scorer.bound(hits(), misses()); }

  Scorer& scorer;
};

Batch best_of(const Contrasts& sets, const Dataset& all, ContrastMeasure by, std::uint64_t k,
              Budget& budget) {
  const Result& result = sets.result().over_items(budget);
  const Origin& origin = result.origin;
  Scorer scorer(sets, by);
  const Family candidates = best_part(result.paths, k, budget, [&] {
    return Scores{{origin.data, all, result.diagram(), origin.least_count,
                   std::max<Count>(origin.least_count, 1), budget},
                  scorer};
  });
  const Batch listed = by_items(candidates, origin)->list_all(budget);
  const Charge charge(budget, listed.capacity_bytes() + 32 * listed.size());
  const std::vector<Count> misses = count_each(sets.controls(), listed.sets, budget.limits());
  Ticker ticker(budget);
  std::vector<Scorer::Score> scores;
  for (std::size_t i = 0; i < listed.size(); ++i, ticker.tick(64))
    scores.push_back(scorer.score(listed.counts[i], misses[i]));
  std::vector<std::size_t> ranks(listed.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::sort(ranks, [&](std::size_t i, std::size_t j) {
    ticker.tick(4);
    return scores[i] != scores[j] ? scores[i] > scores[j]
                                  : precedes(listed.sets[i], listed.sets[j]);
  });
  ranks.resize(std::min<std::uint64_t>(k, ranks.size()));
  return select(listed, ranks, budget);
}

Batch best_apart(const Contrasts& sets, const Dataset& all, const ContrastTop& top,
                 Budget& budget) {
  return Overlaps(all, top.max_overlap, budget)
      .first_apart(
          top.k, [&](std::uint64_t n) { return best_of(sets, all, top.by, n, budget); },
          [](const Batch& ranked, std::size_t at) { return ranked.sets[at]; },
          [](const Batch&, std::size_t at, bool&) { return at; }, budget);
}

}  // namespace

Dataset detail::checked_cases(const Dataset& cases, const Dataset& controls, Budget& budget) {
  if (cases.n_rows() == 0) throw std::invalid_argument("cases has no rows");
  if (controls.n_rows() == 0) throw std::invalid_argument("controls has no rows");
  return cases.n_items() >= controls.n_items()
             ? cases
             : pooled(cases, controls.take({}, budget.limits()), budget);
}

std::vector<double> Contrasts::measure(ContrastMeasure what, std::span<const Count> counts,
                                       std::span<const Count> control_counts,
                                       const Limits& limits) const {
  const Margins margins = {data().total_weight(), controls_.total_weight()};
  if (counts.size() != control_counts.size())
    throw std::invalid_argument("there must be as many control counts as counts");
  Budget budget(limits);
  Ticker ticker(budget);
  std::vector<double> values;
  make_room(values, counts.size(), budget);
  for (std::size_t i = 0; i < counts.size(); ++i, ticker.tick(64)) {
    if (counts[i] > margins.hits || control_counts[i] > margins.misses)
      throw std::invalid_argument("a count is above the weight of its group");
    const bool repeats =
        i > 0 && counts[i] == counts[i - 1] && control_counts[i] == control_counts[i - 1];
    values.push_back(repeats ? values.back()
                             : margins.measure(what, counts[i], control_counts[i], alternative_));
  }
  return values;
}

Contrasts Contrasts::top(const ContrastTop& top, const Limits& limits) const {
  if (top.by == ContrastMeasure::count && top.max_overlap == 1)
    return like(Patterns::top(top.k, limits));
  Budget budget(limits);
  const Dataset all = pooled(data(), controls_, budget);
  Batch chosen = top.max_overlap == 1 ? best_of(*this, all, top.by, top.k, budget)
                                      : best_apart(*this, all, top, budget);
  return like(Patterns(ranked(std::move(chosen), result().item_order(), result().origin, budget)));
}

}  // namespace zdd
