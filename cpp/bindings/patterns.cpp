#include "bindings.hpp"

namespace zdd::bindings {

void bind_patterns(py::module_& module) {
  py::enum_<Target>(module, "Target")
      .value("frequent", Target::frequent)
      .value("closed", Target::closed)
      .value("maximal", Target::maximal)
      .value("generators", Target::generators);

  py::enum_<Method>(module, "Method")
      .value("auto", Method::automatic)
      .value("zbdd", Method::zbdd)
      .value("zbdd-pruned", Method::zbdd_pruned)
      .value("wzdd", Method::wzdd)
      .value("wzdd-pruned", Method::wzdd_pruned)
      .value("rowwise", Method::rowwise);

  py::class_<Patterns>(module, "Patterns")
      .def_property_readonly("data", &Patterns::data, py::return_value_policy::copy)
      .def_property_readonly("min_count", &Patterns::min_count)
      .def_property_readonly("empty", &Patterns::empty)
      .def_property_readonly("node_count", &Patterns::node_count)
      .def("stats",
           [](const Patterns& patterns) {
             const Stats& stats = patterns.stats();
             return std::tuple(stats.seconds, stats.output_nodes, stats.total_nodes,
                               stats.cache_hits, stats.bytes, stats.parallel_seconds,
                               stats.longest_task_seconds);
           })
      .def("contains", [](const Patterns& patterns,
                          const std::vector<Item>& items) { return patterns.contains(items); })
      .def("family", &Patterns::family, py::return_value_policy::copy, WithoutGil())
      .def("weighted", &Patterns::weighted, WithoutGil())
      .def("size", &Patterns::size, WithoutGil())
      .def("order", [](const Patterns& patterns) { return to_vector(patterns.order()); })
      .def("by_length", &Patterns::by_length, WithoutGil())
      .def("by_item", &Patterns::by_item, WithoutGil())
      .def("by_count", &Patterns::by_count, WithoutGil())
      .def("filter", &Patterns::filter, WithoutGil())
      .def("only", &Patterns::only, WithoutGil())
      .def("combine", &Patterns::combine, WithoutGil())
      .def("top", &Patterns::top, WithoutGil())
      .def("slice", &Patterns::slice, WithoutGil())
      .def("at", &sets_at<Patterns>)
      .def("sample", &Patterns::sample, WithoutGil())
      .def("to_batch", &Patterns::to_batch, WithoutGil())
      .def("write_lines", [](const Patterns& patterns, const py::function& write,
                             const LineFormat& format, const Limits& limits) {
        const Released released;
        const auto sink = [&](std::string_view block) {
          const py::gil_scoped_acquire gil;
          call_python(write, py::bytes(block));
        };
        write_lines(patterns, sink, format, limits);
      });
  using Text = std::string;
  py::class_<LineFormat>(module, "LineFormat")
      .def(py::init<std::vector<Text>, Text, Text, Text, std::optional<Text>, Text>());

  py::class_<MineOptions>(module, "MineOptions")
      .def(py::init<Target, Count, Constraints, Method, ItemOrder, std::optional<std::uint64_t>>());
  module.def("mine", &mine, WithoutGil());
  py::class_<ContrastOptions>(module, "ContrastOptions")
      .def(py::init<Count, Count, bool, Constraints>());
  module.def("contrast", &contrast, WithoutGil());
  module.def("covering_rows", &covering_rows, WithoutGil());
  module.def("count_each", &count_each, WithoutGil());
}

}  // namespace zdd::bindings
