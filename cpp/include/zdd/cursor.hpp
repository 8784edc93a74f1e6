#pragma once

#include <iterator>
#include <memory>
#include <optional>
#include <span>

#include "zdd/patterns.hpp"

namespace zdd {

struct Pattern {
  std::span<const Item> items;  ///< ascending; valid until the cursor moves
  Count count = 0;              ///< 0 for the sets of a Family
};

/// Lists sets one at a time, and keeps alive what it lists. Use each from one thread at a time.
class Cursor {
 public:
  explicit Cursor(const Family& family, const Limits& limits = {});
  explicit Cursor(const Patterns& patterns, const Limits& limits = {});
  Cursor(Cursor&&) noexcept;
  Cursor& operator=(Cursor&&) noexcept;
  ~Cursor();

  /// Nothing after the last set.
  std::optional<Pattern> next();
  /// Up to `max_sets` more sets; fewer once they have `max_items` items; none after the last. Each
  /// batch has the whole timeout, and after an exception the next call goes on with no set lost.
  Batch next_batch(std::size_t max_sets, std::size_t max_items = SIZE_MAX);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Lets a range-for loop run over a Family or Patterns.
class PatternIterator {
 public:
  using value_type = Pattern;
  using difference_type = std::ptrdiff_t;

  explicit PatternIterator(Cursor cursor) : cursor_(std::move(cursor)), current_(cursor_.next()) {}
  Pattern operator*() const { return *current_; }
  PatternIterator& operator++() { return current_ = cursor_.next(), *this; }
  void operator++(int) { ++*this; }
  bool operator==(std::default_sentinel_t) const { return !current_; }

 private:
  Cursor cursor_;
  std::optional<Pattern> current_;
};

inline PatternIterator begin(const Family& family) { return PatternIterator(Cursor(family)); }
inline PatternIterator begin(const Patterns& patterns) { return PatternIterator(Cursor(patterns)); }
inline std::default_sentinel_t end(const Family&) { return {}; }
inline std::default_sentinel_t end(const Patterns&) { return {}; }

}  // namespace zdd
