#include "bindings.hpp"

namespace zdd::bindings {

void bind_add(py::module_& module) {
  module.def(
      "sparseness",
      [](const Dataset& data, const ItemOrder& order, const Limits& limits) {
        const Sparseness found = sparseness(data, order, limits);
        return std::tuple(found.nodes, found.leaves, found.percent);
      },
      WithoutGil());
  module.def("growth", &growth, WithoutGil());
  module.def("generate", &generate, WithoutGil());

  py::class_<Add>(module, "Add")
      .def_property_readonly("node_count", &Add::node_count)
      .def("order", &Add::order)
      .def("nodes", [](const Add& add) { return to_tuples(add.nodes()); })
      .def("multiplicity", &Add::operator[])
      .def("count", &Add::count, WithoutGil())
      .def("to_dataset", &Add::to_dataset, WithoutGil())
      .def("reorder", &Add::reorder, WithoutGil());
  module.def("load_add", &load_add, WithoutGil());

  py::class_<AddStream>(module, "AddStream")
      .def(py::init<std::vector<Item>, std::string, Limits>())
      .def(
          "push", [](AddStream& stream, const SetList& rows) { stream.push(rows); }, WithoutGil())
      .def("finish", &AddStream::finish, WithoutGil());
}

}  // namespace zdd::bindings
