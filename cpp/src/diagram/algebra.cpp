#include "diagram/algebra.hpp"

namespace zdd::detail {
namespace {

/// Every set operation is this recurrence. Its flags say whether a set is kept when only `f` has
/// it, when only `g` has it, and when both do.
template <Operation operation, bool only_f, bool only_g, bool both>
NodeId combine(Forest& forest, NodeId f, NodeId g) {
  constexpr auto recur = combine<operation, only_f, only_g, both>;
  if (f != kEmpty && !only_g) g = forest.skip_above(g, forest[f].level);
  if (f == g && operation != Operation::add) return both ? f : kEmpty;
  if (g == kEmpty) return only_f ? f : kEmpty;
  if (f == kEmpty) return only_g ? g : kEmpty;
  if (only_f == only_g && f > g) std::swap(f, g);
  return forest.cached(operation, f, g, [&] {
    const Level top = std::max(forest[f].level, forest[g].level);
    if (top == 0 && operation == Operation::add)
      return forest.leaf(checked_sum(forest.total(f), forest.total(g)));
    if (top == 0) return only_f ? f : kEmpty;  // one set with two weights
    const Node a = forest.split(f, top), b = forest.split(g, top);
    const NodeId hi = recur(forest, a.hi, b.hi), lo = recur(forest, a.lo, b.lo);
    return hi == a.hi && lo == a.lo ? f : forest.make(top, hi, lo);
  });
}

}  // namespace

NodeId unite(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::unite, true, true, true>(forest, f, g);
}

NodeId intersect(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::intersect, false, false, true>(forest, f, g);
}

NodeId subtract(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::subtract, true, false, false>(forest, f, g);
}

NodeId symmetric_difference(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::symmetric_difference, true, true, false>(forest, f, g);
}

NodeId add(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::add, true, true, true>(forest, f, g);
}

NodeId attach(Forest& forest, NodeId f, Level level) {
  const Node n = forest[f];
  if (n.level < level) return forest.make(level, f, kEmpty);
  return forest.cached(Operation::attach, f, level, [&] {
    return forest.make(n.level, attach(forest, n.hi, level), attach(forest, n.lo, level));
  });
}

NodeId meet(Forest& forest, NodeId f, NodeId g) {
  if (f > g) std::swap(f, g);
  if (f <= kUnit) return f;
  return forest.cached(Operation::meet, f, g, [&] {
    const Level top = std::max(forest[f].level, forest[g].level);
    const Node a = forest.split(f, top), b = forest.split(g, top);
    const NodeId without =
        unite(forest, meet(forest, a.lo, unite(forest, b.hi, b.lo)), meet(forest, a.hi, b.lo));
    return forest.make(top, meet(forest, a.hi, b.hi), without);
  });
}

NodeId join(Forest& forest, NodeId f, NodeId g) {
  if (f > g) std::swap(f, g);
  if (f <= kUnit) return f == kUnit ? g : kEmpty;
  return forest.cached(Operation::join, f, g, [&] {
    const Level top = std::max(forest[f].level, forest[g].level);
    const Node a = forest.split(f, top), b = forest.split(g, top);
    const NodeId with =
        unite(forest, join(forest, a.hi, unite(forest, b.hi, b.lo)), join(forest, a.lo, b.hi));
    return forest.make(top, with, join(forest, a.lo, b.lo));
  });
}

NodeId reweighted(Forest& forest, NodeId f, NodeId leaf) {
  const Node n = forest[f];
  if (n.level == 0) return f == kEmpty ? kEmpty : leaf;
  return forest.cached(Operation::reweighted, f, leaf, [&] {
    return forest.make(n.level, reweighted(forest, n.hi, leaf), reweighted(forest, n.lo, leaf));
  });
}

NodeId projected(Forest& forest, NodeId f, NodeId set) {
  const Node n = forest[f];
  if (n.level == 0) return f;
  for (; forest[set].level > n.level; forest.tick()) set = forest[set].hi;
  if (set == kUnit) return forest.leaf(forest.total(f));
  return forest.cached(Operation::projected, f, set, [&] {
    const NodeId hi = projected(forest, n.hi, set), lo = projected(forest, n.lo, set);
    return forest[set].level == n.level ? forest.make(n.level, hi, lo) : add(forest, hi, lo);
  });
}

}  // namespace zdd::detail
