// The loops behind reading columns of a table.
#include <algorithm>
#include <numeric>

#include "coder.hpp"

namespace zdd::bindings {
namespace {

/// Calls `visit` with the values of an array of unsigned codes, however narrow they are.
template <class Visit>
void with_codes(const py::array& codes, Visit visit) {
  const auto as = [&]<class Code>(Code) {
    visit(std::span(static_cast<const Code*>(codes.data()), codes.size()));
  };
  codes.itemsize() == 1   ? as(std::uint8_t{})
  : codes.itemsize() == 2 ? as(std::uint16_t{})
                          : as(Item{});
}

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
  py::array_t<Item> coded(picks ? picks->size() : static_cast<py::ssize_t>(n_keys));
  const std::span<Item> codes(coded.mutable_data(), coded.size());
  const std::int32_t* const picked = picks ? picks->data() : nullptr;
  without_gil([&] {
    Watch watch(limits);
    // The keys in order of first sight, found with no branch. The last stands for no key.
    std::vector<Item> known(picks ? n_keys + 1 : 0), is_seen(known), unseen(known.size() + 1);
    watch.in_parts(codes.size(), [&](std::size_t first, std::size_t last) {
      for (; !picked && first < last; ++first) codes[first] = code_of(first);
      if (!picked) return;
      const auto key_at = [picked, none = static_cast<Item>(n_keys)](std::size_t at) {
        return std::min(static_cast<Item>(picked[at]), none);
      };
      Item* next = unseen.data();
      for (std::size_t at = first; at < last; ++at) {
        const Item key = *next = key_at(at);
        next += !std::exchange(is_seen[key], 1);
      }
      for (const Item key : std::span(unseen.data(), next))
        if (key < n_keys) known[key] = code_of(key);
      for (std::size_t at = first; at < last; ++at) codes[at] = known[key_at(at)];
    });
  });
  return coded;
}

/// Arrays of rows, and of the item that each of them gets.
using Entries = std::pair<py::array, py::array>;

SetList group(std::vector<Entries>& parts, std::size_t n_rows, const Limits& limits) {
  for (Entries& part : parts)
    for (py::array* codes : {&part.first, &part.second})
      if (!Array<std::uint8_t>::check_(*codes) && !Array<std::uint16_t>::check_(*codes))
        *codes = Array<Item>(*codes);
  const Released released;
  Watch watch(limits);
  // The lines of a basket mostly stand together, and such a run is moved as one.
  const auto for_each_run = [&](auto visit) {
    for (const Entries& part : parts)
      with_codes(part.first, [&](const auto rows) {
        with_codes(part.second, [&](const auto items) {
          if (rows.size() != items.size()) throw std::invalid_argument("each item needs a row");
          watch.in_parts(rows.size(), [&](std::size_t first, std::size_t last) {
            for (std::size_t end = first; first < last; first = end) {
              while (++end < last && rows[end] == rows[first]) {
              }
              visit(std::size_t{rows[first]}, items.subspan(first, end - first));
            }
          });
        });
      });
  };
  SetList sets;
  watch.pad_with_zeros(sets.offsets, n_rows + 2);
  const std::span<std::uint64_t> next = std::span(sets.offsets).subspan(1);
  for_each_run([&](std::size_t row, auto items) { sets.offsets.at(row + 2) += items.size(); });
  std::partial_sum(next.begin(), next.end(), next.begin());
  watch.pad_with_zeros(sets.items, next.back());
  for_each_run([&](std::size_t row, auto items) {
    Item* out = sets.items.data() + next[row];
    next[row] += items.size();
    *out = items[0];
    for (const Item item : items.subspan(1)) *++out = item;
  });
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
    for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), 240))) {
      std::uint8_t here = 0;  // a byte, so that a vector counts many at once
      for (const char byte : text.substr(0, 240)) here += byte == '\n';
      lines += here;
    }
    return lines;
  });
  module.def("group", &group);
}

}  // namespace zdd::bindings
