#include "data/item_order.hpp"

#include <algorithm>
#include <numeric>

namespace zdd::detail {

std::vector<Item> rarest_first(const Dataset& data) {
  // Where items are many, most have small counts: a counting sort places those.
  const std::span<const Count> counts = data.item_counts();
  const Count large = counts.size();
  std::vector<std::size_t> starts(large + 2);
  for (const Count count : counts) ++starts[std::min(count, large) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Item> order(counts.size());
  const std::span<Item> common = std::span(order).subspan(starts[large]);
  for (Item item = 0; item < counts.size(); ++item)
    order[starts[std::min(counts[item], large)]++] = item;
  std::ranges::sort(common, {}, [&](Item item) { return std::pair(counts[item], item); });
  return order;
}

std::vector<Item> frequent_items(const Dataset& data, std::span<const Item> order,
                                 Count min_count) {
  std::vector<Item> items;
  std::copy_if(order.rbegin(), order.rend(), std::back_inserter(items), [&](Item item) {
    return item < data.n_items() && data.item_counts()[item] >= min_count;
  });
  return items;
}

}  // namespace zdd::detail
