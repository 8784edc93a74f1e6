#include "diagram/algebra.hpp"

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

/// A frozen, plain operand in the forest's order. Only the nodes that the answer keeps are copied.
class Frozen {
 public:
  Frozen(Forest& forest, const Diagram& diagram)
      : forest_(forest), diagram_(diagram), copies_(forest.budget(), diagram.size(), kEmpty) {
    copies_[kUnit] = kUnit;
  }

  Node operator[](NodeId id) const { return diagram_[id]; }
  NodeId kept(NodeId f) { return copies_[f] != kEmpty || f == kEmpty ? copies_[f] : copy(f); }

 private:
  NodeId copy(NodeId f) {
    forest_.tick();
    const Node n = diagram_[f];
    const NodeId lo = kept(n.lo);
    return copies_[f] = forest_.make(n.level, kept(n.hi), lo);
  }

  Forest& forest_;
  const Diagram& diagram_;
  Buffer<NodeId> copies_;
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

template <Operation operation>
NodeId combine(Forest& forest, const Diagram& f, const Diagram& g) {
  Frozen fs(forest, f), gs(forest, g);
  return combine<operation, Frozen&>(fs, f.root, gs, g.root, forest);
}

}  // namespace

NodeId unite(Forest& forest, NodeId f, NodeId g) { return combine<Operation::unite>(forest, f, g); }

NodeId intersect(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::intersect>(forest, f, g);
}

NodeId subtract(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::subtract>(forest, f, g);
}

NodeId subtract(Sketches& sketches, NodeId f, NodeId g) {
  Sketched both = {{sketches.forest()}, sketches};
  return combine<Operation::subtract, Sketched&>(both, f, both, g, sketches.forest());
}

NodeId symmetric_difference(Forest& forest, NodeId f, NodeId g) {
  return combine<Operation::symmetric_difference>(forest, f, g);
}

NodeId add(Forest& forest, NodeId f, NodeId g) { return combine<Operation::add>(forest, f, g); }

std::optional<NodeId> combine_frozen(Forest& forest, SetOperation operation, const Diagram& f,
                                     const Diagram& g) {
  switch (operation) {
    case SetOperation::unite:
      return combine<Operation::unite>(forest, f, g);
    case SetOperation::intersect:
      return combine<Operation::intersect>(forest, f, g);
    case SetOperation::subtract:
      return combine<Operation::subtract>(forest, f, g);
    case SetOperation::symmetric_difference:
      return combine<Operation::symmetric_difference>(forest, f, g);
    default:
      return std::nullopt;
  }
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
