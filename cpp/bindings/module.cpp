// The module itself: errors and limits.
#include "bindings.hpp"

namespace zdd::bindings {
namespace {

void raise(const char* name, const std::exception& error) {
  // A message may hold a file name, which need not be UTF-8.
  py::set_error(py::module_::import("zdd._basics.errors").attr(name),
                owned(PyUnicode_DecodeFSDefault(error.what())));
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const MemoryLimitError& error) {
    raise("MemoryLimitError", error);
  } catch (const TimeLimitError& error) {
    raise("TimeLimitError", error);
  } catch (const Error& error) {
    raise("ZddError", error);
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  } catch (const std::bad_alloc&) {
    raise("MemoryLimitError", Error("the system is out of memory"));
  }
}

/// Polls for Ctrl-C, and reports to `progress` unless it is None.
Limits make_limits(std::optional<double> timeout, std::optional<std::size_t> max_memory,
                   unsigned threads, py::object progress, const Limits* whole) {
  // The engine copies and drops its Limits without the GIL.
  std::shared_ptr<py::object> report;
  if (!progress.is_none())
    report.reset(new py::object(std::move(progress)), [](py::object* held) {
      const py::gil_scoped_acquire gil;
      delete held;
    });
  return {timeout,
          max_memory,
          threads,
          [report](double share) {
            if (!Py_IsInitialized()) return;
            const py::gil_scoped_acquire gil;
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            if (report) call_python(*report, share);
          },
          std::nullopt,
          whole ? whole->whole : nullptr};
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  py::class_<Limits>(module, "Limits")
      .def(py::init(&make_limits))
      .def("threads", &thread_budget)
      .def("opened", &one_budget)
      .def("memory_budget", &memory_budget)
      .def("check", [](const Limits& limits, std::size_t bytes, std::optional<double> share) {
        Watch watch(limits);
        if (share) watch.report_progress(*share);
        watch.check(bytes);
      });
  module.def("simd_level", &simd_level);
  bind_dataset(module);
  bind_family(module);
  bind_patterns(module);
  bind_contrasts(module);
  bind_add(module);
  bind_columns(module);
  bind_cursor(module);
  bind_pieces(module);
  bind_rules(module);
  bind_saved(module);
  bind_discretize(module);
}

}  // namespace zdd::bindings
