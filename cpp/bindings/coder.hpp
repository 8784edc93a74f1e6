#pragma once

#include <bit>
#include <string_view>

#include "bindings.hpp"

namespace zdd::bindings {

inline constexpr Item kMissing = UINT32_MAX;

/// Numbers Python labels in order of first sight. A dict decides which labels are equal. Two caches
/// stand before it for the commonest labels: small whole numbers, and strings.
class Coder {
 public:
  /// `sets` are those read so far.
  Item code(PyObject* label, const SetList& sets) {
    if (is_plain_text(label)) return code_of_text(label, sets);
    int overflow = 0;
    const auto number = static_cast<std::size_t>(
        PyLong_CheckExact(label) ? PyLong_AsLongAndOverflow(label, &overflow) : -1);
    if (number >= by_number_.size()) {
      if (number >= 1024 + sets.items.size()) return look_up(label, sets);
      by_number_.resize(2 * number + 1, kMissing);
    }
    if (by_number_[number] == kMissing) by_number_[number] = look_up(label, sets);
    return by_number_[number];
  }

  py::list labels() const { return py::cast(labels_); }
  std::size_t bytes() const { return labels_.size() * kBytesPerLabel; }

 private:
  static constexpr std::size_t kBytesPerLabel = 200, kSlotsPerLabel = 16, kMostSlots = 1 << 18;

  static bool is_plain_text(PyObject* label) {
    return PyUnicode_CheckExact(label) && PyUnicode_IS_COMPACT(label);
  }

  static std::string_view bytes_of(PyObject* text) {
    return {static_cast<const char*>(PyUnicode_DATA(text)),
            static_cast<std::size_t>(PyUnicode_GET_LENGTH(text)) * PyUnicode_KIND(text)};
  }

  /// Of the length and of the first and last eight bytes. Python's own hash takes longer than all
  /// the rest, for a string that a parser has just made.
  static std::uint64_t sketch(std::string_view bytes) {
    // A compact string follows its header, so a short one can be read with the header's end.
    const std::size_t lacking = 8 - std::min<std::size_t>(bytes.size(), 8);
    std::uint64_t first = 0, last = 0;
    std::memcpy(&first, bytes.data() - lacking, 8);
    std::memcpy(&last, bytes.data() + bytes.size() - 8, 8);
    const std::size_t shift = 8 * lacking % 64;
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15u;
    const std::uint64_t mixed =
        std::rotl((first >> shift) * kOdd + bytes.size(), 32) ^ last >> shift;
    return (mixed ^ mixed >> 32) * kOdd;
  }

  Item code_of_text(PyObject* text, const SetList& sets) {
    if (by_text_.size() < std::min(kSlotsPerLabel * (labels_.size() + 1), kMostSlots))
      by_text_.assign(std::max(4 * by_text_.size(), std::size_t{256}), kMissing);
    const std::string_view bytes = bytes_of(text);
    Item& cached = by_text_[sketch(bytes) >> 40 & (by_text_.size() - 1)];
    if (cached != kMissing) {
      PyObject* const known = labels_[cached].ptr();
      if (known == text ||
          (PyUnicode_KIND(known) == PyUnicode_KIND(text) && bytes_of(known) == bytes))
        return cached;
    }
    const Item code = look_up(text, sets);
    if (is_plain_text(labels_[code].ptr())) cached = code;
    return code;
  }

  Item look_up(PyObject* label, const SetList& sets) {
    const auto held = py::reinterpret_borrow<py::object>(label);  // hashing can run any code
    if (PyObject* const known = PyDict_GetItemWithError(codes_.ptr(), label))
      return static_cast<Item>(PyLong_AsSize_t(known));
    if (PyErr_Occurred()) {
      if (PyErr_ExceptionMatches(PyExc_TypeError))
        py::raise_from(PyExc_TypeError, ("basket " + std::to_string(sets.size()) +
                                         " has an item that is not hashable")
                                            .c_str());
      throw py::error_already_set();
    }
    const auto code = static_cast<Item>(labels_.size());
    codes_[held] = code;
    labels_.push_back(held);
    return code;
  }

  py::dict codes_;
  std::vector<py::object> labels_;  // by code
  std::vector<Item> by_number_, by_text_;
};

}  // namespace zdd::bindings
