// The sets under the root's item x are maximal if they are so there, and no higher item p extends
// them: each x is a task of its own. Threads work in copies of the diagram, and so lose what their
// tasks would have shared through one cache.
#include "search/maximal_step.hpp"

#include <atomic>

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"

namespace zdd::detail {
namespace {

std::vector<Node> chain_of(const Forest& forest, NodeId f) {
  std::vector<Node> chain;
  for (; f > kUnit; f = forest[f].lo) chain.push_back(forest[f]);
  return chain;
}

NodeId maximal_under(Forest& forest, DownsetMaxima& maxima, const std::vector<Node>& chain,
                     std::size_t position) {
  const Node x = chain[position];
  NodeId sets = maxima.of(x.hi);
  for (std::size_t p = position; p-- > 0 && sets != kEmpty;)
    sets = subtract(maxima.sketches(), sets,
                    maxima.of(forest.split(forest.skip_above(chain[p].hi, x.level), x.level).hi));
  return forest.make(x.level, sets, kEmpty);
}

}  // namespace

NodeId maximal_of_frequent(Forest& forest, NodeId frequent, Stats& stats) {
  constexpr std::size_t kFewestNodes = kStress ? 3 : 50'000;
  Budget& budget = forest.budget();
  const std::size_t tasks = chain_of(forest, frequent).size(),
                    threads = std::min<std::size_t>(budget.threads(), tasks);
  if (threads < 2 || forest.size() < kFewestNodes) return DownsetMaxima(forest).of(frequent);

  const SharedDiagram shared = forest.freeze(frequent);
  std::vector<SharedDiagram> parts(threads);
  std::vector<Stats> efforts(threads);
  std::atomic<std::size_t> next = 0;
  const double start = budget.seconds();
  parallel_for(
      budget, threads,
      [&](std::size_t thread) {
        Forest own(forest.order(), budget);
        const std::vector<Node> chain = chain_of(own, own.thaw(*shared));
        DownsetMaxima maxima(own);
        NodeId sets = kEmpty;
        for (std::size_t position; (position = next++) < tasks;) {
          const double before = budget.seconds();
          sets = unite(own, sets, maximal_under(own, maxima, chain, position));
          efforts[thread].longest_task_seconds =
              std::max(efforts[thread].longest_task_seconds, budget.seconds() - before);
        }
        parts[thread] = own.freeze(sets);
        account_for(own, efforts[thread]);
      },
      recursion_bytes(forest.order()->height()));
  stats.parallel_seconds += budget.seconds() - start;

  NodeId sets = kEmpty;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    sets = unite(forest, sets, forest.thaw(*parts[thread]));
    account_for(efforts[thread], stats);
  }
  return sets;
}

}  // namespace zdd::detail
