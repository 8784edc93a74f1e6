#include "diagram/fold.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "runtime/buffer.hpp"

namespace zdd::detail {
namespace {

std::size_t heap_bytes(std::uint64_t) { return 0; }
std::size_t heap_bytes(const Natural& number) { return number.limbs().size_bytes(); }

/// mantissa x 2^exponent. An item that any set may have or lack doubles the size, and a million
/// such items must not cost a million long additions.
struct Scaled {
  Natural mantissa = {};
  std::size_t exponent = 0;

  Scaled& operator+=(Scaled other) {
    if (other.mantissa.limbs().empty()) return *this;
    if (other.exponent == exponent && other.mantissa == mantissa) return ++exponent, *this;
    if (other.exponent < exponent || (other.exponent == exponent && other.mantissa > mantissa))
      std::swap(*this, other);
    mantissa.add_shifted(other.mantissa, other.exponent - exponent);
    return *this;
  }
  Natural value() const { return Natural().add_shifted(mantissa, exponent); }
};

std::size_t heap_bytes(const Scaled& number) { return heap_bytes(number.mantissa); }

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

/// Numbers of sets, by ascending weight.
struct WeightSums {
  using Entry = std::pair<Count, Natural>;
  std::vector<Entry> sizes = {};

  WeightSums& operator+=(const WeightSums& other) {
    std::vector<Entry> merged;
    merged.reserve(sizes.size() + other.sizes.size());
    auto theirs = other.sizes.begin();
    for (Entry& own : sizes) {
      for (; theirs != other.sizes.end() && theirs->first <= own.first; ++theirs)
        theirs->first < own.first ? merged.push_back(*theirs) : void(own.second += theirs->second);
      merged.push_back(std::move(own));
    }
    merged.insert(merged.end(), theirs, other.sizes.end());
    return sizes = std::move(merged), *this;
  }
};

std::size_t heap_bytes(const WeightSums& sums) {
  std::size_t bytes = sums.sizes.capacity() * sizeof(WeightSums::Entry);
  for (const auto& [weight, size] : sums.sizes) bytes += 2 * sizeof(void*) + heap_bytes(size);
  return bytes;
}

/// value(kEmpty) = Value{}, value(leaf) = of_leaf(weight), and
/// value(node) = extend(value(hi), level) + value(lo).
/// Values can be large, so nodes go level by level, and each value is dropped after its last
/// parent.
template <class OfLeaf, class Extend>
auto fold(const Diagram& diagram, Budget& budget, OfLeaf of_leaf, Extend extend) {
  using Value = decltype(of_leaf(1));
  Value unit = of_leaf(1);
  Buffer<NodeId> last_parent(budget, diagram.size());
  const Buffer<NodeId> sorted = by_level(diagram, budget);
  const std::span<const NodeId> ids(sorted.data(), sorted.size());
  Ticker ticker(budget);
  for (const NodeId id : ids) {
    last_parent[diagram[id].hi] = last_parent[diagram[id].lo] = id;
    ticker.tick(4);
  }

  std::size_t bytes = diagram.size() * sizeof(Value) + heap_bytes(unit);
  Charge charge(budget, bytes);
  std::vector<Value> values;
  pad_with_zeros(values, diagram.size(), budget);
  values[kUnit] = std::move(unit);
  for (const NodeId id : ids) {
    const Node node = diagram[id];
    const bool takes_hi = last_parent[node.hi] == id && node.hi != node.lo;
    if (takes_hi) bytes -= heap_bytes(values[node.hi]);
    Value value = takes_hi ? std::move(values[node.hi]) : values[node.hi];
    node.level > 0 ? extend(value, node.level) : void(value = of_leaf(diagram.weight(id)));
    if (last_parent[node.lo] == id) {
      bytes -= heap_bytes(values[node.lo]);
      value += std::exchange(values[node.lo], Value{});
    } else {
      value += values[node.lo];
    }
    const std::size_t added = heap_bytes(value);
    bytes += added;
    values[id] = std::move(value);
    if (ticker.tick(8 + added / 16)) charge.set(bytes);
  }
  return Value(std::move(values[diagram.root]));
}

Buffer<LengthRange> length_ranges(const Diagram& diagram, Budget& budget) {
  Buffer<LengthRange> ranges(budget, diagram.size());
  ranges[kEmpty] = {};
  ranges[kUnit] = {0, 0};
  Ticker ticker(budget);
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id, ticker.tick())
    ranges[id] = LengthRange::of_node(ranges[diagram[id].hi], ranges[diagram[id].lo]);
  return ranges;
}

/// The same fold in one array, which saves an allocation a node. Nothing if that would be large.
std::optional<std::map<std::size_t, Natural>> flat_length_histogram(const Diagram& diagram,
                                                                    Budget& budget) {
  constexpr std::int32_t kMostCells = 1 << 24;
  const Buffer<LengthRange> ranges = length_ranges(diagram, budget);
  Buffer<std::int32_t> origins(budget, diagram.size());  // where each node's length 0 would be
  std::int32_t n_cells = 0;
  for (NodeId id = kUnit; id < diagram.size(); ++id) {
    origins[id] = n_cells - ranges[id].shortest;
    if ((n_cells = origins[id] + ranges[id].longest + 1) > kMostCells) return std::nullopt;
  }
  if (!budget.can_spare(n_cells * sizeof(std::uint64_t))) return std::nullopt;
  Buffer<std::uint64_t> cells(budget, n_cells, 0);
  const auto for_each_length = [&](NodeId id, auto visit) {
    for (std::int32_t length = ranges[id].shortest; length <= ranges[id].longest; ++length)
      visit(length, cells[origins[id] + length]);
  };
  cells[0] = 1;
  Ticker ticker(budget);
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id, ticker.tick(8)) {
    const std::int32_t origin = origins[id];
    for_each_length(diagram[id].hi,
                    [&](int length, auto sets) { cells[origin + length + 1] = sets; });
    for_each_length(diagram[id].lo, [&](int length, auto sets) { cells[origin + length] += sets; });
  }
  std::map<std::size_t, Natural> histogram;
  for_each_length(diagram.root, [&](int length, auto sets) {
    if (sets > 0) histogram[length] = sets;
  });
  return histogram;
}

template <class Number>
std::map<std::size_t, Natural> length_histogram(const Diagram& diagram, Budget& budget) {
  const auto lengths = fold(
      diagram, budget, [](Count) { return Lengths<Number>{0, {Number{1}}}; },
      [](Lengths<Number>& value, Level) { ++value.shortest; });
  std::map<std::size_t, Natural> histogram;
  for (std::size_t i = 0; i < lengths.sizes.size(); ++i)
    if (lengths.sizes[i] != Number{}) histogram[lengths.shortest + i] = lengths.sizes[i];
  return histogram;
}

}  // namespace

Buffer<NodeId> by_level(const Diagram& diagram, Budget& budget) {
  Buffer<NodeId> starts(budget, diagram.order->height() + std::size_t{2}, 0),
      ids(budget, diagram.size() - 2);
  Ticker ticker(budget);
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id, ticker.tick())
    ++starts[diagram[id].level + 1];
  std::partial_sum(starts.data(), starts.data() + starts.size(), starts.data());
  for (NodeId id = kUnit + 1; id < diagram.size(); ++id, ticker.tick())
    ids[starts[diagram[id].level]++] = id;
  return ids;
}

std::optional<std::vector<std::uint64_t>> small_sizes(const Diagram& diagram, Budget& budget) {
  budget.require_room(diagram.size() * sizeof(std::uint64_t));
  std::vector<std::uint64_t> sizes;
  make_room(sizes, diagram.size(), budget);
  sizes = {0, 1};
  Ticker ticker(budget);
  for (const Node& node : std::span(diagram.nodes).subspan(2)) {
    std::uint64_t size = 0;
    if (__builtin_add_overflow(sizes[node.hi], sizes[node.lo], &size)) return std::nullopt;
    sizes.push_back(size);
    ticker.tick();
  }
  return sizes;
}

std::vector<Natural> large_sizes(const Diagram& diagram, Charge& charge, Budget& budget) {
  std::vector<Natural> sizes = {0, 1};
  std::size_t bytes = diagram.size() * sizeof(Natural);
  charge.set(bytes);
  make_room(sizes, diagram.size(), budget);
  Ticker ticker(budget);
  for (const Node& node : std::span(diagram.nodes).subspan(2)) {
    const std::size_t added = heap_bytes(sizes.emplace_back(sizes[node.hi] + sizes[node.lo]));
    bytes += 2 * sizeof(void*) + added;
    if (ticker.tick(8 + added / 16)) charge.set(bytes);
  }
  return sizes;
}

Natural family_size(const Diagram& diagram, Budget& budget) {
  if (const auto sizes = small_sizes(diagram, budget)) return (*sizes)[diagram.root];
  return fold(diagram, budget, [](Count) { return Scaled{1}; }, [](Scaled&, Level) {}).value();
}

LengthRange length_range(const Diagram& diagram, Budget& budget) {
  return length_ranges(diagram, budget)[diagram.root];
}

std::map<Item, Natural> sizes_by_item(const Diagram& diagram, Budget& budget) {
  return with_sizes(diagram, budget, [&]<class Number>(const std::vector<Number>& sizes) {
    const Charge charge(budget,
                        diagram.size() * (sizeof(Number) + heap_bytes(sizes[diagram.root])));
    std::vector<Number> paths, by_level(diagram.order->height() + 1);
    pad_with_zeros(paths, diagram.size(), budget);
    paths[diagram.root] = 1;
    Ticker ticker(budget);
    for (NodeId id = diagram.root; id > kUnit;
         --id, ticker.tick(1 + heap_bytes(sizes[id]) * heap_bytes(paths[id]) / 64)) {
      const Node node = diagram[id];
      by_level[node.level] += paths[id] * sizes[node.hi];
      paths[node.hi] += paths[id];
      paths[node.lo] += paths[id];
    }
    std::map<Item, Natural> histogram;
    for (Level level = 1; level < by_level.size(); ++level)
      if (by_level[level] != Number{0}) histogram[diagram.order->item(level)] = by_level[level];
    return histogram;
  });
}

Natural total_weight(const Diagram& diagram, Budget& budget) {
  if (diagram.totals.empty()) return family_size(diagram, budget);
  if (diagram.totals[diagram.root] != kSaturated) return diagram.totals[diagram.root];
  return fold(
             diagram, budget, [](Count weight) { return Scaled{weight}; }, [](Scaled&, Level) {})
      .value();
}

Natural prefix_tree_size(const Diagram& diagram, Budget& budget) {
  return fold(
      diagram, budget, [](Count) { return Natural(0); }, [](Natural& below, Level) { below += 1; });
}

std::map<Count, Natural> sizes_by_weight(const Diagram& diagram, std::span<const Count> weights,
                                         Budget& budget) {
  const WeightSums sums = fold(
      diagram, budget, [](Count) { return WeightSums{{{0, Natural(1)}}}; },
      [&](WeightSums& value, Level level) {
        for (auto& [weight, size] : value.sizes) weight += weights[diagram.order->item(level)];
      });
  const Charge charge(budget, 3 * heap_bytes(sums));
  std::map<Count, Natural> histogram;
  for (Ticker ticker(budget); const auto& entry : sums.sizes)
    histogram.insert(histogram.end(), entry), ticker.tick(16);
  return histogram;
}

std::map<std::size_t, Natural> sizes_by_length(const Diagram& diagram, Budget& budget) {
  const auto sizes = small_sizes(diagram, budget);
  if (sizes && (*sizes)[diagram.root] == 0) return {};
  if (sizes)
    if (auto histogram = flat_length_histogram(diagram, budget)) return *std::move(histogram);
  return sizes ? length_histogram<std::uint64_t>(diagram, budget)
               : length_histogram<Natural>(diagram, budget);
}

}  // namespace zdd::detail
