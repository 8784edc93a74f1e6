#pragma once

#include <concepts>
#include <iterator>
#include <memory>
#include <optional>
#include <span>

#include "zdd/patterns.hpp"

namespace zdd {

struct Pattern {
  std::span<const Item> items;  ///< ascending; valid until the cursor moves
  Count count = 0;              ///< 1 for a Family's sets; the weight for a WeightedFamily's
};

/// Lists sets one at a time, and keeps alive what it lists. Use each from one thread at a time.
class Cursor {
 public:
  explicit Cursor(const Family& family, const Limits& limits = {});
  explicit Cursor(const WeightedFamily& family, const Limits& limits = {});
  explicit Cursor(const Patterns& patterns, const Limits& limits = {});
  Cursor(Cursor&&) noexcept;
  Cursor& operator=(Cursor&&) noexcept;
  ~Cursor();

  /// Nothing after the last set. The timeout bounds the whole loop, from the cursor's making.
  std::optional<Pattern> next();
  /// Up to `max_sets` more sets; fewer once they have `max_items` items; none after the last. Each
  /// batch has the whole timeout, and after an exception the next call goes on with no set lost.
  /// That call must be to this method too.
  Batch next_batch(std::size_t max_sets, std::size_t max_items = SIZE_MAX);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Lets a range-for loop run over a Family, a WeightedFamily or Patterns.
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

template <class Sets>
concept Listable = std::constructible_from<Cursor, const Sets&>;

PatternIterator begin(const Listable auto& sets) { return PatternIterator(Cursor(sets)); }
std::default_sentinel_t end(const Listable auto&) { return {}; }

}  // namespace zdd
