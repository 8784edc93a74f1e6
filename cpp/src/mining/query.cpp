#include "mining/query.hpp"

#include "data/item_order.hpp"

namespace zdd::detail {

Query::Query(const Dataset& data, Target target, Count min_count, const Constraints& constraints)
    : data(data),
      target(target),
      min_count(min_count),
      min_length(constraints.min_length),
      max_length(std::min<std::size_t>(constraints.max_length.value_or(UINT32_MAX), UINT32_MAX)),
      is_allowed(data.n_items(), !constraints.within) {
  const auto mark = [&](const std::vector<Item>& items, bool allowed) {
    for (const Item item : items)
      if (item < is_allowed.size()) is_allowed[item] = allowed;
  };
  if (constraints.within) mark(*constraints.within, true);
  mark(constraints.exclude, false);
}

std::vector<Item> Query::frequent_items(const Order& order, bool allowed) const {
  std::vector<Item> items = detail::frequent_items(data, order.from_root(), min_count);
  std::erase_if(items, [&](Item item) { return is_allowed[item] != allowed; });
  return items;
}

}  // namespace zdd::detail
