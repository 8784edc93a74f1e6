#include "zdd/mine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "classes/searches.hpp"
#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "mining/long_rows.hpp"
#include "mining/problem.hpp"
#include "query/result.hpp"
#include "recursive/miners.hpp"
#include "runtime/growing.hpp"
#include "saved/load.hpp"
#include "search/generators.hpp"
#include "search/search.hpp"

namespace zdd {
namespace {

using namespace detail;

/// At count 1 the maximal sets are the rows that no longer one holds. A search among long rows
/// would take ages to say so.
NodeId maximal_rows(const Dataset& data, Forest& forest) {
  Budget& budget = forest.budget();
  Ticker ticker(budget);
  // Distinct rows, longest first, so that the first to hold a row is its superset if any is.
  const Dataset distinct = WeightedFamily(data, {}, budget.limits()).to_dataset(budget.limits());
  std::vector<std::size_t> order(distinct.n_rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{},
                    [&](std::size_t row) { return ticker.tick(), distinct.rows()[row].size(); });
  const Dataset sorted = distinct.take(order, budget.limits());
  const ItemIndex index(sorted, budget);
  SetList outermost;
  for (Item row = 0; row < sorted.n_rows(); ++row)
    if (const std::span items = sorted.rows()[row];
        items.size() == sorted.rows()[0].size() ||
        index.find_row(items, ItemIndex::kNone, 0, ticker, [](Item) { return true; }) == row)
      append(outermost, items, budget);
  return forest.build(outermost);
}

NodeId find_sets(const Problem& problem, Method method, const Schedule& schedule, Forest& forest,
                 Stats& stats) {
  const Query& query = problem.query;
  if (method == Method::rowwise) return mine_row_wise(query, forest, stats);
  if (method != Method::automatic) return mine_column_wise(query, method, forest, stats);
  if (query.target == Target::generators) return find_generators(query, forest);
  if (query.target == Target::maximal && query.min_count == 1)
    return maximal_rows(query.data, forest);
  return ZDD_DISPATCH(search)(query, schedule, forest, stats);
}

/// Finds the sets of a problem, here or elsewhere.
using Finder = std::function<NodeId(const MineOptions&, const Problem&, Forest&, Stats&)>;

NodeId find_here(const MineOptions& options, const Problem& problem, Forest& forest, Stats& stats) {
  return find_sets(problem, options.method, OnThreads(), forest, stats);
}

/// Makes a result of the sets found that meet the constraints. `finds_all` says that they are all
/// of the target's.
SharedResult mine_all(const Dataset& data, const MineOptions& options, const Finder& find,
                      bool finds_all, Budget& budget) try {
  const Problem problem = Problem::of(data, options, budget);
  Origin origin = {data, options.min_count, options.min_count};
  Stats& stats = origin.stats;
  Family sets(derive(problem.order, budget, [&](Forest& forest) {
    if (problem.has_no_sets()) return kEmpty;
    NodeId found = constrain(forest, find(options, problem, forest, stats), problem.constraints);
    if (problem.item_order && !data.weights().empty())
      found = reaching_count(forest, found, data, options.min_count);
    if (problem.item_order && options.target == Target::maximal) found = minimal(forest, found);
    account_for(forest, stats);
    return found;
  }));
  if (problem.wanted_order)
    sets = Family(derive(problem.wanted_order, budget, [&](Forest& forest) {
      const NodeId reordered = forest.thaw(*sets.diagram());
      return account_for(forest, stats), reordered;
    }));
  const bool has_own_encoding = stats.output_nodes > 0;
  if (!has_own_encoding) stats.output_nodes = sets.node_count();
  stats.bytes = budget.peak_bytes();
  stats.seconds = budget.seconds();
  const Constraints& c = options.constraints;
  const bool bars_items = !c.exclude.empty() || c.within;
  if (!problem.item_order)
    return by_items(sets, origin, finds_all && options.target == Target::frequent && keeps_all(c));
  const SharedResult result = by_rows(sets, origin, problem.item_order);
  return bars_items ? result->filter(c, 0, budget) : result;
} catch (const MemoryLimitError& error) {
  throw MemoryLimitError(error.what() + std::string("; raise the threshold") +
                         long_rows_hint(data, options.min_count));
}

/// Lowers the threshold until there are `k` sets. Each step aims a little past that, by the trend
/// of log size against the log odds of a row lacking a set, and at most doubles those odds. The
/// trend is nearly straight on both dense and sparse data.
SharedResult mine_at_least(const Dataset& data, MineOptions options, std::uint64_t k,
                           const Finder& find, Budget& budget) {
  const Count floor = options.min_count;
  if (floor == 0) return mine_all(data, options, find, true, budget);  // which refuses it
  // k sets take log2(k) items, so there is no use in starting above that many items' count.
  std::vector<Count> counts(data.item_counts().begin(), data.item_counts().end());
  std::ranges::sort(counts, std::greater{});
  const auto needed = static_cast<std::size_t>(std::bit_width(k));
  options.min_count = std::max(floor, needed > 0 && needed <= counts.size() ? counts[needed - 1]
                                      : needed                              ? 1
                                                                            : data.total_weight());
  const double all = static_cast<double>(data.total_weight()) + 1;
  double last_log_odds = -std::log(all), last_size = 1;
  while (true) {
    // What the allocator keeps of the last round would count against this one's memory.
    if (!budget.can_spare(2 * budget.peak_bytes())) release_freed_memory();
    const SharedResult result = mine_all(data, options, find, true, budget);
    const Natural size = family_size(result->diagram(), budget);
    if (size >= Natural(k) || options.min_count == floor) return result;
    const auto lacking = static_cast<double>(data.total_weight() - options.min_count) + 1,
               found = static_cast<double>(*size.to_uint64()) + 1;
    const double log_odds = std::log(lacking / static_cast<double>(options.min_count));
    const double last_step = log_odds - last_log_odds, growth = std::log(found / last_size);
    const double wanted = std::log(1.3 * static_cast<double>(k) / found);
    const double step =
        std::min({std::log(2), 2 * last_step, growth > 0 ? last_step * wanted / growth : INFINITY});
    const double next = all / (1 + std::exp(log_odds + std::max(step, 0.01)));
    options.min_count = std::clamp(static_cast<Count>(next), floor, options.min_count - 1);
    last_log_odds = log_odds;
    last_size = found;
  }
}

Patterns mine_with(const Dataset& data, const MineOptions& options, const Finder& find,
                   const Limits& limits) {
  Budget budget(limits);
  if (!options.top_k) return Patterns(mine_all(data, options, find, true, budget));
  // Which sets are maximal depends on the threshold, so it cannot be raised for those.
  const SharedResult enough = options.target == Target::maximal
                                  ? mine_all(data, options, find, true, budget)
                                  : mine_at_least(data, options, *options.top_k, find, budget);
  const SharedResult best = enough->top(*options.top_k, budget);
  Origin origin = best->origin;
  origin.min_count = options.min_count;
  origin.stats.seconds = budget.seconds();
  return Patterns(best->part(best->paths, origin, budget));
}

/// Cuts the root's loop into ranges of about equal cost. A branch is taken to cost its rows times
/// the items below it.
std::vector<Piece> first_pieces(const Problem& problem, std::size_t wanted) {
  const Dataset& data = problem.query.data;
  std::vector<double> cost_before = {0};
  // Each generator is judged by those found before it, so that search stays in one piece.
  if (problem.query.target != Target::generators)
    for (const Item item : problem.query.open_items(*problem.order))
      if (const Count count = data.item_counts()[item]; count < data.total_weight())
        cost_before.push_back(cost_before.back() +
                              static_cast<double>(count) * static_cast<double>(cost_before.size()));
  std::vector<Piece> pieces = {{{}, 0, UINT32_MAX}};
  for (std::uint32_t branch = 1; branch + 1 < cost_before.size(); ++branch) {
    if (cost_before[branch] - cost_before[pieces.back().first] <
        cost_before.back() / static_cast<double>(wanted))
      continue;
    pieces.back().end = branch;
    pieces.push_back({{}, branch, UINT32_MAX});
  }
  return pieces;
}

}  // namespace

Patterns mine(const Dataset& data, const MineOptions& options, const Limits& limits) {
  return mine_with(data, options, find_here, limits);
}

Contrasts contrast(const Dataset& cases, const Dataset& controls, const ContrastOptions& options,
                   const Limits& limits) {
  const auto find = [&](const MineOptions&, const Problem& problem, Forest& forest, Stats& stats) {
    // Whether a set is minimal depends on subsets that lack the included items, and so on all rows.
    const Query query(cases, Target::frequent, options.min_count, options.constraints);
    const NodeId minimal =
        find_minimal_contrasts(query, controls, options.max_count, forest, stats);
    if (options.minimal) return minimal;
    const NodeId all = find_here({}, problem, forest, stats);
    return subtract(forest, all, not_supersets(forest, all, minimal));
  };
  Budget budget(limits);
  const MineOptions frequent = {.min_count = options.min_count, .constraints = options.constraints};
  return with_advice(shorter_than(options.constraints.max_length) + "raise min_support", [&] {
    return Contrasts(Patterns(mine_all(cases, frequent, find, false, budget)), controls);
  });
}

PieceResult mine_pieces(const Dataset& data, const MineOptions& options,
                        std::span<const Piece> pieces, double seconds, const Limits& limits) {
  Limits on_one_thread = limits;
  on_one_thread.threads = 1;
  Budget budget(on_one_thread);
  const Problem problem = Problem::of(data, options, budget);
  std::vector<Piece> rest;
  Stats stats;
  const Family sets(derive(problem.order, budget, [&](Forest& forest) {
    if (problem.has_no_sets()) return kEmpty;
    return find_sets(problem, options.method, InPieces(pieces, seconds, rest), forest, stats);
  }));
  return {sets, std::move(rest)};
}

Patterns mine_in_pieces(const Dataset& data, const MineOptions& options, std::size_t pieces,
                        const std::function<void(const Spread&)>& run, const Limits& limits) {
  if (options.method != Method::automatic)
    throw std::invalid_argument("only the method 'auto' can be spread over a cluster");
  const auto find = [&](const MineOptions& asked, const Problem& problem, Forest& forest, Stats&) {
    NodeId sets = kEmpty;
    const auto deliver = [&](std::string_view bytes) {
      sets = unite(forest, sets, read_family(forest, bytes, "a piece's result"));
    };
    const auto check = [&](double share) {
      forest.budget().report_progress(share);
      forest.budget().check();
    };
    run({asked, first_pieces(problem, std::max<std::size_t>(pieces, 1)), deliver, check});
    return sets;
  };
  return mine_with(data, options, find, limits);
}

}  // namespace zdd
