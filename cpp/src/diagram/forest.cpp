// The ways into a forest and out of it.
#include "diagram/forest.hpp"

#include <algorithm>

#include "diagram/algebra.hpp"
#include "diagram/fold.hpp"
#include "diagram/walk.hpp"

namespace zdd::detail {
namespace {

/// Maps each node under `root`, children first, to `make(level, mapped hi, mapped lo)`.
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
    if (image[id]) image[id] = make(node.level, image[node.hi], image[node.lo]);
  }
  return image[root];
}

/// Builds a family from sets of levels, each highest first, by grouping on one position at a time.
class TrieBuilder {
 public:
  TrieBuilder(Forest& forest, const SetList& sets)
      : forest_(forest), sets_(sets), ticker_(forest.budget()) {}

  struct Member {
    Level next;
    std::size_t set;
  };

  /// The family of what `members` hold from position `depth` on.
  NodeId build(std::span<Member> members, std::size_t depth) {
    for (Member& member : members) {
      const auto set = sets_[member.set];
      member.next = depth < set.size() ? set[depth] : 0;
    }
    ticker_.tick(8 * members.size());
    std::ranges::sort(members, {}, &Member::next);
    NodeId family = kEmpty;
    for (auto first = members.begin(); first != members.end();) {
      const Level level = first->next;
      const auto last =
          std::find_if(first, members.end(), [&](Member m) { return m.next != level; });
      family = level == 0 ? kUnit : forest_.make(level, build({first, last}, depth + 1), family);
      first = last;
    }
    return family;
  }

 private:
  Forest& forest_;
  const SetList& sets_;
  Ticker ticker_;
};

}  // namespace

Forest::Forest(SharedOrder order, Budget& budget)
    : order_(std::move(order)),
      budget_(&budget),
      ticker_(budget),
      store_(budget),
      cache_(budget, kLeastCacheLimit) {}

NodeId Forest::build(const SetList& sets) {
  const Charge charge(*budget_, sets.capacity_bytes());
  SetList paths;
  paths.items.reserve(sets.items.size());
  Buffer<TrieBuilder::Member> members(*budget_, sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const std::vector<Level> path = order_->path(sets[i]);
    ticker_.tick(8 + 4 * path.size());
    if (!path.empty() && path.back() == 0)
      throw std::invalid_argument("a set has an item that the order lacks");
    paths.push_back(path);
    members[i].set = i;
  }
  return TrieBuilder(*this, paths).build({members.data(), members.size()}, 0);
}

NodeId Forest::thaw(const Diagram& diagram) {
  const auto here = [&](Level level) {
    return level ? order_->level(diagram.order->item(level)) : 0;
  };
  const auto keeps_its_place = [&](const Node& node) {
    return here(node.level) > std::max(here(diagram[node.hi].level), here(diagram[node.lo].level));
  };
  const bool same_shape =
      diagram.order == order_ ||
      std::all_of(diagram.nodes.begin() + kUnit + 1, diagram.nodes.end(), keeps_its_place);
  // Moving nodes one by one is quadratic in the length of a 0-edge chain. Families with long chains
  // share little, so listing them and building again is cheap.
  if (!same_shape && family_size(diagram, *budget_) <= Natural(16 * diagram.size())) {
    SetList sets;
    Charge charge(*budget_);
    for (Walk walk(diagram); walk.next(); ticker_.tick(16)) {
      sets.push_back(walk.items());
      charge.set(sets.capacity_bytes());
    }
    return build(sets);
  }
  return copy_reachable(
      diagram, diagram.root, *budget_, [](std::size_t) {},
      [&](Level level, NodeId hi, NodeId lo) {
        return same_shape ? make(here(level), hi, lo)
                          : unite(*this, attach(*this, hi, here(level)), lo);
      });
}

NodeId Forest::adopt(const Forest& other, NodeId root) {
  return copy_reachable(
      other, root, *budget_, [](std::size_t) {},
      [&](Level level, NodeId hi, NodeId lo) { return make(level, hi, lo); });
}

SharedDiagram Forest::freeze(NodeId root) const {
  auto diagram = std::make_shared<Diagram>();
  std::vector<Node>& nodes = diagram->nodes;
  Charge charge(*budget_);
  diagram->order = order_;
  diagram->root = copy_reachable(
      *this, root, *budget_,
      [&](std::size_t reached) {
        charge.set(reached * sizeof(Node));
        nodes.reserve(reached + 2);
        prefer_huge_pages(nodes.data(), reached * sizeof(Node));
        nodes.assign({store_[kEmpty], store_[kUnit]});
      },
      [&](Level level, NodeId hi, NodeId lo) {
        nodes.push_back({level, hi, lo});
        return static_cast<NodeId>(nodes.size() - 1);
      });
  return diagram;
}

}  // namespace zdd::detail
