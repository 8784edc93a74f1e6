#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace zdd {

namespace detail {
class Budget;
}

/// Bounds on one call. A call that passes one throws, and leaves its arguments as they were.
struct Limits {
  /// Wall-clock seconds.
  std::optional<double> timeout = {};
  /// Bytes that the call may allocate. The default is most of what is free.
  std::optional<std::size_t> max_memory = {};
  /// 0 means the cores that this process may use.
  unsigned threads = 0;
  /// Runs on the calling thread about 20 times a second with a rough share of the work done.
  /// Throw from it to cancel: the exception comes out of the call.
  std::function<void(double)> poll = {};
  /// When the timeout starts, so that several calls can share one. By default, when the call does.
  /// Cursors and managers ignore it.
  std::optional<std::chrono::steady_clock::time_point> started = {};
  /// Set by `one_budget`: the call is a step of that longer one, and ends when that must. It
  /// draws on that one's memory, unless it has a `max_memory` of its own.
  std::shared_ptr<detail::Budget> whole = {};
};

/// Opens one budget for several calls, which are each given the limits that this returns. They
/// share the timeout and the memory, in which the datasets and diagrams that they make count until
/// dropped.
Limits one_budget(const Limits& limits);

namespace detail {

/// Asks for huge pages under a large block, which saves most of its page faults.
void prefer_huge_pages(void* block, std::size_t bytes);
/// Calls `fill(first, last)` on the parts of `size` values, and checks the budget between them.
void fill_in_parts(std::size_t size, Budget& budget,
                   const std::function<void(std::size_t, std::size_t)>& fill);

template <class T>
[[gnu::noinline]] void grow(std::vector<T>& values, std::size_t more, Budget& budget) {
  std::vector<T> larger;
  larger.reserve(values.size() + std::max(values.size(), more));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
  fill_in_parts(values.size(), budget, [&](std::size_t first, std::size_t last) {
    larger.insert(larger.end(), values.data() + first, values.data() + last);
  });
  values.swap(larger);
}

template <class T>
void make_room(std::vector<T>& values, std::size_t more, Budget& budget) {
  if (values.capacity() - values.size() < more) [[unlikely]]
    grow(values, more, budget);
}

template <class T>
void pad_with_zeros(std::vector<T>& values, std::size_t size, Budget& budget) {
  make_room(values, size - values.size(), budget);
  const std::size_t before = values.size();
  fill_in_parts(size - before, budget,
                [&](std::size_t, std::size_t last) { values.resize(before + last); });
}

}  // namespace detail

/// Holds a loop of your own to `limits`, as the engine's loops are held.
class Watch {
 public:
  explicit Watch(const Limits& limits);
  ~Watch();

  /// Throws if the time is up, if `poll` does, or if `bytes_in_use` are more than the budget.
  void check(std::size_t bytes_in_use = 0);
  /// Gives `poll` the share of the work that is done.
  void report_progress(double share);
  /// Counts one step of a few nanoseconds, and says when it is time to check.
  bool is_due() { return ++steps_ % (1 << 16) == 0; }
  void tick() {
    if (is_due()) check();
  }
  /// Calls `visit(first, last)` on the parts of `size` steps, for a loop too tight to tick in.
  void in_parts(std::size_t size, const std::function<void(std::size_t, std::size_t)>& visit) {
    detail::fill_in_parts(size, *budget_, visit);
  }
  /// Lets `values` take `more`. A vector that grows by itself copies a gigabyte without a check.
  template <class T>
  void make_room(std::vector<T>& values, std::size_t more) {
    detail::make_room(values, more, *budget_);
  }
  template <class T>
  void pad_with_zeros(std::vector<T>& values, std::size_t size) {
    detail::pad_with_zeros(values, size, *budget_);
  }

 private:
  std::unique_ptr<detail::Budget> budget_;
  std::size_t steps_ = 0;
};

/// The bytes that a call under `limits` may allocate.
std::size_t memory_budget(const Limits& limits = {});
/// The threads that it may run.
unsigned thread_budget(const Limits& limits = {});

/// The kernels in use: "baseline", "avx2" or "avx512". The environment's `ZDD_SIMD` forces one.
std::string_view simd_level();

}  // namespace zdd
