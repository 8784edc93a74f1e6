#pragma once

#include <bit>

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
    const std::size_t number = small_number(label);
    if (number >= by_number_.size()) {
      if (number >= 1024 + sets.items.size()) return look_up(label, sets);
      by_number_.resize(2 * number + 1, kMissing);
    }
    if (by_number_[number] == kMissing) by_number_[number] = look_up(label, sets);
    return by_number_[number];
  }

  /// Writes the codes of the first labels, for as long as they are numbers that it has met. No code
  /// of Python's runs meanwhile.
  std::size_t code_known_numbers(std::span<PyObject* const> labels, Item* codes) const {
    const std::span known = by_number_;
    std::size_t done = 0;
    for (; done < labels.size(); ++done)
      if (const std::size_t number = small_number(labels[done]);
          number >= known.size() || (codes[done] = known[number]) == kMissing)
        break;
    return done;
  }

  py::list labels() const { return py::cast(labels_); }
  std::size_t bytes() const { return labels_.size() * kBytesPerLabel; }

 private:
  static constexpr std::size_t kBytesPerLabel = 200, kSlotsPerText = 32, kMostTexts = 1 << 16,
                               kMostSlots = 1 << 17;

  /// The value of an int of one digit, and else more than any such.
  static std::size_t small_number(PyObject* label) {
    const auto* const number = reinterpret_cast<PyLongObject*>(label);
    return PyLong_CheckExact(label) && PyUnstable_Long_IsCompact(number)
               ? PyUnstable_Long_CompactValue(number)
               : SIZE_MAX;
  }

  static bool is_plain_text(PyObject* label) {
    return PyUnicode_CheckExact(label) && PyUnicode_IS_COMPACT(label);
  }

  /// A string's length and width, and the first, middle and last eight bytes. Python's own hash
  /// takes longer than all the rest, for a string that a parser has just made.
  struct Sketch {
    std::uint64_t shape = 0, first = 0, middle = 0, last = 0;  // the shape of no string is 0

    static Sketch of(PyObject* text) {
      const auto size = PyUnicode_GET_LENGTH(text) * static_cast<py::ssize_t>(PyUnicode_KIND(text));
      // A compact string follows its header, so a short one is read with the header's end.
      const py::ssize_t last = size - 8, lacking = std::max<py::ssize_t>(-last, 0);
      const auto word = [&](py::ssize_t at) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, static_cast<const char*>(PyUnicode_DATA(text)) + std::min(at, last), 8);
        return bytes >> 4 * lacking >> 4 * lacking;
      };
      return {static_cast<std::uint64_t>(size) << 3 | PyUnicode_KIND(text), word(0),
              word(std::max<py::ssize_t>(last / 2, 0)), word(last)};
    }

    bool has_all_bytes() const { return shape >> 3 <= 24; }
    bool matches(const Sketch& other) const {
      return ((shape ^ other.shape) | (first ^ other.first) | (middle ^ other.middle) |
              (last ^ other.last)) == 0;
    }
    std::uint64_t hash() const {
      constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15u;
      const std::uint64_t mixed =
          (first + shape) * kOdd + std::rotl(middle, 21) + std::rotl(last * kOdd, 32);
      return (mixed ^ mixed >> 32) * kOdd >> 40;
    }
  };

  Item code_of_text(PyObject* text, const SetList& sets) {
    const Sketch sketch = Sketch::of(text);
    if (!by_text_.empty())
      if (const Item code = by_text_[sketch.hash() & (by_text_.size() - 1)];
          code != kMissing && sketches_[code].matches(sketch) &&
          (sketch.has_all_bytes() || PyUnicode_Compare(labels_[code].ptr(), text) == 0))
        return code;
    const Item code = look_up(text, sets);
    if (code >= kMostTexts || !is_plain_text(labels_[code].ptr())) return code;
    if (code >= sketches_.size()) sketches_.resize(code + 1);
    if (by_text_.size() < std::min(kSlotsPerText * sketches_.size(), kMostSlots))
      by_text_.assign(std::max(4 * by_text_.size(), std::size_t{512}), kMissing);
    sketches_[code] = sketch;
    return by_text_[sketch.hash() & (by_text_.size() - 1)] = code;
  }

  Item look_up(PyObject* label, const SetList& sets) {
    const auto held = py::reinterpret_borrow<py::object>(label);  // hashing can run any code
    if (PyObject* const known =
            unless_exiting([&] { return PyDict_GetItemWithError(codes_.ptr(), label); }))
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
  std::vector<Sketch> sketches_;    // by code
  std::vector<Item> by_number_, by_text_;
};

}  // namespace zdd::bindings
