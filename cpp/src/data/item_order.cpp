#include "data/item_order.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace zdd::detail {

namespace {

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

std::vector<Item> by_rule(const Dataset& data, ItemOrder::Rule rule) {
  if (rule == ItemOrder::Rule::rarest_first) return rarest_first(data);
  std::vector<Item> order(data.n_items());
  std::iota(order.begin(), order.end(), 0);
  if (rule == ItemOrder::Rule::frequent_first)
    std::ranges::stable_sort(order, std::greater{},
                             [&](Item item) { return data.item_counts()[item]; });
  return order;
}

}  // namespace

std::vector<Item> arrange(const Dataset& data, const ItemOrder& order) {
  if (order.first.empty()) return by_rule(data, order.rule);
  std::vector<Item> items = order.first;
  std::vector<bool> placed(data.n_items());
  for (const Item item : items)
    if (item < placed.size()) placed[item] = true;
  std::ranges::copy_if(by_rule(data, order.rule), std::back_inserter(items),
                       [&](Item item) { return !placed[item]; });
  return items;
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
