#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "zdd/dataset.hpp"
#include "zdd/limits.hpp"
#include "zdd/natural.hpp"

namespace zdd {

namespace detail {
struct Diagram;
}

enum class SetOperation {
  unite,
  intersect,
  subtract,
  symmetric_difference,
  union_max,  ///< the maximal sets of the union
  meet,       ///< every intersection of a set of one with a set of the other
  join,       ///< every union of a set of one with a set of the other
};

/// A node of a diagram, for drawing. Children are positions in the same list, where 0 is the
/// 0-sink. A 1-sink has no item, and comes once for each weight that reaches it.
struct NodeView {
  std::optional<Item> item;
  std::uint32_t hi, lo;
  Count weight;  ///< of a sink
};

/// Conditions on a set's items. A default Constraints admits every set.
struct Constraints {
  std::size_t min_length = 0;
  std::optional<std::size_t> max_length = {};
  std::vector<Item> include = {};                ///< it has all of these
  std::vector<Item> exclude = {};                ///< it has none of these
  std::optional<std::vector<Item>> within = {};  ///< it has no other items
};

/// An immutable family of sets, held as a zero-suppressed decision diagram. Copies share it.
class Family {
 public:
  /// The family with no sets.
  Family();
  explicit Family(const SetList& sets, const Limits& limits = {});
  explicit Family(const std::vector<std::vector<Item>>& sets);
  explicit Family(std::shared_ptr<const detail::Diagram> diagram);

  Natural size(const Limits& limits = {}) const;
  bool empty() const;
  /// The sinks are not counted.
  std::size_t node_count() const;
  /// The nodes that a prefix tree of the same sets in the same order would have.
  Natural prefix_tree_nodes(const Limits& limits = {}) const;
  /// Children first, up to the root.
  std::vector<NodeView> nodes() const;
  /// The diagram's items from the root down. Some may be in no set.
  std::span<const Item> order() const;
  bool contains(std::span<const Item> items) const;
  /// The number of sets of each length that has any.
  std::map<std::size_t, Natural> by_length(const Limits& limits = {}) const;

  /// The number of sets with each item that is in any.
  std::map<Item, Natural> by_item(const Limits& limits = {}) const;

  /// The sets from position `first` up to `last` of the listing order.
  Family slice(const Natural& first, const Natural& last, const Limits& limits = {}) const;
  /// The sets at these positions. Throws std::out_of_range.
  Family at(const std::vector<Natural>& positions, const Limits& limits = {}) const;
  /// `n` sets drawn uniformly without replacement.
  Family sample(std::uint64_t n, std::uint64_t seed, const Limits& limits = {}) const;

  /// The result has this family's order, whatever `other`'s is.
  Family combine(SetOperation operation, const Family& other, const Limits& limits = {}) const;
  Family filter(const Constraints& constraints, const Limits& limits = {}) const;
  /// The sets with no proper superset, or subset, in this family.
  Family maximal(const Limits& limits = {}) const;
  Family minimal(const Limits& limits = {}) const;
  /// The same sets, whose `order()` has no item that is in none of them.
  Family trimmed() const;
  /// The same sets with each item `i` as `codes[i]`. It takes no diagram operation.
  Family renamed(std::span<const Item> codes) const;

  Family operator|(const Family& other) const { return combine(SetOperation::unite, other); }
  Family operator&(const Family& other) const { return combine(SetOperation::intersect, other); }
  Family operator-(const Family& other) const { return combine(SetOperation::subtract, other); }
  Family operator^(const Family& other) const {
    return combine(SetOperation::symmetric_difference, other);
  }
  bool operator==(const Family& other) const { return (*this ^ other).empty(); }

  /// For the engine's own use.
  const std::shared_ptr<const detail::Diagram>& diagram() const { return diagram_; }

 private:
  std::shared_ptr<const detail::Diagram> diagram_;
};

}  // namespace zdd
