// The loops behind reading columns of a table.
#include <algorithm>
#include <numeric>

#include "coder.hpp"

namespace zdd::bindings {
namespace {

/// The codes of keys that lie end to end in `bytes`: between `ends`, or else `width` bytes each.
/// With `picks`, those of the keys that it names, and 0 for any other number.
py::array code_all(Dictionary& dictionary, const Array<std::uint8_t>& bytes,
                   const std::optional<Array<std::int64_t>>& ends, std::size_t width,
                   const std::optional<Array<std::int32_t>>& picks, const Limits& limits) {
  const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::size_t n_keys = ends ? std::max<py::ssize_t>(ends->size(), 1) - 1 : all.size() / width;
  const auto code_of = [&](std::size_t key) {
    const std::size_t first = ends ? ends->data()[key] : key * width;
    return dictionary.code(all.substr(first, ends ? ends->data()[key + 1] - first : width),
                           all.size() - first);
  };
  return to_array(without_gil([&] {
    Watch watch(limits);
    std::vector<Item> codes(picks ? picks->size() : n_keys), known(picks ? n_keys : 0, kMissing);
    for (std::size_t i = 0; i < codes.size(); ++i, watch.tick()) {
      if (!picks) {
        codes[i] = code_of(i);
      } else if (const auto key = static_cast<std::size_t>(picks->data()[i]); key < n_keys) {
        codes[i] = known[key] != kMissing ? known[key] : known[key] = code_of(key);
      }
    }
    return codes;
  }));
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
  py::class_<Dictionary>(module, "Dictionary")
      .def(py::init<>())
      .def("__len__", &Dictionary::size)
      .def("find",
           [](const Dictionary& dictionary, std::string_view key) {
             for (std::size_t code = 1; code <= dictionary.size(); ++code)
               if (dictionary[code] == key) return code;
             return std::size_t{0};
           })
      .def("code_all", &code_all)
      .def_property_readonly("n_bytes", &Dictionary::capacity_bytes)
      .def("keys",
           [](const Dictionary& d) { return std::pair(py::bytes(d.bytes), to_array(d.ends)); })
      .def("texts", [](const Dictionary& dictionary, const Limits& limits) {
        Watch watch(limits);
        py::list texts(dictionary.size());
        for (std::size_t i = 0; i < dictionary.size(); ++i, watch.tick())
          PyList_SET_ITEM(texts.ptr(), i, py::str(dictionary[i + 1]).release().ptr());
        return texts;
      });
  module.def("split_cells", [](std::string_view text, const CellOptions& options) {
    Cells cells = without_gil([&] { return split_cells(text, options); });
    py::list columns;
    for (std::size_t i = 0; i < cells.codes.size(); ++i)
      columns.append(
          py::make_tuple(std::move(cells.texts[i]), to_array(std::move(cells.codes[i]))));
    return py::make_tuple(columns, to_array(std::move(cells.lines)),
                          to_array(std::move(cells.sizes)), cells.n_bytes, cells.n_lines,
                          cells.has_stray_quote);
  });
  module.def("count_lines", [](std::string_view text) {  // several times as quick as bytes.count
    std::size_t lines = 0;
    for (std::size_t at = 0; (at = text.find('\n', at) + 1) > 0;) ++lines;
    return lines;
  });
  module.def("group", &group, WithoutGil());
}

}  // namespace zdd::bindings
