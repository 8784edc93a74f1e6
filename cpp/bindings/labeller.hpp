#pragma once

#include "bindings.hpp"

namespace zdd::bindings {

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

  /// An object array of frozensets. Sets of one item, which repeat a lot among rules, are shared.
  py::array frozensets_of(const SetList& sets) const {
    py::array array(py::dtype("O"), std::vector<std::size_t>{sets.size()});
    std::vector<py::object> singles(sets.size() > labels_.size() / 8 ? labels_.size() : 0);
    auto** const cells = static_cast<PyObject**>(array.mutable_data());
    for (std::size_t i = 0; i < sets.size(); ++i) {
      py::object unshared, &set = sets[i].size() == 1 && sets[i][0] < singles.size()
                                      ? singles[sets[i][0]]
                                      : unshared;
      if (!set) set = frozenset_of(sets[i]);
      Py_XSETREF(cells[i], set.inc_ref().ptr());
    }
    return array;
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

}  // namespace zdd::bindings
