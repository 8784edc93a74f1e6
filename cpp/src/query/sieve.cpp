#include "query/sieve.hpp"

#include "query/item_index.hpp"

namespace zdd::detail {
namespace {

/// A set is a generator if each of its items has a witness: a row that has all the others and lacks
/// that one. A witness mostly stays one as the set grows, and the next can only be a later row.
class GeneratorSieve final : public Sieve {
 public:
  GeneratorSieve(const Diagram& members, const ItemIndex& index, Forest& forest, Share& share)
      : Sieve(members, forest, share), index_(index), ticker_(forest.budget()) {}

  NodeId run() override { return generators(members_.root, true); }

 private:
  NodeId generators(NodeId f, bool near_root) {
    const auto with_item = [&](Node node, bool is_near) {
      const std::size_t before = witnesses_.size();
      prefix_.push_back(members_.order->item(node.level));
      const NodeId sets = finds_witnesses() ? generators(node.hi, is_near) : kEmpty;
      prefix_.pop_back();
      witnesses_.resize(before);
      return sets;
    };
    return rebuild(f, 0, near_root, [](NodeId unit) { return unit; }, with_item);
  }

  /// Adds those of the prefix, whose last item is new, after those that it had without that.
  bool finds_witnesses() {
    const std::size_t others = prefix_.size() - 1, earlier = witnesses_.size() - others;
    ticker_.tick(8 + others);
    for (std::size_t i = 0; i <= others; ++i) {
      Item row = i < others ? witnesses_[earlier + i] : 0;
      if (i == others || !index_.holds(row, prefix_.back())) {
        std::swap(prefix_[i], prefix_.back());
        row = index_.find_row({prefix_.data(), others}, prefix_.back(), row, ticker_,
                              [](Item) { return true; });
        std::swap(prefix_[i], prefix_.back());
      }
      if (row == ItemIndex::kNone) return false;
      witnesses_.push_back(row);
    }
    return true;
  }

  const ItemIndex& index_;
  Ticker ticker_;
  std::vector<Item> prefix_, witnesses_;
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
