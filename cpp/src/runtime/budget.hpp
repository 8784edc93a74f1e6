// The running account of one call against its Limits.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>

#include "runtime/machine.hpp"
#include "zdd/limits.hpp"

namespace zdd::detail {

/// Keeps memory charged to the call that allocated it, for as long as its owner lives.
using Holding = std::shared_ptr<const void>;

/// Shared by all threads of a call. A step of a longer call draws on that call's memory, and ends
/// when that must.
class Budget {
 public:
  explicit Budget(Limits limits);
  ~Budget();

  /// For a step of this call.
  Limits limits() { return {.threads = limits_.threads, .whole = {Holding(), this}}; }
  /// One with the same memory and no other tie, for a thread that may outlive the call.
  std::shared_ptr<Budget> apart() const;

  /// Starts the clock again, for work that a caller resumes.
  void restart();
  /// Throws if the call must end. On the calling thread it also runs `Limits::poll` when due.
  void check();
  /// How often this thread has checked any budget: a clock that costs nothing to read.
  static std::uint64_t checks_here();
  /// Ends the call: `check` then throws the first such `failure`, on every thread. A thread thus
  /// has no other reason to unwind with, and it does not matter whose exception reaches the caller.
  void fail(std::exception_ptr failure);
  void rethrow_failure() const {
    if (has_failed_.load(std::memory_order_acquire)) std::rethrow_exception(failure_);
  }
  void report_progress(double share);

  /// Throws MemoryLimitError, and charges nothing, if `bytes` more do not fit.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes);
  /// The same for memory that outlives this step.
  Holding hold(std::size_t bytes);
  /// Throws as `charge` does, and keeps nothing.
  void require_room(std::size_t bytes) { charge(bytes), refund(bytes); }
  /// Whether `bytes` more would leave half of the budget free: the test for optional memory.
  bool can_spare(std::size_t bytes);
  /// All that the call may allocate. The default is fixed when it is first needed.
  std::size_t allowance();

  unsigned threads() const;
  /// These two are of this step alone.
  double seconds() const;
  std::size_t peak_bytes() const { return peak_.load(std::memory_order_relaxed); }

 private:
  struct Memory;
  using Clock = std::chrono::steady_clock;

  Limits limits_;
  std::shared_ptr<Memory> memory_;
  Clock::time_point start_, next_poll_;
  std::thread::id caller_;
  std::mutex failing_;
  std::exception_ptr failure_;  // constant while `has_failed_`
  std::atomic<bool> has_failed_ = false;
  std::atomic<double> progress_ = 0;
  std::atomic<std::size_t> used_ = 0, peak_ = 0;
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
    budget_->check();
    return true;
  }

  /// Calls `visit(first, last)` on the parts of `size` steps, for a loop too tight to tick in.
  template <class Visit>
  void in_parts(std::size_t size, Visit visit) {
    for (std::size_t first = 0; first < size; first += kPart) {
      const std::size_t last = std::min(size, first + kPart);
      visit(first, last);
      tick(last - first);
    }
  }

 private:
  static constexpr std::int64_t kInterval = 1 << 16;
  static constexpr std::size_t kPart = kStress ? 64 : kInterval;
  Budget* budget_;
  std::int64_t left_ = kInterval;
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
