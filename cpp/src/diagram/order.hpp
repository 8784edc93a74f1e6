#pragma once

#include <memory>
#include <span>
#include <vector>

#include "diagram/node.hpp"
#include "zdd/types.hpp"

namespace zdd::detail {

/// Which item stands at each level of a diagram.
class Order {
 public:
  /// Throws if an item is repeated.
  explicit Order(std::vector<Item> from_root);

  std::span<const Item> from_root() const { return from_root_; }
  Level height() const { return static_cast<Level>(from_root_.size()); }
  /// Every item is below this.
  std::size_t n_codes() const { return levels_.size(); }
  Item item(Level level) const { return from_root_[from_root_.size() - level]; }
  /// 0 for an item that the order lacks.
  Level level(Item item) const { return item < levels_.size() ? levels_[item] : 0; }
  /// The distinct levels of a set's items, highest first.
  std::vector<Level> path(std::span<const Item> items) const;

 private:
  std::vector<Item> from_root_;
  std::vector<Level> levels_;
};

using SharedOrder = std::shared_ptr<const Order>;

/// The distinct ones of `items`, the least at the root.
SharedOrder ascending_order(std::span<const Item> items);

/// An order over the items of both that keeps `first`'s, and `second`'s as far as the two agree.
SharedOrder merge_orders(const SharedOrder& first, const SharedOrder& second);

}  // namespace zdd::detail
