#include "diagram/order.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace zdd::detail {

Order::Order(std::vector<Item> from_root) : from_root_(std::move(from_root)) {
  if (!from_root_.empty()) levels_.resize(std::size_t{std::ranges::max(from_root_)} + 1);
  for (Level at = height(); at > 0; --at)
    if (std::exchange(levels_[item(at)], at) != 0)
      throw std::invalid_argument("order lists an item twice");
}

std::vector<Level> Order::path(std::span<const Item> items) const {
  std::vector<Level> levels(items.size());
  std::ranges::transform(items, levels.begin(), [&](Item item) { return level(item); });
  std::sort(levels.rbegin(), levels.rend());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

SharedOrder ascending_order(std::span<const Item> items) {
  std::vector<bool> occurs(items.empty() ? 0 : std::size_t{std::ranges::max(items)} + 1);
  for (const Item item : items) occurs[item] = true;
  std::vector<Item> distinct;
  for (std::size_t item = 0; item < occurs.size(); ++item)
    if (occurs[item]) distinct.push_back(static_cast<Item>(item));
  return std::make_shared<const Order>(std::move(distinct));
}

SharedOrder merge_orders(const SharedOrder& first, const SharedOrder& second) {
  const auto in_first = [&](Item item) { return first->level(item) != 0; };
  if (first == second || std::ranges::all_of(second->from_root(), in_first)) return first;
  std::vector<Item> merged;
  Level next = first->height();
  for (const Item item : second->from_root()) {
    if (in_first(item)) {
      while (next >= first->level(item)) merged.push_back(first->item(next--));
      continue;
    }
    // Where neither order decides, item order does: two ascending orders merge to an ascending one.
    while (next > 0 && !second->level(first->item(next)) && first->item(next) < item)
      merged.push_back(first->item(next--));
    merged.push_back(item);
  }
  while (next > 0) merged.push_back(first->item(next--));
  return std::make_shared<const Order>(std::move(merged));
}

}  // namespace zdd::detail
