#include <pybind11/stl/filesystem.h>

#include "bindings.hpp"

namespace zdd::bindings {
namespace {

template <class Object>
py::bytes bytes_of(const Object& object, const Limits& limits, const py::args& given) {
  std::array<std::string, 4> texts;
  for (std::size_t i = 0; i < given.size(); ++i) texts.at(i) = given[i].cast<std::string>();
  const auto& [labels, row_ids, classes, fitted_rows] = texts;
  const Saved saved = {object, labels, row_ids, 0, classes, fitted_rows};
  return without_gil([&] { return to_bytes(saved, limits); });
}

}  // namespace

void bind_saved(py::module_& module) {
  py::class_<OutputFile>(module, "OutputFile")
      .def(py::init([](const std::filesystem::path& path) {
        const Released released;  // opening a pipe waits for its reader
        return std::make_unique<OutputFile>(path);
      }))
      .def_property_readonly("descriptor", &OutputFile::descriptor)
      .def("commit", &OutputFile::commit, WithoutGil())
      .def("discard", &OutputFile::discard, WithoutGil());
  module.attr("SAVED_SIGNATURE") = py::bytes(kSavedSignature);
  module.def("to_bytes", &bytes_of<Dataset>)
      .def("to_bytes", &bytes_of<Family>)
      .def("to_bytes", &bytes_of<WeightedFamily>)
      .def("to_bytes", &bytes_of<Contrasts>)
      .def("to_bytes", &bytes_of<Patterns>)
      .def("to_bytes", &bytes_of<Rules>);
  module.def("from_bytes",
             [](std::string_view bytes, const std::string& name, const Limits& limits) {
               const Saved saved = without_gil([&] { return from_bytes(bytes, name, limits); });
               return py::make_tuple(saved.object, saved.n_codes, py::bytes(saved.labels),
                                     py::bytes(saved.row_ids), py::bytes(saved.classes),
                                     py::bytes(saved.fitted_rows));
             });
}

}  // namespace zdd::bindings
