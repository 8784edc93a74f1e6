// The private module zdd._core: the public C++ interface over item codes. Labels, argument checks
// and messages belong to the Python package.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <cstring>
#include <zdd/zdd.hpp>

namespace py = pybind11;

/// A Natural is a Python int.
template <>
struct pybind11::detail::type_caster<zdd::Natural> {
  PYBIND11_TYPE_CASTER(zdd::Natural, const_name("int"));

  bool load(handle source, bool) {
    if (!PyLong_Check(source.ptr())) return false;
    int overflow = 0;
    if (const long long small = PyLong_AsLongLongAndOverflow(source.ptr(), &overflow); small >= 0)
      return value = static_cast<std::uint64_t>(small), true;
    std::vector<std::uint64_t> limbs(source.attr("bit_length")().cast<std::size_t>() / 64 + 1);
    const auto digits = source.attr("to_bytes")(8 * limbs.size(), "little").cast<std::string>();
    std::memcpy(limbs.data(), digits.data(), digits.size());
    value = zdd::Natural::from_limbs(std::move(limbs));
    return true;
  }

  static handle cast(const zdd::Natural& number, return_value_policy, handle) {
    if (const auto small = number.to_uint64()) return PyLong_FromUnsignedLongLong(*small);
    const bytes digits(reinterpret_cast<const char*>(number.limbs().data()),
                       number.limbs().size_bytes());
    return type::of(int_(0)).attr("from_bytes")(digits, "little").release();
  }
};

/// A span of items is a list, either way.
template <>
struct pybind11::detail::type_caster<std::span<const zdd::Item>> {
  PYBIND11_TYPE_CASTER(std::span<const zdd::Item>, const_name("list[int]"));

  bool load(handle source, bool convert) {
    return list.load(source, convert) && (value = static_cast<List&>(list), true);
  }
  static handle cast(std::span<const zdd::Item> items, return_value_policy policy, handle parent) {
    return make_caster<List>::cast(List(items.begin(), items.end()), policy, parent);
  }

  using List = std::vector<zdd::Item>;
  make_caster<List> list;
};

/// Options are tuples of their fields, so that Python can send them to another process.
template <class Options, class... Fields>
struct FromTuple {
  PYBIND11_TYPE_CASTER(Options, py::detail::const_name("tuple"));

  bool load(py::handle source, bool convert) {
    py::detail::make_caster<std::tuple<Fields...>> fields;
    if (!fields.load(source, convert)) return false;
    value = std::make_from_tuple<Options>(static_cast<std::tuple<Fields...>>(std::move(fields)));
    return true;
  }
};

namespace pybind11::detail {
using namespace zdd;
using Items = std::vector<Item>;
using Text = std::string;
#define ZDD_FROM_TUPLE(Options, ...) \
  template <>                        \
  struct type_caster<Options> : FromTuple<Options, __VA_ARGS__> {}
ZDD_FROM_TUPLE(ItemOrder, ItemOrder::Rule, Items);
ZDD_FROM_TUPLE(Constraints, size_t, std::optional<size_t>, Items, Items, std::optional<Items>);
ZDD_FROM_TUPLE(MineOptions, Target, Count, Constraints, Method, ItemOrder, std::optional<Count>);
ZDD_FROM_TUPLE(ContrastOptions, Count, Count, bool, Constraints);
ZDD_FROM_TUPLE(ContrastTop, Count, ContrastMeasure, double);
ZDD_FROM_TUPLE(SubgroupOptions, ContrastTop, Count, std::optional<size_t>, Items, Items);
ZDD_FROM_TUPLE(SignificantOptions, double, Alternative, std::optional<Target>, Count,
               std::optional<size_t>, Items);
ZDD_FROM_TUPLE(RuleOptions, double, double, std::optional<Items>, std::optional<Items>, size_t);
ZDD_FROM_TUPLE(TopOptions, Count, Measure, std::optional<Side>, double);
ZDD_FROM_TUPLE(BestRuleOptions, TopOptions, RuleOptions, Count, std::optional<size_t>, Items);
ZDD_FROM_TUPLE(LineFormat, std::vector<Text>, Text, Text, Text, std::optional<Text>, Text);
ZDD_FROM_TUPLE(GenerateOptions, Count, Count, double, double, Count, Count);
ZDD_FROM_TUPLE(CellOptions, Text, Text, std::vector<int>, bool, size_t);
ZDD_FROM_TUPLE(AddOptions, ItemOrder, bool, Text);
}  // namespace pybind11::detail

namespace zdd::bindings {

void bind_dataset(py::module_& module);
void bind_family(py::module_& module);
void bind_patterns(py::module_& module);
void bind_contrasts(py::module_& module);
void bind_add(py::module_& module);
void bind_columns(py::module_& module);
void bind_pieces(py::module_& module);
void bind_rules(py::module_& module);
void bind_saved(py::module_& module);
void bind_cursor(py::module_& module);
void bind_discretize(py::module_& module);

/// Returns `call()`, a call of the C API that may wait for the GIL. If the interpreter exits
/// meanwhile, it ends a daemon thread by unwinding it, and our destructors would crash. Such a
/// thread sleeps.
template <class Call>
auto unless_exiting(Call call) {
  try {
    return call();
  } catch (...) {
    for (;;) pause();
  }
}

/// Lets other Python threads run.
class Released {
 public:
  Released() : state_(PyEval_SaveThread()) {}
  Released(const Released&) = delete;
  ~Released() {
    unless_exiting([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_;
};

using WithoutGil = py::call_guard<Released>;

template <class Work>
auto without_gil(Work work) {
  const Released released;
  return work();
}

/// Takes over a new reference from the C API, or raises its error.
inline py::object owned(PyObject* object) {
  if (!object) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

template <class... Arguments>
void call_python(py::handle function, Arguments&&... arguments) {
  const py::tuple packed = py::make_tuple(std::forward<Arguments>(arguments)...);
  owned(unless_exiting([&] { return PyObject_CallObject(function.ptr(), packed.ptr()); }));
}

template <class Visit>
void for_each_in(py::handle iterable, Visit visit) {
  const py::object iterator =
      owned(unless_exiting([&] { return PyObject_GetIter(iterable.ptr()); }));
  while (PyObject* const next = unless_exiting([&] { return PyIter_Next(iterator.ptr()); }))
    visit(py::reinterpret_steal<py::object>(next));
  if (PyErr_Occurred()) throw py::error_already_set();
}

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> to_span(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::vector<T> to_vector(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class T>
std::vector<T> to_vector(std::span<const T> values) {
  return {values.begin(), values.end()};
}

/// A NumPy array that takes over the vector's memory.
template <class T>
py::array_t<T> to_array(std::vector<T> values) {
  auto* const kept = new std::vector<T>(std::move(values));
  const py::capsule owner(kept, [](void* vector) { delete static_cast<std::vector<T>*>(vector); });
  return py::array_t<T>(static_cast<py::ssize_t>(kept->size()), kept->data(), owner);
}

/// The method `at` of a Family or of Patterns, for a range of positions.
template <class Sets>
Sets sets_at(const Sets& sets, const py::sequence& range, const Limits& limits) {
  Watch watch(limits);
  std::vector<Natural> positions;
  watch.make_room(positions, range.size());
  for_each_in(range, [&](py::handle position) {
    positions.push_back(position.cast<Natural>());
    watch.tick();
  });
  const Released released;
  return sets.at(positions, limits);
}

inline py::list to_tuples(const std::vector<NodeView>& nodes) {
  py::list tuples;
  for (const NodeView& node : nodes)
    tuples.append(py::make_tuple(node.item, node.hi, node.lo, node.weight));
  return tuples;
}

}  // namespace zdd::bindings
