// The ways into a forest and out of it.
#include "diagram/forest.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "diagram/algebra.hpp"
#include "diagram/fold.hpp"
#include "diagram/paths.hpp"
#include "diagram/walk.hpp"
#include "runtime/growing.hpp"

namespace zdd::detail {
namespace {

/// Maps each node under `root`, children first, to `make(id, level, mapped hi, mapped lo)`.
/// `reserve` is told first how many nodes that is.
template <class Nodes, class Reserve, class Make>
NodeId copy_reachable(const Nodes& nodes, NodeId root, Budget& budget, Reserve reserve, Make make) {
  constexpr NodeId kReached = 1;
  Buffer<NodeId> image(budget, std::max(root, kUnit) + 1, kEmpty);
  Ticker ticker(budget);
  image[root] = kReached;
  std::size_t reached = 0;
  for (NodeId id = root; id > kUnit; --id, ticker.tick()) {
    if (!image[id]) continue;
    image[nodes[id].hi] = image[nodes[id].lo] = kReached;
    ++reached;
  }
  reserve(reached);
  image[kEmpty] = kEmpty;
  image[kUnit] = kUnit;
  for (NodeId id = kUnit + 1; id <= root; ++id, ticker.tick(4)) {
    const Node node = nodes[id];
    if (image[id]) image[id] = make(id, node.level, image[node.hi], image[node.lo]);
  }
  return image[root];
}

/// Builds a family from the sinks up, along the trie of its sets.
struct TrieBuilder {
  Forest& forest;
  SortedPaths paths;
  /// With none the family is plain; empty ones are all 1.
  std::optional<std::span<const Count>> weights;

  NodeId build() { return build(paths.all()); }

  NodeId build(SortedPaths::Group group) {
    NodeId family = kEmpty;
    paths.for_each_branch(group, [&](Level level, SortedPaths::Group branch) {
      family = level == 0 ? leaf_of(branch) : forest.make(level, build(branch), family);
    });
    return family;
  }

  NodeId leaf_of(SortedPaths::Group equal_sets) {
    if (!weights) return kUnit;
    Count weight = 0;
    for (const SortedPaths::Member& member : equal_sets)
      weight = checked_sum(weight, weights->empty() ? 1 : (*weights)[member.set]);
    return forest.leaf(weight);
  }
};

}  // namespace

Count checked_sum(Count a, Count b) {
  if (a > Dataset::kMaxWeight || b > Dataset::kMaxWeight - a)
    throw std::overflow_error("a set's weight must stay below 2^63");
  return a + b;
}

Forest::Forest(SharedOrder order, Budget& budget)
    : order_(std::move(order)),
      budget_(&budget),
      ticker_(budget),
      store_(budget),
      cache_(budget, kLeastCacheLimit),
      totals_(budget),
      lengths_(budget) {}

NodeId Forest::leaf(Count weight) {
  if (weight <= 1) return static_cast<NodeId>(weight);
  if (const auto known = leaves_.find(weight); known != leaves_.end()) return known->second;
  const NodeId made = store_.add_leaf();
  extend_totals();
  totals_[made] = weight;
  return leaves_[weight] = made;
}

void Forest::extend_totals() {
  totals_.ensure(size());
  totals_[kEmpty] = 0;
  totals_[kUnit] = 1;
  for (std::size_t id = std::max<std::size_t>(n_totals_, 2); id < size(); ++id, tick()) {
    const Node node = store_[static_cast<NodeId>(id)];
    if (__builtin_add_overflow(totals_[node.hi], totals_[node.lo], &totals_[id]))
      totals_[id] = kSaturated;
  }
  n_totals_ = size();
}

void Forest::extend_lengths() {
  lengths_.ensure(size());
  for (; n_lengths_ < size(); ++n_lengths_, tick()) {
    const Node node = store_[static_cast<NodeId>(n_lengths_)];
    lengths_[n_lengths_] = node.level > 0
                               ? LengthRange::of_node(lengths_[node.hi], lengths_[node.lo])
                           : n_lengths_ == kEmpty ? LengthRange{}
                                                  : LengthRange{0, 0};
  }
}

bool Forest::has_shortcuts(NodeId f) {
  if (f < shortcuts_.size()) return true;
  if ((walked_ += Shortcuts::kShortWalk) < 2 * (size() - shortcuts_.size())) return false;
  walked_ = 0, shortcuts_held_ = nullptr, shortcuts_held_ = budget_->hold(16 * size());
  for (; shortcuts_.size() < size(); tick())
    shortcuts_.add(store_[static_cast<NodeId>(shortcuts_.size())]);
  return true;
}

NodeId Forest::build(const SetList& sets) {
  return TrieBuilder{*this, {sets, *order_, *budget_}, std::nullopt}.build();
}

NodeId Forest::build_weighted(const SetList& sets, std::span<const Count> weights) {
  return TrieBuilder{*this, {sets, *order_, *budget_}, weights}.build();
}

NodeId Forest::thaw(const Diagram& diagram) {
  const auto here = [&](Level level) {
    return level ? order_->level(diagram.order->item(level)) : 0;
  };
  const auto keeps_its_place = [&](const Node& node) {
    return node.level == 0 ||
           here(node.level) > std::max(here(diagram[node.hi].level), here(diagram[node.lo].level));
  };
  const bool same_shape =
      diagram.order == order_ || std::ranges::all_of(diagram.nodes, keeps_its_place);
  // Moving nodes one by one is quadratic in the length of a 0-edge chain. Families with long chains
  // share little, so listing them and building again is cheap.
  if (!same_shape && family_size(diagram, *budget_) <= Natural(16 * diagram.size())) {
    SetList sets;
    std::vector<Count> weights;
    Charge charge(*budget_);
    for (Walk walk(diagram); walk.next(); ticker_.tick(16)) {
      append(sets, walk.items(), *budget_);
      make_room(weights, 1, *budget_);
      weights.push_back(walk.weight());
      charge.set(sets.capacity_bytes() + weights.capacity() * sizeof(Count));
    }
    return build_weighted(sets, weights);
  }
  return copy_reachable(
      diagram, diagram.root, *budget_, [](std::size_t) {},
      [&](NodeId id, Level level, NodeId hi, NodeId lo) {
        if (level == 0) return leaf(diagram.weight(id));
        return same_shape ? make(here(level), hi, lo)
                          : unite(*this, attach(*this, hi, here(level)), lo);
      });
}

NodeId Forest::adopt(const Forest& other, NodeId root) {
  return copy_reachable(
      other, root, *budget_, [](std::size_t) {},
      [&](NodeId, Level level, NodeId hi, NodeId lo) { return make(level, hi, lo); });
}

SharedDiagram Forest::freeze(NodeId root) {
  auto diagram = std::make_shared<Diagram>();
  std::vector<Node>& nodes = diagram->nodes;
  const bool weighted = !leaves_.empty();
  bool reaches_leaf = false;
  diagram->order = order_;
  diagram->root = copy_reachable(
      *this, root, *budget_,
      [&](std::size_t reached) {
        diagram->holding = budget_->hold(reached * (sizeof(Node) + weighted * sizeof(Count)));
        nodes.reserve(reached + 2);
        prefer_huge_pages(nodes.data(), reached * sizeof(Node));
        nodes.assign({store_[kEmpty], store_[kUnit]});
        if (weighted) diagram->totals = {0, 1};
      },
      [&](NodeId id, Level level, NodeId hi, NodeId lo) {
        nodes.push_back({level, hi, lo});
        if (weighted) diagram->totals.push_back(total(id));
        reaches_leaf |= level == 0;
        return static_cast<NodeId>(nodes.size() - 1);
      });
  if (!reaches_leaf) diagram->totals = std::vector<Count>();
  return diagram;
}

}  // namespace zdd::detail
