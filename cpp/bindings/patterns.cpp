#include "bindings.hpp"

namespace zdd::bindings {

void bind_patterns(py::module_& module) {
  py::enum_<Target>(module, "Target")
      .value("frequent", Target::frequent)
      .value("closed", Target::closed)
      .value("maximal", Target::maximal);

  py::enum_<Method>(module, "Method")
      .value("auto", Method::automatic)
      .value("zbdd", Method::zbdd)
      .value("zbdd-pruned", Method::zbdd_pruned)
      .value("wzdd", Method::wzdd)
      .value("wzdd-pruned", Method::wzdd_pruned)
      .value("rowwise", Method::rowwise);

  py::class_<Patterns>(module, "Patterns")
      .def_property_readonly("family", &Patterns::family, py::return_value_policy::copy)
      .def_property_readonly("min_count", &Patterns::min_count)
      .def("stats",
           [](const Patterns& patterns) {
             const Stats& stats = patterns.stats();
             return std::tuple(stats.seconds, stats.output_nodes, stats.total_nodes,
                               stats.cache_hits, stats.bytes);
           })
      .def("weighted", &Patterns::weighted, WithoutGil())
      .def("top", &Patterns::top, WithoutGil())
      .def("write_lines",
           [](const Patterns& patterns, const py::function& write, std::vector<std::string> names,
              std::string between_items, std::string before_count, std::string after_count,
              const Limits& limits) {
             const py::gil_scoped_release released;
             const auto sink = [&](std::string_view block) {
               const py::gil_scoped_acquire gil;
               write(py::bytes(block));
             };
             write_lines(patterns, sink,
                         {std::move(names), between_items, before_count, after_count}, limits);
           });

  module.def(
      "mine",
      [](const Dataset& data, Target target, Count min_count, const Constraints& constraints,
         Method method, const ItemOrder& order, const Limits& limits) {
        return mine(data, {target, min_count, constraints, method, order}, limits);
      },
      WithoutGil());
}

}  // namespace zdd::bindings
