// The running account of one call against its Limits.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>

#include "zdd/limits.hpp"

namespace zdd::detail {

/// For a call that takes several steps, each under a Budget of its own.
Limits with_one_timeout(Limits limits);
/// For a cursor, which may be opened long after the call that asked for it.
Limits with_own_timeout(Limits limits);

/// Shared by all threads of a call.
class Budget {
 public:
  explicit Budget(Limits limits);
  ~Budget();

  /// Starts the clock again, for work that a caller resumes.
  void restart();
  /// Throws if the call must end. On the calling thread it also runs `Limits::poll` when due.
  void check();
  /// Ends the call: `check` then throws the first such `failure`, on every thread. A thread thus
  /// has no other reason to unwind with, and it does not matter whose exception reaches the caller.
  void fail(std::exception_ptr failure);
  void rethrow_failure() const {
    if (has_failed_.load(std::memory_order_acquire)) std::rethrow_exception(failure_);
  }
  void report_progress(double share) { progress_.store(share, std::memory_order_relaxed); }

  /// Throws MemoryLimitError, and charges nothing, if `bytes` more do not fit.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) { used_.fetch_sub(bytes, std::memory_order_relaxed); }
  /// Throws as `charge` does, and keeps nothing.
  void require_room(std::size_t bytes) {
    charge(bytes);
    refund(bytes);
  }
  /// Whether `bytes` more would leave half of the budget free: the test for optional memory.
  bool can_spare(std::size_t bytes);

  /// All that the call may allocate. The default is fixed when it is first needed.
  std::size_t allowance() { return allowance(SIZE_MAX); }

  /// Steps that run under these share this budget's timeout.
  const Limits& limits() const { return limits_; }
  unsigned threads() const;
  double seconds() const;
  std::size_t peak_bytes() const { return peak_.load(std::memory_order_relaxed); }

 private:
  std::size_t allowance(std::size_t wanted);

  Limits limits_;
  std::chrono::steady_clock::time_point start_;
  std::thread::id caller_;
  double next_poll_ = 0;
  std::mutex failing_;
  std::exception_ptr failure_;  // constant while `has_failed_`
  std::atomic<bool> has_failed_ = false;
  std::atomic<double> progress_ = 0;
  std::atomic<std::size_t> used_ = 0, peak_ = 0, default_allowance_ = 0;
};

/// Counts one thread's work, so that the clock is read only now and then.
class Ticker {
 public:
  explicit Ticker(Budget& budget) : budget_(&budget) {}

  /// A unit of `work` is a few nanoseconds. Returns whether the budget was checked.
  bool tick(std::size_t work = 1) {
    left_ -= static_cast<std::int64_t>(work);
    if (left_ > 0) [[likely]]
      return false;
    left_ = kInterval;
    ++checks_;
    budget_->check();
    return true;
  }

  /// Calls `visit(first, last)` on the parts of `size` steps, for a loop too tight to tick in.
  template <class Visit>
  void in_parts(std::size_t size, Visit visit) {
    for (std::size_t first = 0; first < size; first += kInterval) {
      const std::size_t last = std::min<std::size_t>(size, first + kInterval);
      visit(first, last);
      tick(last - first);
    }
  }

  std::uint64_t checks() const { return checks_; }

 private:
  static constexpr std::int64_t kInterval = 1 << 16;
  Budget* budget_;
  std::int64_t left_ = kInterval;
  std::uint64_t checks_ = 0;
};

/// Holds a part of the budget for memory that standard containers own.
class Charge {
 public:
  explicit Charge(Budget& budget, std::size_t bytes = 0) : budget_(budget) { set(bytes); }
  Charge(const Charge&) = delete;
  ~Charge() { budget_.refund(bytes_); }

  void set(std::size_t bytes) {
    bytes > bytes_ ? budget_.charge(bytes - bytes_) : budget_.refund(bytes_ - bytes);
    bytes_ = bytes;
  }

 private:
  Budget& budget_;
  std::size_t bytes_ = 0;
};

}  // namespace zdd::detail
