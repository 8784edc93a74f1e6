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
      .def_property_readonly("is_ranked", &Patterns::is_ranked)
      .def_property_readonly("empty", &Patterns::empty)
      .def_property_readonly("node_count", &Patterns::node_count)
      .def("stats",
           [](const Patterns& patterns) {
             const Stats& stats = patterns.stats();
             return std::tuple(stats.seconds, stats.output_nodes, stats.total_nodes,
                               stats.cache_hits, stats.bytes);
           })
      .def("contains", &Patterns::contains)
      .def("family", &Patterns::family, py::return_value_policy::copy, WithoutGil())
      .def("weighted", &Patterns::weighted, WithoutGil())
      .def("size", &Patterns::size, WithoutGil())
      .def("order", &Patterns::order)
      .def("by_length", &Patterns::by_length, WithoutGil())
      .def("by_item", &Patterns::by_item, WithoutGil())
      .def("by_count", &Patterns::by_count, WithoutGil())
      .def("filter", &Patterns::filter, WithoutGil())
      .def("only", &Patterns::only, WithoutGil())
      .def("combine", &Patterns::combine, WithoutGil())
      .def("renamed", &Patterns::renamed, WithoutGil())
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
  using Texts = std::vector<std::string>;
  py::class_<TableWriter>(module, "TableWriter")
      .def(py::init<Texts, Texts, std::string, std::string>())
      .def("lines", [](const TableWriter& writer, const py::list& cells, const Limits& limits) {
        std::vector<TextColumn> columns;
        for (const py::handle column : cells) {
          if (py::isinstance<SetList>(column)) {
            columns.emplace_back(column.cast<const SetList*>());
          } else if (py::isinstance<Array<double>>(column)) {
            columns.emplace_back(to_span(py::reinterpret_borrow<Array<double>>(column)));
          } else if (py::isinstance<Array<Count>>(column)) {
            columns.emplace_back(to_span(py::reinterpret_borrow<Array<Count>>(column)));
          } else {
            throw py::type_error("a column must be sets, or an array of uint64 or float64");
          }
        }
        return py::bytes(without_gil([&] { return writer.lines(columns, limits); }));
      });

  module.def("mine", &mine, WithoutGil());
  module.def("covering_rows", &covering_rows, WithoutGil());
  module.def("count_each", &count_each, WithoutGil());
}

}  // namespace zdd::bindings
