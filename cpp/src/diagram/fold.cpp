#include "diagram/fold.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "runtime/buffer.hpp"

namespace zdd::detail {
namespace {

/// The size, unless it needs more than 64 bits.
std::optional<std::uint64_t> small_size(const Diagram& diagram, Budget& budget) {
  Buffer<std::uint64_t> sizes(budget, diagram.size());
  sizes[kEmpty] = 0;
  sizes[kUnit] = 1;
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id)
    if (__builtin_add_overflow(sizes[diagram[id].hi], sizes[diagram[id].lo], &sizes[id]))
      return std::nullopt;
  return sizes[diagram.root];
}

std::size_t heap_bytes(std::uint64_t) { return 0; }
std::size_t heap_bytes(const Natural& number) { return number.limbs().size_bytes(); }

/// `sizes[i]` sets have `shortest + i` items.
template <class Number>
struct Lengths {
  std::size_t shortest = 0;
  std::vector<Number> sizes = {};

  Lengths& operator+=(const Lengths& other) {
    if (other.sizes.empty()) return *this;
    if (other.shortest < shortest) {
      sizes.insert(sizes.begin(), shortest - other.shortest, Number{});
      shortest = other.shortest;
    }
    const std::size_t offset = other.shortest - shortest;
    sizes.resize(std::max(sizes.size(), offset + other.sizes.size()));
    for (std::size_t i = 0; i < other.sizes.size(); ++i) sizes[offset + i] += other.sizes[i];
    return *this;
  }
};

template <class Number>
std::size_t heap_bytes(const Lengths<Number>& lengths) {
  std::size_t bytes = lengths.sizes.size() * sizeof(Number);
  for (const Number& size : lengths.sizes) bytes += heap_bytes(size);
  return bytes;
}

/// value(kEmpty) = Value{}, value(leaf) = of_leaf(weight), and
/// value(node) = extend(value(hi)) + value(lo).
/// Values can be large, so nodes go level by level, and each value is dropped after its last
/// parent.
template <class OfLeaf, class Extend>
auto fold(const Diagram& diagram, Budget& budget, OfLeaf of_leaf, Extend extend) {
  using Value = decltype(of_leaf(1));
  Value unit = of_leaf(1);
  Buffer<NodeId> last_parent(budget, diagram.size());
  const Buffer<NodeId> sorted = by_level(diagram, budget);
  const std::span<const NodeId> ids(sorted.data(), sorted.size());
  for (const NodeId id : ids) last_parent[diagram[id].hi] = last_parent[diagram[id].lo] = id;

  std::size_t bytes = diagram.size() * sizeof(Value) + heap_bytes(unit);
  Charge charge(budget, bytes);
  std::vector<Value> values(diagram.size());
  values[kUnit] = std::move(unit);
  Ticker ticker(budget);
  for (const NodeId id : ids) {
    const Node node = diagram[id];
    const bool takes_hi = last_parent[node.hi] == id && node.hi != node.lo;
    if (takes_hi) bytes -= heap_bytes(values[node.hi]);
    Value value = takes_hi ? std::move(values[node.hi]) : values[node.hi];
    node.level > 0 ? extend(value) : void(value = of_leaf(diagram.weight(id)));
    value += values[node.lo];
    if (last_parent[node.lo] == id) bytes -= heap_bytes(std::exchange(values[node.lo], Value{}));
    const std::size_t added = heap_bytes(value);
    bytes += added;
    values[id] = std::move(value);
    if (ticker.tick(8 + added / 16)) charge.set(bytes);
  }
  return Value(std::move(values[diagram.root]));
}

template <class Number>
std::map<std::size_t, Natural> length_histogram(const Diagram& diagram, Budget& budget) {
  const auto lengths = fold(
      diagram, budget, [](Count) { return Lengths<Number>{0, {Number{1}}}; },
      [](Lengths<Number>& value) { ++value.shortest; });
  std::map<std::size_t, Natural> histogram;
  for (std::size_t i = 0; i < lengths.sizes.size(); ++i)
    if (lengths.sizes[i] != Number{}) histogram[lengths.shortest + i] = lengths.sizes[i];
  return histogram;
}

}  // namespace

Buffer<NodeId> by_level(const Diagram& diagram, Budget& budget) {
  Buffer<NodeId> starts(budget, diagram.order->height() + std::size_t{2}, 0),
      ids(budget, diagram.size() - 2);
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id) ++starts[diagram[id].level + 1];
  std::partial_sum(starts.data(), starts.data() + starts.size(), starts.data());
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id) ids[starts[diagram[id].level]++] = id;
  return ids;
}

Natural family_size(const Diagram& diagram, Budget& budget) {
  if (const auto size = small_size(diagram, budget)) return *size;
  return fold(diagram, budget, [](Count) { return Natural(1); }, [](Natural&) {});
}

std::uint32_t shortest_length(const Diagram& diagram, Budget& budget) {
  Buffer<std::uint32_t> shortest(budget, diagram.size());
  shortest[kEmpty] = UINT32_MAX;
  shortest[kUnit] = 0;
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id)
    shortest[id] = std::min(shortest[diagram[id].hi] + 1, shortest[diagram[id].lo]);
  return shortest[diagram.root];
}

Natural total_weight(const Diagram& diagram, Budget& budget) {
  if (!diagram.totals.empty() && diagram.totals[diagram.root] != kSaturated)
    return diagram.totals[diagram.root];
  return fold(diagram, budget, [](Count weight) { return Natural(weight); }, [](Natural&) {});
}

Natural prefix_tree_size(const Diagram& diagram, Budget& budget) {
  return fold(
      diagram, budget, [](Count) { return Natural(0); }, [](Natural& below) { below += 1; });
}

std::map<std::size_t, Natural> sizes_by_length(const Diagram& diagram, Budget& budget) {
  return small_size(diagram, budget) ? length_histogram<std::uint64_t>(diagram, budget)
                                     : length_histogram<Natural>(diagram, budget);
}

}  // namespace zdd::detail
