#include <pybind11/stl/filesystem.h>

#include <chrono>

#include "bindings.hpp"

namespace zdd::bindings {
namespace {

constexpr Item kMissing = UINT32_MAX;

/// Reads an iterable of iterables once. Returns its sets, coded in order of first sight, and the
/// labels. `check_basket` sees each basket that is not a plain list, tuple or set, and may raise.
/// So may `poll`, which runs now and then with the bytes that the sets may soon take.
std::pair<SetList, py::list> encode(const py::iterable& baskets, const py::function& check_basket,
                                    const py::function& poll) {
  constexpr std::size_t kPollInterval = 1 << 16;
  SetList sets;
  const py::dict codes;
  const auto code_of = [&](py::handle label) {
    if (PyObject* const known = PyDict_GetItemWithError(codes.ptr(), label.ptr()))
      return static_cast<Item>(PyLong_AsSize_t(known));
    if (PyErr_Occurred()) {
      if (PyErr_ExceptionMatches(PyExc_TypeError))
        py::raise_from(PyExc_TypeError, ("basket " + std::to_string(sets.size()) +
                                         " has an item that is not hashable")
                                            .c_str());
      throw py::error_already_set();
    }
    const auto code = static_cast<Item>(codes.size());
    codes[label] = code;
    return code;
  };
  // Small whole numbers are the commonest labels, and an array finds them without hashing.
  std::vector<Item> code_of_number;
  auto next_poll = std::chrono::steady_clock::now();
  const auto poll_if_due = [&] {
    constexpr std::size_t kBytesPerLabel = 200;
    const auto now = std::chrono::steady_clock::now();
    if (now < next_poll && (sets.items.size() + 1) % kPollInterval != 0) return;
    next_poll = now + std::chrono::milliseconds(10);
    // An array that grows is there twice for a moment.
    poll(2 * (sets.items.size() * sizeof(Item) + sets.size() * 8) + codes.size() * kBytesPerLabel);
  };
  const bool is_in_memory = PyList_CheckExact(baskets.ptr());  // else each basket may take long
  const auto add = [&](py::handle label) {
    if ((sets.items.size() + 1) % kPollInterval == 0) poll_if_due();
    int overflow = 0;
    const auto number = static_cast<std::size_t>(
        PyLong_CheckExact(label.ptr()) ? PyLong_AsLongAndOverflow(label.ptr(), &overflow) : -1);
    if (number >= code_of_number.size()) {
      if (number >= 1024 + sets.items.size())
        return sets.items.push_back(code_of(py::reinterpret_borrow<py::object>(label)));
      code_of_number.resize(2 * number + 1, kMissing);
    }
    if (code_of_number[number] == kMissing)
      code_of_number[number] = code_of(py::reinterpret_borrow<py::object>(label));
    sets.items.push_back(code_of_number[number]);
  };
  for (const py::handle basket : baskets) {
    PyObject* const raw = basket.ptr();
    if (PyList_CheckExact(raw) || PyTuple_CheckExact(raw)) {
      // Hashing a label can run code that changes the list, so its size is read each time.
      for (py::ssize_t i = 0; i < PySequence_Fast_GET_SIZE(raw); ++i)
        add(PySequence_Fast_GET_ITEM(raw, i));
    } else {
      if (!PyAnySet_CheckExact(raw)) check_basket(basket, sets.size());
      for (const py::handle label : basket) add(label);
    }
    sets.offsets.push_back(sets.items.size());
    if (!is_in_memory || sets.size() % kPollInterval == 0) poll_if_due();
  }
  return {std::move(sets), py::list(codes)};
}

/// Ascending.
std::vector<Item> used_codes(const SetList& sets) {
  std::vector<char> is_used(sets.items.empty() ? 0 : std::size_t{std::ranges::max(sets.items)} + 1);
  for (const Item code : sets.items) is_used[code] = true;
  std::vector<Item> codes;
  for (std::size_t code = 0; code < is_used.size(); ++code)
    if (is_used[code]) codes.push_back(static_cast<Item>(code));
  return codes;
}

/// Replaces each code `c` by `codes[c]`, and drops those that become kMissing.
void recode(SetList& sets, const std::vector<Item>& codes) {
  std::size_t kept = 0, at = 0;
  for (std::uint64_t& end : std::span(sets.offsets).subspan(1)) {
    for (; at < end; ++at) {
      sets.items[kept] = codes.at(sets.items[at]);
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
        return SetList{to_vector(offsets), to_vector(items)};
      }))
      .def("__len__", &SetList::size)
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
      .def("recode", &recode, WithoutGil());
  module.def("encode", &encode);

  py::enum_<ItemOrder::Rule>(module, "OrderRule")
      .value("rarest_first", ItemOrder::Rule::rarest_first)
      .value("frequent_first", ItemOrder::Rule::frequent_first)
      .value("item", ItemOrder::Rule::item);
  py::class_<ItemOrder>(module, "ItemOrder").def(py::init<ItemOrder::Rule, std::vector<Item>>());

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
           [](const Dataset& data) {
             return std::pair(to_array(data.rows().offsets), to_array(data.rows().items));
           })
      .def("row",
           [](const Dataset& data, std::size_t row) {
             if (row >= data.n_rows()) throw py::index_error();
             return to_vector(data.rows()[row]);
           })
      .def(
          "rows_with",
          [](const Dataset& data, const std::vector<Item>& items) { return data.rows_with(items); },
          WithoutGil())
      .def(
          "count",
          [](const Dataset& data, const std::vector<Item>& items) { return data.count(items); },
          WithoutGil())
      .def("equals", &Dataset::operator==, WithoutGil())
      .def("count_for_support", &Dataset::count_for_support);
  module.def("read_fimi", &read_fimi, WithoutGil());
  module.def("parse_fimi", &parse_fimi, WithoutGil());
}

}  // namespace zdd::bindings
