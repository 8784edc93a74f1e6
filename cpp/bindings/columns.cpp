// The loops behind reading columns of a table.
#include <algorithm>
#include <numeric>

#include "bindings.hpp"

namespace zdd::bindings {
namespace {

/// Codes in order of first sight, and the distinct values.
std::pair<std::vector<Item>, std::vector<std::int64_t>> factorize(
    std::span<const std::int64_t> cells, const Limits& limits) {
  Watch watch(limits);
  constexpr Item kFree = UINT32_MAX;
  if (cells.size() >= kFree) throw InputError("a table cannot have more than 4,000,000,000 rows");
  std::vector<Item> codes, slots(16, kFree);
  watch.pad_with_zeros(codes, cells.size());
  std::vector<std::int64_t> values;
  unsigned shift = 60;
  const auto slot_of = [&](std::int64_t value) -> Item& {
    const auto bits = static_cast<std::uint64_t>(value);
    std::size_t at = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15u >> shift;
    while (slots[at] != kFree && values[slots[at]] != value) at = (at + 1) & (slots.size() - 1);
    return slots[at];
  };
  // Basket ids mostly come sorted, and then no table is needed.
  const bool sorted = std::ranges::is_sorted(cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    watch.tick();
    watch.make_room(values, 1);
    if (sorted) {
      if (i == 0 || cells[i] != cells[i - 1]) values.push_back(cells[i]);
      codes[i] = static_cast<Item>(values.size() - 1);
      continue;
    }
    Item& slot = slot_of(cells[i]);
    if (slot == kFree) {
      slot = static_cast<Item>(values.size());
      values.push_back(cells[i]);
    }
    codes[i] = slot;
    if (2 * values.size() > slots.size()) {
      slots.assign(2 * slots.size(), kFree);
      --shift;
      for (std::size_t code = 0; code < values.size(); ++code, watch.tick())
        slot_of(values[code]) = static_cast<Item>(code);
    }
  }
  return {std::move(codes), std::move(values)};
}

/// Arrays of rows, and of the item that each of them gets.
using Entries = std::pair<Array<Item>, Array<Item>>;

SetList group(const std::vector<Entries>& parts, std::size_t n_rows, const Limits& limits) {
  Watch watch(limits);
  const auto for_each_entry = [&](auto visit) {
    for (const auto& part : parts) {
      const std::span<const Item> rows = to_span(part.first), items = to_span(part.second);
      if (rows.size() != items.size()) throw std::invalid_argument("each item needs a row");
      for (std::size_t i = 0; i < rows.size(); ++i, watch.tick()) visit(rows[i], items[i]);
    }
  };
  SetList sets;
  watch.pad_with_zeros(sets.offsets, n_rows + 2);
  const std::span<std::uint64_t> next = std::span(sets.offsets).subspan(1);
  for_each_entry([&](Item row, Item) { ++sets.offsets.at(row + std::size_t{2}); });
  std::partial_sum(next.begin(), next.end(), next.begin());
  watch.pad_with_zeros(sets.items, next.back());
  for_each_entry([&](Item row, Item item) { sets.items[next[row]++] = item; });
  sets.offsets.pop_back();
  return sets;
}

}  // namespace

void bind_columns(py::module_& module) {
  module.def("factorize", [](const Array<std::int64_t>& cells, const Limits& limits) {
    auto [codes, values] = without_gil([&] { return factorize(to_span(cells), limits); });
    return std::pair(to_array(std::move(codes)), to_array(std::move(values)));
  });
  module.def("group", &group, WithoutGil());
}

}  // namespace zdd::bindings
