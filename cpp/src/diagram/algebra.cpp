#include "diagram/algebra.hpp"

namespace zdd::detail {
namespace {

/// Every set operation is this recurrence. Its flags say whether a set is kept when only `f` has
/// it, when only `g` has it, and when both do.
template <Operation operation, bool only_f, bool only_g, bool both>
NodeId combine(Forest& forest, NodeId f, NodeId g) {
  constexpr auto recur = combine<operation, only_f, only_g, both>;
  if (f != kEmpty && !only_g) g = skip_above(forest, g, forest[f].level);
  if (f == g) return both ? f : kEmpty;
  if (g == kEmpty) return only_f ? f : kEmpty;
  if (f == kEmpty) return only_g ? g : kEmpty;
  if (only_f == only_g && f > g) std::swap(f, g);
  return forest.cached(operation, f, g, [&] {
    const Level top = std::max(forest[f].level, forest[g].level);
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

NodeId apply(Forest& forest, SetOperation operation, NodeId f, NodeId g) {
  switch (operation) {
    case SetOperation::unite:
      return unite(forest, f, g);
    case SetOperation::intersect:
      return intersect(forest, f, g);
    case SetOperation::subtract:
      return subtract(forest, f, g);
    case SetOperation::symmetric_difference:
      return symmetric_difference(forest, f, g);
  }
  throw std::invalid_argument("unknown set operation");
}

NodeId attach(Forest& forest, NodeId f, Level level) {
  const Node n = forest[f];
  if (n.level < level) return forest.make(level, f, kEmpty);
  return forest.cached(Operation::attach, f, level, [&] {
    return forest.make(n.level, attach(forest, n.hi, level), attach(forest, n.lo, level));
  });
}

NodeId maximal_of_downset(Forest& forest, NodeId f) {
  if (f <= kUnit) return f;
  return forest.cached(Operation::maximal, f, 0, [&] {
    const Node n = forest[f];
    const NodeId hi = maximal_of_downset(forest, n.hi);
    // hi is a subfamily of lo, so a maximal set of lo that hi holds at all is maximal in hi too.
    return forest.make(n.level, hi, subtract(forest, maximal_of_downset(forest, n.lo), hi));
  });
}

}  // namespace zdd::detail
