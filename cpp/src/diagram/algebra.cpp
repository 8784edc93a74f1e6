#include "diagram/algebra.hpp"

#include "diagram/extremal.hpp"
#include "diagram/frozen.hpp"

namespace zdd::detail {
namespace {

/// An operand whose nodes are the forest's own.
struct Own {
  Forest& forest;

  Node operator[](NodeId id) const { return forest[id]; }
  NodeId kept(NodeId f) const { return f; }
};

/// The same, for subtracting a family that has few of the other's sets.
struct Sketched : Own {
  Sketches& sketches;
};

/// Every set operation is this recurrence. `Operand` is Own, or a reference to one of the others.
template <Operation operation, class Operand>
NodeId combine(Operand fs, NodeId f, Operand gs, NodeId g, Forest& forest) {
  // Whether a set is kept when only `f` has it, when only `g` has it, and when both do.
  constexpr bool only_f = operation != Operation::intersect,
                 only_g = only_f && operation != Operation::subtract,
                 both = operation != Operation::subtract &&
                        operation != Operation::symmetric_difference;
  constexpr bool are_own = !std::is_same_v<Operand, Frozen&>;
  if constexpr (std::is_same_v<Operand, Sketched&>)
    if (!fs.sketches.may_share_a_set(f, g)) return f;
  if (f != kEmpty && !only_g)
    for (const Level top = fs[f].level; gs[g].level > top; forest.tick()) g = gs[g].lo;
  if (f == g && (are_own || f == kUnit) && operation != Operation::add) return both ? f : kEmpty;
  if (g == kEmpty) return only_f ? fs.kept(f) : kEmpty;
  if (f == kEmpty) return only_g ? gs.kept(g) : kEmpty;
  if constexpr (std::is_same_v<Operand, Sketched&>)
    if (!fs.sketches.may_share_a_set(f, g)) return f;  // now that `g` has lost its higher items
  if (are_own && only_f == only_g && f > g) std::swap(f, g);
  const auto by_cases = [&] {
    const Level top = std::max(fs[f].level, gs[g].level);
    if (top == 0 && operation == Operation::add)
      return forest.leaf(checked_sum(forest.total(f), forest.total(g)));
    if (top == 0) return only_f ? f : kEmpty;  // one set with two weights
    const Node a = split(fs[f], f, top), b = split(gs[g], g, top);
    const NodeId lo = combine<operation, Operand>(fs, a.lo, gs, b.lo, forest);
    const NodeId hi = combine<operation, Operand>(fs, a.hi, gs, b.hi, forest);
    return are_own && hi == a.hi && lo == a.lo ? f : forest.make(top, hi, lo);
  };
  if constexpr (std::is_same_v<Operand, Sketched&>) return fs.sketches.cached(f, g, by_cases);
  return forest.cached(operation, f, g, by_cases);
}

template <Operation operation>
NodeId combine(Forest& forest, NodeId f, NodeId g) {
  return combine<operation>(Own{forest}, f, Own{forest}, g, forest);
}

template <class Operand>
std::optional<NodeId> combine(SetOperation operation, Operand fs, NodeId f, Operand gs, NodeId g,
                              Forest& forest) {
  switch (operation) {
    case SetOperation::unite:
      return combine<Operation::unite, Operand>(fs, f, gs, g, forest);
    case SetOperation::intersect:
      return combine<Operation::intersect, Operand>(fs, f, gs, g, forest);
    case SetOperation::subtract:
      return combine<Operation::subtract, Operand>(fs, f, gs, g, forest);
    case SetOperation::symmetric_difference:
      return combine<Operation::symmetric_difference, Operand>(fs, f, gs, g, forest);
    default:
      return std::nullopt;
  }
}

}  // namespace

NodeId unite(Forest& forest, NodeId f, NodeId g) { return combine<Operation::unite>(forest, f, g); }

NodeId subtract(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::subtract>(forest, f, g);
}

NodeId subtract(Sketches& sketches, NodeId f, NodeId g) {
  Sketched both = {{sketches.forest()}, sketches};
  return combine<Operation::subtract, Sketched&>(both, f, both, g, sketches.forest());
}

NodeId add(Forest& forest, NodeId f, NodeId g) { return combine<Operation::add>(forest, f, g); }

NodeId apply(Forest& forest, SetOperation operation, NodeId f, NodeId g) {
  if (const auto sets = combine(operation, Own{forest}, f, Own{forest}, g, forest)) return *sets;
  if (operation == SetOperation::meet) return meet(forest, f, g);
  if (operation == SetOperation::join) return join(forest, f, g);
  return union_max(forest, maximal(forest, f), maximal(forest, g));
}

NodeId apply(Forest& forest, SetOperation operation, const Diagram& f, const Diagram& g) {
  if (std::ranges::equal(f.order->from_root(), g.order->from_root())) {
    Frozen fs(forest, f), gs(forest, g);
    if (const auto sets = combine<Frozen&>(operation, fs, f.root, gs, g.root, forest)) return *sets;
  }
  const NodeId first = forest.thaw(f);
  return apply(forest, operation, first, forest.thaw(g));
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
