#include <pybind11/stl/filesystem.h>

#include "coder.hpp"

namespace zdd::bindings {
namespace {

/// Reads an iterable of iterables once. Returns its sets, coded in order of first sight, and the
/// labels. `check_basket` sees each basket that is not a plain list, tuple or set, and may raise.
std::pair<SetList, py::list> encode(const py::iterable& baskets, const py::function& check_basket,
                                    const Limits& limits) {
  SetList sets;
  Coder coder;
  Watch watch(limits);
  std::size_t next_check = 1 << 16;
  const auto tick = [&] {
    if (sets.items.size() + sets.offsets.size() < next_check) return;
    next_check = sets.items.size() + sets.offsets.size() + (1 << 16);
    // An array that grows is there twice for a moment.
    const std::size_t bytes = 2 * (sets.items.size() * sizeof(Item) + sets.size() * 8);
    const Released other_threads_may_run;
    watch.check(bytes + coder.bytes());
  };
  const auto add = [&](py::handle label) {
    const Item code = coder.code(label.ptr(), sets);
    watch.make_room(sets.items, 1);
    sets.items.push_back(code);
    tick();
  };
  const bool is_in_memory = PyList_CheckExact(baskets.ptr());  // else each basket may take long
  for_each_in(baskets, [&](py::handle basket) {
    PyObject* const raw = basket.ptr();
    if (PyList_CheckExact(raw) || PyTuple_CheckExact(raw)) {
      Item codes[256];
      const std::span first(PySequence_Fast_ITEMS(raw),
                            std::min(PySequence_Fast_GET_SIZE(raw), std::ssize(codes)));
      const std::size_t known = coder.code_known_numbers(first, codes);
      watch.make_room(sets.items, known);
      if (known > 0) sets.items.insert(sets.items.end(), codes, codes + known);
      // Hashing a label can run code that changes the list, so its size is read each time.
      for (auto i = static_cast<py::ssize_t>(known); i < PySequence_Fast_GET_SIZE(raw); ++i)
        add(PySequence_Fast_GET_ITEM(raw, i));
    } else {
      if (!PyAnySet_CheckExact(raw)) call_python(check_basket, basket, sets.size());
      for_each_in(basket, add);
    }
    watch.make_room(sets.offsets, 1);
    sets.offsets.push_back(sets.items.size());
    tick();
    if (!is_in_memory) watch.check();
  });
  return {std::move(sets), coder.labels()};
}

/// A read-only array that keeps the values' `owner` alive.
template <class T>
py::array_t<T> view_of(const std::vector<T>& values, py::handle owner) {
  py::array_t<T> view(std::ssize(values), values.data(), owner);
  view.attr("setflags")(py::arg("write") = false);
  return view;
}

/// Those below `n_codes`, ascending.
std::vector<Item> used_codes(const SetList& sets, std::size_t n_codes, const Limits& limits) {
  Watch watch(limits);
  std::vector<char> is_used(n_codes);
  std::vector<Item> codes;
  watch.in_parts(sets.items.size(), [&](std::size_t first, std::size_t last) {
    if (codes.size() == n_codes) return;
    for (const Item item : std::span(sets.items).subspan(first, last - first))
      if (!is_used.at(item)) is_used[item] = true, codes.push_back(item);
  });
  std::ranges::sort(codes);
  return codes;
}

/// Closes the gaps between the codes, and returns what they were.
std::vector<Item> renumber(SetList& sets, std::size_t n_codes, const Limits& limits) {
  const std::vector<Item> used = used_codes(sets, n_codes, limits);
  if (used.size() == n_codes) return used;
  const auto places = std::make_unique_for_overwrite<Item[]>(n_codes);
  for (Item place = 0; place < used.size(); ++place) places[used[place]] = place;
  Watch watch(limits);
  for (Item& item : sets.items) item = places[item], watch.tick();
  return used;
}

/// Replaces each code `c` by `codes[c]`, and drops those that become kMissing.
void recode(SetList& sets, const std::vector<Item>& codes, const Limits& limits) {
  Watch watch(limits);
  bool has_missing = false;
  watch.in_parts(sets.items.size(), [&](std::size_t first, std::size_t last) {
    Item highest = 0;
    for (Item& item : std::span(sets.items).subspan(first, last - first))
      highest = std::max(highest, item = codes.at(item));
    has_missing |= highest == kMissing;
  });
  if (!has_missing) return;
  std::size_t kept = 0, at = 0;
  for (std::uint64_t& end : std::span(sets.offsets).subspan(1)) {
    for (; at < end; ++at, watch.tick()) {
      sets.items[kept] = sets.items[at];
      kept += sets.items[kept] != kMissing;
    }
    end = kept;
  }
  sets.items.resize(kept);
}

}  // namespace

void bind_dataset(py::module_& module) {
  module.attr("MISSING") = kMissing;
  py::class_<SetList>(module, "SetList")
      .def(py::init([](const Array<std::uint64_t>& offsets, const Array<Item>& items) {
        const Released released;
        return SetList{to_vector(offsets), to_vector(items)};
      }))
      .def("__len__", &SetList::size)
      .def_property_readonly("n_entries", [](const SetList& sets) { return sets.items.size(); })
      .def("arrays",
           [](const SetList& sets) {
             return std::pair(to_array(sets.offsets), to_array(sets.items));
           })
      .def("take_items", [](SetList& sets) { return to_array(std::exchange(sets, {}).items); })
      .def("take_arrays",
           [](SetList& sets) {
             SetList taken = std::exchange(sets, {});
             return std::pair(to_array(std::move(taken.offsets)), to_array(std::move(taken.items)));
           })
      .def("used_codes", &used_codes, WithoutGil())
      .def("renumber", &renumber, WithoutGil())
      .def("recode", &recode, WithoutGil());
  module.def("encode", &encode);

  py::enum_<ItemOrder::Rule>(module, "OrderRule")
      .value("rarest_first", ItemOrder::Rule::rarest_first)
      .value("frequent_first", ItemOrder::Rule::frequent_first)
      .value("item", ItemOrder::Rule::item);

  py::class_<Dataset>(module, "Dataset")
      .def(py::init([](SetList& rows, std::vector<Count> weights, const Limits& limits) {
        const Released released;
        return Dataset(std::exchange(rows, {}), std::move(weights), {}, limits);
      }))
      .def_property_readonly("n_rows", &Dataset::n_rows)
      .def_property_readonly("total_weight", &Dataset::total_weight)
      .def("labels",
           [](const Dataset& data) {
             std::vector<std::uint64_t> labels;
             for (Item code = 0; code < data.n_items(); ++code) labels.push_back(data.label(code));
             return labels;
           })
      .def("item_counts", [](const Dataset& data) { return to_vector(data.item_counts()); })
      .def("weights", [](const Dataset& data) { return to_vector(data.weights()); })
      .def("arrays",
           [](const py::object& self) {
             const SetList& rows = self.cast<const Dataset&>().rows();
             return std::pair(view_of(rows.offsets, self), view_of(rows.items, self));
           })
      .def("row",
           [](const Dataset& data, std::size_t row) {
             if (row >= data.n_rows()) throw py::index_error();
             return to_vector(data.rows()[row]);
           })
      .def("rows_with", &Dataset::rows_with, WithoutGil())
      .def("count", &Dataset::count, WithoutGil())
      .def("take",
           [](const Dataset& data, const Array<std::size_t>& positions, const Limits& limits) {
             const Released released;
             return data.take(to_span(positions), limits);
           })
      .def("equals", &Dataset::operator==, WithoutGil())
      .def("count_for_support", &Dataset::count_for_support);
  module.def("read_fimi", &read_fimi, WithoutGil());
  module.def("parse_fimi", &parse_fimi, WithoutGil());
}

}  // namespace zdd::bindings
