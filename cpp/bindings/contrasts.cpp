#include "bindings.hpp"

namespace zdd::bindings {

void bind_contrasts(py::module_& module) {
  py::enum_<ContrastMeasure>(module, "ContrastMeasure")
      .value("count", ContrastMeasure::count)
      .value("growth", ContrastMeasure::growth)
      .value("p_value", ContrastMeasure::p_value)
      .value("log_p_value", ContrastMeasure::log_p_value)
      .value("wracc", ContrastMeasure::wracc);

  py::enum_<Alternative>(module, "Alternative")
      .value("two-sided", Alternative::two_sided)
      .value("greater", Alternative::greater);

  py::class_<Contrasts, Patterns>(module, "Contrasts")
      .def(py::init<Patterns, Dataset, Alternative>())
      .def_property_readonly("controls", &Contrasts::controls, py::return_value_policy::copy)
      .def_property_readonly("alternative", &Contrasts::alternative)
      .def_property_readonly("correction",
                             [](const Contrasts& sets) -> py::object {
                               if (!sets.correction()) return py::none();
                               const auto [threshold, tested, least_count] = *sets.correction();
                               return py::make_tuple(threshold, tested, least_count);
                             })
      .def("like", &Contrasts::like)
      .def("top_by",
           py::overload_cast<const ContrastTop&, const Limits&>(&Contrasts::top, py::const_),
           WithoutGil())
      .def("control_counts",
           [](const Contrasts& sets, const SetList& members, const Limits& limits) {
             return to_array(
                 without_gil([&] { return count_each(sets.controls(), members, limits); }));
           })
      .def("measure", [](const Contrasts& sets, ContrastMeasure what, const Array<Count>& counts,
                         const Array<Count>& control_counts, const Limits& limits) {
        const std::span own = to_span(counts), theirs = to_span(control_counts);
        return to_array(without_gil([&] { return sets.measure(what, own, theirs, limits); }));
      });

  module.def("contrast", &contrast, WithoutGil());
  module.def("subgroups", &subgroups, WithoutGil());
  module.def("significant", &significant, WithoutGil());
}

}  // namespace zdd::bindings
