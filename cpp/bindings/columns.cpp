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
  std::vector<Item> codes(cells.size()), slots(16, kFree);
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

/// Set `r` gets each `items[i]` with `rows[i] == r`.
SetList group(std::span<const Item> rows, std::span<const Item> items, std::size_t n_rows,
              const Limits& limits) {
  Watch watch(limits);
  if (rows.size() != items.size()) throw std::invalid_argument("each item needs a row");
  SetList sets;
  sets.offsets.resize(n_rows + 2);
  const std::span<std::uint64_t> next = std::span(sets.offsets).subspan(1);
  for (std::size_t i = 0; i < rows.size(); ++i, watch.tick())
    ++sets.offsets.at(rows[i] + std::size_t{2});
  std::partial_sum(next.begin(), next.end(), next.begin());
  sets.items.resize(items.size());
  for (std::size_t i = 0; i < items.size(); ++i, watch.tick())
    sets.items[next[rows[i]]++] = items[i];
  sets.offsets.pop_back();
  return sets;
}

}  // namespace

void bind_columns(py::module_& module) {
  module.def("factorize", [](const Array<std::int64_t>& cells, const Limits& limits) {
    auto [codes, values] = [&] {
      const Released released;
      return factorize(to_span(cells), limits);
    }();
    return std::pair(to_array(std::move(codes)), to_array(std::move(values)));
  });
  module.def("group", [](const Array<Item>& rows, const Array<Item>& items, std::size_t n_rows,
                         const Limits& limits) {
    const Released released;
    return group(to_span(rows), to_span(items), n_rows, limits);
  });
}

}  // namespace zdd::bindings
