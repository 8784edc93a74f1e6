#include "diagram/fold.hpp"

#include <algorithm>
#include <limits>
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

/// value(kEmpty) = Value{}, value(kUnit) = unit, value(node) = extend(value(hi)) + value(lo).
/// Values can be large, so each is dropped after its last parent has used it.
template <class Value, class Extend>
Value fold(const Diagram& diagram, Budget& budget, Value unit, Extend extend) {
  Buffer<NodeId> last_parent(budget, diagram.size());
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id)
    last_parent[diagram[id].hi] = last_parent[diagram[id].lo] = id;

  std::size_t bytes = diagram.size() * sizeof(Value) + heap_bytes(unit);
  Charge charge(budget, bytes);
  std::vector<Value> values(diagram.size());
  values[kUnit] = std::move(unit);
  Ticker ticker(budget);
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id) {
    const Node node = diagram[id];
    const bool takes_hi = last_parent[node.hi] == id && node.hi != node.lo;
    if (takes_hi) bytes -= heap_bytes(values[node.hi]);
    Value value = takes_hi ? std::move(values[node.hi]) : values[node.hi];
    extend(value);
    value += values[node.lo];
    if (last_parent[node.lo] == id) bytes -= heap_bytes(std::exchange(values[node.lo], Value{}));
    const std::size_t added = heap_bytes(value);
    bytes += added;
    values[id] = std::move(value);
    if (ticker.tick(8 + added / 16)) charge.set(bytes);
  }
  return std::move(values[diagram.root]);
}

template <class Number>
std::map<std::size_t, Natural> length_histogram(const Diagram& diagram, Budget& budget) {
  const auto lengths = fold(diagram, budget, Lengths<Number>{0, {Number{1}}},
                            [](Lengths<Number>& value) { ++value.shortest; });
  std::map<std::size_t, Natural> histogram;
  for (std::size_t i = 0; i < lengths.sizes.size(); ++i)
    if (lengths.sizes[i] != Number{}) histogram[lengths.shortest + i] = lengths.sizes[i];
  return histogram;
}

}  // namespace

Natural family_size(const Diagram& diagram, Budget& budget) {
  if (const auto size = small_size(diagram, budget)) return *size;
  return fold(diagram, budget, Natural(1), [](Natural&) {});
}

std::map<std::size_t, Natural> sizes_by_length(const Diagram& diagram, Budget& budget) {
  return small_size(diagram, budget) ? length_histogram<std::uint64_t>(diagram, budget)
                                     : length_histogram<Natural>(diagram, budget);
}

}  // namespace zdd::detail
