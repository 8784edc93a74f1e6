#include "bindings.hpp"

namespace zdd::bindings {

namespace {

/// The methods that plain and weighted families share.
template <class Sets>
py::class_<Sets> bind_diagram(py::module_& module, const char* name) {
  py::class_<Sets> type(module, name);
  type.def_property_readonly("node_count", &Sets::node_count)
      .def("nodes", [](const Sets& sets) { return to_tuples(sets.nodes()); })
      .def("order", &Sets::order)
      .def("trimmed", &Sets::trimmed, WithoutGil())
      .def("renamed", &Sets::renamed, WithoutGil());
  return type;
}

}  // namespace

void bind_family(py::module_& module) {
  py::enum_<SetOperation>(module, "SetOperation")
      .value("unite", SetOperation::unite)
      .value("intersect", SetOperation::intersect)
      .value("subtract", SetOperation::subtract)
      .value("symmetric_difference", SetOperation::symmetric_difference)
      .value("union_max", SetOperation::union_max)
      .value("meet", SetOperation::meet)
      .value("join", SetOperation::join);

  bind_diagram<Family>(module, "Family")
      .def(py::init([](const SetList& sets, const Limits& limits) {
        const Released released;
        return Family(sets, limits);
      }))
      .def_property_readonly("empty", &Family::empty)
      .def("prefix_tree_nodes", &Family::prefix_tree_nodes, WithoutGil())
      .def("size", &Family::size, WithoutGil())
      .def("contains", &Family::contains)
      .def("by_length", &Family::by_length, WithoutGil())
      .def("by_item", &Family::by_item, WithoutGil())
      .def("slice", &Family::slice, WithoutGil())
      .def("at", &sets_at<Family>)
      .def("sample", &Family::sample, WithoutGil())
      .def("combine", &Family::combine, WithoutGil())
      .def("filter", &Family::filter, WithoutGil())
      .def("maximal", &Family::maximal, WithoutGil())
      .def("minimal", &Family::minimal, WithoutGil());

  bind_diagram<WeightedFamily>(module, "WeightedFamily")
      .def(py::init(
          [](const SetList& sets, const std::vector<Count>& weights, const Limits& limits) {
            const Released released;
            return WeightedFamily(sets, weights, limits);
          }))
      .def_static(
          "of_rows",
          [](const Dataset& data, const ItemOrder& order, const Limits& limits) {
            return WeightedFamily(data, order, limits);
          },
          WithoutGil())
      .def_property_readonly("total", &WeightedFamily::total)
      .def("weight", &WeightedFamily::operator[])
      .def("family", &WeightedFamily::family, WithoutGil())
      .def("to_dataset", &WeightedFamily::to_dataset, WithoutGil())
      .def("add", &WeightedFamily::add, WithoutGil())
      .def("equals", &WeightedFamily::equals, WithoutGil());
}

}  // namespace zdd::bindings
