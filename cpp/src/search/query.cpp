#include "search/query.hpp"

#include "data/item_order.hpp"
#include "diagram/filter.hpp"

namespace zdd::detail {

Query::Query(const Dataset& data, Target target, Count min_count, const Constraints& constraints)
    : data(data),
      target(target),
      min_count(min_count),
      min_length(constraints.min_length),
      max_length(std::min<std::size_t>(constraints.max_length.value_or(UINT32_MAX), UINT32_MAX)),
      is_allowed(allowed_items(constraints, data.n_items())) {}

std::vector<Item> Query::frequent_items(const Order& order, bool allowed) const {
  std::vector<Item> items = detail::frequent_items(data, order.from_root(), min_count);
  std::erase_if(items, [&](Item item) { return is_allowed[item] != allowed; });
  return items;
}

}  // namespace zdd::detail
