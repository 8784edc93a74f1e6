// Sets as Python objects.
#include "labeller.hpp"

namespace zdd::bindings {
namespace {

/// A Python iterator over a cursor. It is native so that it is quick, and so that an exception such
/// as Ctrl-C loses no set: the next call goes on where it was.
class Listing {
 public:
  using Make = std::function<py::object(const Labeller&, std::span<const Item>, Count)>;

  Listing(std::shared_ptr<Cursor> cursor, Labeller labeller, Make make)
      : cursor_(std::move(cursor)), labeller_(std::move(labeller)), make_(std::move(make)) {}

  /// Null after the last set.
  py::object next() {
    if (at_ == batch_.counts.size() && !refill()) return {};
    const std::size_t at = at_++;
    // Hashing a label can let another thread in, which must not replace the batch meanwhile.
    const Busy busy(in_use_);
    return make_(labeller_, batch_.sets[at], batch_.counts[at]);
  }

 private:
  struct Busy {
    explicit Busy(unsigned& users) : users(++users) {}
    ~Busy() { --users; }
    unsigned& users;
  };

  bool refill() {
    // Batches start small, so that the first set comes at once, and stay within the cache.
    constexpr std::size_t kLargest = 2048, kItems = 1 << 15;
    if (in_use_) throw py::value_error("the iterator is in use by another thread");
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    const Busy busy(in_use_);
    Batch batch;
    {
      const Released released;
      batch = cursor_->next_batch(std::clamp<std::size_t>(2 * at_, 64, kLargest), kItems);
    }
    batch_ = std::move(batch);
    at_ = 0;
    return !batch_.counts.empty();
  }

  std::shared_ptr<Cursor> cursor_;
  Labeller labeller_;
  Make make_;
  Batch batch_;
  std::size_t at_ = 0;
  unsigned in_use_ = 0;
};

void make_iterator_type(PyHeapTypeObject* type) {
  type->ht_type.tp_iter = PyObject_SelfIter;
  type->ht_type.tp_iternext = [](PyObject* self) -> PyObject* {
    try {
      return py::handle(self).cast<Listing&>().next().release().ptr();
    } catch (const std::exception&) {
      py::detail::try_translate_exceptions();
      return nullptr;
    }
  };
}

template <class Sets>
std::shared_ptr<Cursor> open_cursor(const Sets& sets, const Limits& limits) {
  const Released released;
  return std::make_shared<Cursor>(sets, limits);
}

}  // namespace

void bind_cursor(py::module_& module) {
  using Items = std::span<const Item>;
  using SharedCursor = std::shared_ptr<Cursor>;
  py::class_<Labeller>(module, "Labeller")
      .def(py::init<py::tuple>())
      .def("frozensets", &Labeller::frozensets_of)
      .def("shared_frozensets", &Labeller::shared_frozensets_of);
  py::class_<Listing>(module, "Listing", py::custom_type_setup(make_iterator_type));

  py::class_<Batch>(module, "Batch")
      .def("__len__", [](const Batch& batch) { return batch.counts.size(); })
      .def_readonly("sets", &Batch::sets)
      .def("take_counts", [](Batch& batch) { return to_array(std::exchange(batch.counts, {})); });

  py::class_<Cursor, SharedCursor>(module, "Cursor")
      .def(py::init(&open_cursor<Family>))
      .def(py::init(&open_cursor<WeightedFamily>))
      .def(py::init(&open_cursor<Patterns>))
      .def("next_batch", &Cursor::next_batch, WithoutGil())
      .def("frozensets",
           [](SharedCursor cursor, const Labeller& labeller) {
             return Listing(cursor, labeller, [](const Labeller& make, Items items, Count) {
               return make.frozenset_of(items);
             });
           })
      .def("tuples",
           [](SharedCursor cursor, const Labeller& labeller) {
             return Listing(cursor, labeller, [](const Labeller& make, Items items, Count count) {
               return make.record(&PyTuple_Type, make.tuple_of(items), py::int_(count));
             });
           })
      .def("patterns", [](SharedCursor cursor, const Labeller& labeller, const py::type& type,
                          Count total) {
        if (!PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(type.ptr()), &PyTuple_Type))
          throw py::type_error("not a tuple type");
        return Listing(cursor, labeller, [=](const Labeller& make, Items items, Count count) {
          return make.record(reinterpret_cast<PyTypeObject*>(type.ptr()), make.frozenset_of(items),
                             py::int_(count), py::float_(quotient(count, total)));
        });
      });
}

}  // namespace zdd::bindings
