#pragma once

#include <algorithm>
#include <bit>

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

  /// An object array of frozensets.
  py::array frozensets_of(const SetList& sets) const {
    return object_array(sets.size(),
                        [&](std::size_t i, PyObject**) { return frozenset_of(sets[i]); });
  }

  /// The same for sets that repeat, as the sides of rules do. Most repeats share one object.
  py::array shared_frozensets_of(const SetList& sets, const Limits& limits) const {
    Watch watch(limits);
    std::vector<std::uint32_t> earlier(
        std::bit_ceil(std::min<std::size_t>(4 * sets.size(), 1 << 18)));
    return object_array(sets.size(), [&](std::size_t i, PyObject** made) {
      if (i % 1024 == 0) watch.check();
      std::uint64_t hash = 0;
      for (const Item item : sets[i]) hash = (hash + item + 1) * 0x9e3779b97f4a7c15u;
      std::uint32_t& twin = earlier[hash >> 40 & (earlier.size() - 1)];
      if (twin < i && std::ranges::equal(sets[twin], sets[i]))
        return py::reinterpret_borrow<py::object>(made[twin]);
      twin = static_cast<std::uint32_t>(i);
      return frozenset_of(sets[i]);
    });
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
  /// Cell `i` is `make(i, cells)`.
  template <class Make>
  static py::array object_array(std::size_t size, Make make) {
    py::array array(py::dtype("O"), std::vector<std::size_t>{size});
    auto** const cells = static_cast<PyObject**>(array.mutable_data());
    for (std::size_t i = 0; i < size; ++i) Py_XSETREF(cells[i], make(i, cells).release().ptr());
    return array;
  }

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
