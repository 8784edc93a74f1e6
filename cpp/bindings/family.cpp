#include "bindings.hpp"

namespace zdd::bindings {

void bind_family(py::module_& module) {
  py::enum_<SetOperation>(module, "SetOperation")
      .value("unite", SetOperation::unite)
      .value("intersect", SetOperation::intersect)
      .value("subtract", SetOperation::subtract)
      .value("symmetric_difference", SetOperation::symmetric_difference);

  py::class_<Constraints>(module, "Constraints")
      .def(py::init<std::size_t, std::optional<std::size_t>, std::vector<Item>, std::vector<Item>,
                    std::optional<std::vector<Item>>>());

  py::class_<Family>(module, "Family")
      .def(py::init([](const SetList& sets, const Limits& limits) {
        const py::gil_scoped_release released;
        return Family(sets, limits);
      }))
      .def_property_readonly("empty", &Family::empty)
      .def_property_readonly("node_count", &Family::node_count)
      .def("size", &Family::size, WithoutGil())
      .def("order", [](const Family& family) { return to_vector(family.order()); })
      .def("contains", [](const Family& family,
                          const std::vector<Item>& items) { return family.contains(items); })
      .def("by_length", &Family::by_length, WithoutGil())
      .def("combine", &Family::combine, WithoutGil())
      .def("filter", &Family::filter, WithoutGil())
      .def(
          "renamed",
          [](const Family& family, const std::vector<Item>& codes) {
            return family.renamed(codes);
          },
          WithoutGil());
}

}  // namespace zdd::bindings
