#include "bindings.hpp"

namespace zdd::bindings {

void bind_add(py::module_& module) {
  using Items = std::vector<Item>;
  module.def(
      "sparseness",
      [](const Dataset& data, const ItemOrder& order, const Limits& limits) {
        const Sparseness found = sparseness(data, order, limits);
        return std::tuple(found.nodes, found.leaves, found.percent);
      },
      WithoutGil());
  module.def("growth", &growth, WithoutGil());
  module.def(
      "generate",
      [](std::uint64_t rows, std::uint64_t items, double row_length, double pattern_length,
         std::uint64_t seed, std::uint64_t patterns, const Limits& limits) {
        return generate({rows, items, row_length, pattern_length, seed, patterns}, limits);
      },
      WithoutGil());

  py::class_<Add>(module, "Add")
      .def_property_readonly("node_count", &Add::node_count)
      .def("order", &Add::order)
      .def("nodes", [](const Add& add) { return to_tuples(add.nodes()); })
      .def("multiplicity", [](const Add& add, const Items& row) { return add[row]; })
      .def(
          "count",
          [](const Add& add, const Items& items, const Limits& limits) {
            return add.count(items, limits);
          },
          WithoutGil())
      .def("to_dataset", &Add::to_dataset, WithoutGil())
      .def("reorder", &Add::reorder, WithoutGil());
  module.def(
      "load_add",
      [](const Dataset& data, const ItemOrder& order, bool stream, const std::string& library,
         const Limits& limits) { return load_add(data, {order, stream, library}, limits); },
      WithoutGil());

  py::class_<AddStream>(module, "AddStream")
      .def(py::init([](const Items& order, const std::string& library, const Limits& limits) {
        const Released released;
        return std::make_unique<AddStream>(order, library, limits);
      }))
      .def(
          "push", [](AddStream& stream, const SetList& rows) { stream.push(rows); }, WithoutGil())
      .def("finish", &AddStream::finish, WithoutGil());
}

}  // namespace zdd::bindings
