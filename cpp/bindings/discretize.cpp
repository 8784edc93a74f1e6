#include "bindings.hpp"

namespace zdd::bindings {

void bind_discretize(py::module_& module) {
  using Classes = Array<std::uint32_t>;
  module.def("mdl_cuts",
             [](const Array<double>& values, const Classes& classes, const Limits& limits) {
               const Released released;
               std::vector<std::pair<std::vector<double>, double>> found;
               for (Cuts& cuts : mdl_cuts(to_span(values), to_span(classes), limits))
                 found.emplace_back(std::move(cuts.points), cuts.gain);
               return found;
             });
  module.def("information_gain", [](const Array<double>& values, const Classes& classes,
                                    const std::vector<double>& points) {
    const Released released;
    return information_gain(to_span(values), to_span(classes), points);
  });
}

}  // namespace zdd::bindings
