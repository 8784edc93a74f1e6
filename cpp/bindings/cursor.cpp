// Batches of sets as Python objects.
#include "bindings.hpp"

namespace zdd::bindings {
namespace {

/// Makes containers of labels. Where no label can be part of a reference cycle, the containers are
/// hidden from the garbage collector, which would otherwise spend most of a long listing on them.
class Labeller {
 public:
  explicit Labeller(py::tuple labels) : labels_(std::move(labels)) {
    for (const py::handle label : labels_) acyclic_ &= !PyObject_GC_IsTracked(label.ptr());
  }

  py::object tuple_of(std::span<const Item> items) const {
    py::object tuple = owned(PyTuple_New(std::ssize(items)));
    for (std::size_t i = 0; i < items.size(); ++i)
      PyTuple_SET_ITEM(tuple.ptr(), i, Py_NewRef(label(items[i])));
    return finished(std::move(tuple));
  }

  py::object frozenset_of(std::span<const Item> items) const {
    py::object set = owned(PyFrozenSet_New(nullptr));
    for (const Item item : items)
      if (PySet_Add(set.ptr(), label(item)) != 0) throw py::error_already_set();
    return finished(std::move(set));
  }

  /// An instance of `type`, which is `tuple` or a named tuple.
  template <class... Fields>
  py::object record(PyTypeObject* type, Fields... fields) const {
    py::object tuple = owned(type == &PyTuple_Type ? PyTuple_New(sizeof...(fields))
                                                   : type->tp_alloc(type, sizeof...(fields)));
    py::ssize_t at = 0;
    (PyTuple_SET_ITEM(tuple.ptr(), at++, fields.release().ptr()), ...);
    return finished(std::move(tuple));
  }

 private:
  PyObject* label(Item item) const {
    if (item >= static_cast<std::size_t>(PyTuple_GET_SIZE(labels_.ptr())))
      throw py::index_error("an item has no label");
    return PyTuple_GET_ITEM(labels_.ptr(), item);
  }

  py::object finished(py::object container) const {
    if (acyclic_) PyObject_GC_UnTrack(container.ptr());
    return container;
  }

  py::tuple labels_;
  bool acyclic_ = true;
};

template <class Make>
py::list list_of(const Batch& batch, Make make) {
  py::list list(batch.counts.size());
  for (std::size_t i = 0; i < batch.counts.size(); ++i)
    PyList_SET_ITEM(list.ptr(), i, make(batch.sets[i], batch.counts[i]).release().ptr());
  return list;
}

template <class Sets>
Cursor open_cursor(const Sets& sets, const Limits& limits) {
  const py::gil_scoped_release released;
  return Cursor(sets, limits);
}

}  // namespace

void bind_cursor(py::module_& module) {
  using Items = std::span<const Item>;
  py::class_<Labeller>(module, "Labeller").def(py::init<py::tuple>());

  py::class_<Batch>(module, "Batch")
      .def("__len__", [](const Batch& batch) { return batch.counts.size(); })
      .def("counts", [](const Batch& batch) { return to_array(batch.counts); })
      .def("frozensets",
           [](const Batch& batch, const Labeller& labeller) {
             return list_of(batch,
                            [&](Items items, Count) { return labeller.frozenset_of(items); });
           })
      .def("tuples",
           [](const Batch& batch, const Labeller& labeller) {
             return list_of(batch, [&](Items items, Count count) {
               return labeller.record(&PyTuple_Type, labeller.tuple_of(items), py::int_(count));
             });
           })
      .def("patterns",
           [](const Batch& batch, const Labeller& labeller, const py::type& type, Count total) {
             auto* const record_type = reinterpret_cast<PyTypeObject*>(type.ptr());
             if (!PyType_IsSubtype(record_type, &PyTuple_Type))
               throw py::type_error("not a tuple type");
             return list_of(batch, [&](Items items, Count count) {
               return labeller.record(record_type, labeller.frozenset_of(items), py::int_(count),
                                      py::float_(quotient(count, total)));
             });
           });

  py::class_<Cursor>(module, "Cursor")
      .def(py::init(&open_cursor<Family>))
      .def(py::init(&open_cursor<Patterns>))
      .def("next_batch", &Cursor::next_batch, WithoutGil());
}

}  // namespace zdd::bindings
