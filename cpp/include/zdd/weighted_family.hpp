#pragma once

#include "zdd/dataset.hpp"
#include "zdd/family.hpp"

namespace zdd {

/// An immutable map from sets to positive weights below 2^63, held as an edge-weighted diagram.
/// An operation that would pass that bound throws std::overflow_error. Copies share the diagram.
class WeightedFamily {
 public:
  /// The weights of a repeated set add up, and weight 0 leaves a set out.
  WeightedFamily(const SetList& sets, std::span<const Count> weights, const Limits& limits = {});
  /// The distinct rows of `data`.
  explicit WeightedFamily(const Dataset& data, const ItemOrder& order = {},
                          const Limits& limits = {});
  explicit WeightedFamily(std::shared_ptr<const detail::Diagram> diagram,
                          const Limits& limits = {});

  /// The sum of all weights.
  const Natural& total() const { return total_; }
  /// 0 for a set that is not a member.
  Count operator[](std::span<const Item> items) const;
  /// The sinks are not counted.
  std::size_t node_count() const;
  /// Children first, up to the root.
  std::vector<NodeView> nodes() const;
  /// The diagram's items from the root down. Some may be in no set.
  std::span<const Item> order() const;
  /// The same sets without weights.
  Family family(const Limits& limits = {}) const;
  /// The sets as rows, with their weights.
  Dataset to_dataset(const Limits& limits = {}) const;

  /// The union, in which the weights of a shared set add up.
  WeightedFamily add(const WeightedFamily& other, const Limits& limits = {}) const;
  bool equals(const WeightedFamily& other, const Limits& limits = {}) const;
  /// The same sets, whose `order()` has no item that is in none of them.
  WeightedFamily trimmed() const;
  /// The same sets with each item `i` as `codes[i]`.
  WeightedFamily renamed(std::span<const Item> codes) const;

  WeightedFamily operator+(const WeightedFamily& other) const { return add(other); }
  bool operator==(const WeightedFamily& other) const { return equals(other); }

  /// For the engine's own use.
  const std::shared_ptr<const detail::Diagram>& diagram() const { return diagram_; }

 private:
  std::shared_ptr<const detail::Diagram> diagram_;
  Natural total_;
};

}  // namespace zdd
