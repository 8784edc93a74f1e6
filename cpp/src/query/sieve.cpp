#include "query/sieve.hpp"

#include "search/witnesses.hpp"

namespace zdd::detail {
namespace {

class GeneratorSieve final : public Sieve {
 public:
  GeneratorSieve(const Diagram& members, const ItemIndex& index, Forest& forest, Share& share)
      : Sieve(members, forest, share), witnesses_(index, forest.budget()) {}

  NodeId run() override { return generators(members_.root, true); }

 private:
  NodeId generators(NodeId f, bool near_root) {
    const auto with_item = [&](Node node, bool is_near) {
      const bool is_generator = witnesses_.push(members_.order->item(node.level));
      const NodeId sets = is_generator ? generators(node.hi, is_near) : kEmpty;
      witnesses_.pop();
      return sets;
    };
    return rebuild(f, 0, near_root, [](NodeId unit) { return unit; }, with_item);
  }

  Witnesses witnesses_;
};

}  // namespace

Family sift(const Family& members, const Dataset& data, Target target, Count min_count,
            Budget& budget) {
  const Diagram& diagram = *members.diagram();
  const Family passed(derive(diagram.order, budget, [&](Forest& forest) {
    if (target != Target::generators)
      return ZDD_DISPATCH(sift_by_closure)(diagram, data, target, min_count, forest);
    const ItemIndex index(data, diagram.items(), budget);
    const auto make_sieve = [&](Forest& own, Share& share) {
      return std::make_unique<GeneratorSieve>(diagram, index, own, share);
    };
    const std::size_t depth = std::min<std::size_t>(diagram.order->height(), data.n_rows());
    Stats ignored;
    return OnThreads().run({make_sieve, recursion_bytes(diagram.order->height() + 4 * depth)},
                           forest, ignored);
  }));
  return target == Target::closed
             ? passed.combine(SetOperation::intersect, members, budget.limits())
             : passed;
}

}  // namespace zdd::detail
