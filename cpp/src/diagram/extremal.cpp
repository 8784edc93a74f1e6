#include "diagram/extremal.hpp"

#include "diagram/algebra.hpp"

namespace zdd::detail {

NodeId not_subsets(Forest& forest, NodeId f, NodeId g) {
  if (g == kEmpty) return f;
  if (f <= kUnit || f == g) return kEmpty;
  if (forest.lengths(f).shortest > forest.lengths(g).longest) return f;
  return forest.cached(Operation::not_subsets, f, g, [&] {
    const Level top = std::max(forest[f].level, forest[g].level);
    const Node a = forest.split(f, top), b = forest.split(g, top);
    return forest.make(top, not_subsets(forest, a.hi, b.hi),
                       not_subsets(forest, not_subsets(forest, a.lo, b.hi), b.lo));
  });
}

NodeId not_supersets(Forest& forest, NodeId f, NodeId g) {
  if (f == kEmpty) return f;
  g = forest.skip_above(g, forest[f].level);
  if (g == kEmpty) return f;
  if (forest.lengths(g).shortest == 0 || f == g) return kEmpty;
  if (forest.lengths(g).shortest > forest.lengths(f).longest) return f;
  return forest.cached(Operation::not_supersets, f, g, [&] {
    const Node a = forest[f], b = forest.split(g, a.level);
    return forest.make(a.level, not_supersets(forest, not_supersets(forest, a.hi, b.hi), b.lo),
                       not_supersets(forest, a.lo, b.lo));
  });
}

NodeId maximal(Forest& forest, NodeId f) {
  if (f <= kUnit) return f;
  return forest.cached(Operation::maximal, f, 0, [&] {
    const Node n = forest[f];
    const NodeId hi = maximal(forest, n.hi);
    return forest.make(n.level, hi, not_subsets(forest, maximal(forest, n.lo), hi));
  });
}

NodeId minimal(Forest& forest, NodeId f) {
  if (f <= kUnit) return f;
  return forest.cached(Operation::minimal, f, 0, [&] {
    const Node n = forest[f];
    const NodeId lo = minimal(forest, n.lo);
    return forest.make(n.level, not_supersets(forest, minimal(forest, n.hi), lo), lo);
  });
}

NodeId DownsetMaxima::of(NodeId f) {
  if (f <= kUnit) return f;
  if (f >= known_.size()) {
    const std::size_t before = known_.size();
    known_.ensure(f + std::size_t{1});
    std::fill(known_.data() + before, known_.data() + known_.size(), kEmpty);
  }
  if (known_[f] != kEmpty) return known_[f];
  forest_.tick();
  const Node n = forest_[f];
  const NodeId lo = of(n.lo), hi = of(n.hi);
  // hi is a subfamily of lo, so a maximal set of lo that hi holds at all is maximal in hi too.
  return known_[f] = forest_.make(n.level, hi, subtract(sketches_, lo, hi));
}

NodeId union_max(Forest& forest, NodeId f, NodeId g) {
  const NodeId from_f = not_subsets(forest, f, g);
  return unite(forest, from_f, not_subsets(forest, g, from_f));
}

NodeId downset(Forest& forest, NodeId f) {
  if (f <= kUnit) return f;
  return forest.cached(Operation::downset, f, 0, [&] {
    const Node n = forest[f];
    const NodeId hi = downset(forest, n.hi);
    return forest.make(n.level, hi, unite(forest, hi, downset(forest, n.lo)));
  });
}

}  // namespace zdd::detail
