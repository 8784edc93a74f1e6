#include "runtime/budget.hpp"

#include <sstream>
#include <utility>

#include "zdd/errors.hpp"

namespace zdd {

using namespace detail;

namespace {

constexpr std::chrono::milliseconds kPollInterval(50);
// Asking the system what is free costs more than a small run, so small runs never ask.
constexpr std::size_t kAlwaysAllowed = std::size_t{32} << 20;

thread_local std::uint64_t checks = 0;

}  // namespace

Limits one_budget(const Limits& limits) {
  return {.threads = limits.threads, .whole = std::make_shared<Budget>(limits)};
}

std::size_t memory_budget(const Limits& limits) { return Budget(limits).allowance(); }

unsigned thread_budget(const Limits& limits) {
  return limits.threads ? limits.threads : usable_cores();
}

Watch::Watch(const Limits& limits) : budget_(std::make_unique<Budget>(limits)) {}

Watch::~Watch() = default;

void Watch::check(std::size_t bytes_in_use) {
  budget_->check();
  if (bytes_in_use > 0) budget_->require_room(bytes_in_use);
}

void Watch::report_progress(double share) { budget_->report_progress(share); }

void detail::fill_in_parts(std::size_t size, Budget& budget,
                           const std::function<void(std::size_t, std::size_t)>& fill) {
  Ticker(budget).in_parts(size, fill);
}

struct Budget::Memory {
  std::size_t allowance(std::size_t wanted) {
    if (limit) return *limit;
    if (wanted <= kAlwaysAllowed) return kAlwaysAllowed;
    if (by_default == 0) by_default = std::max(kAlwaysAllowed, free_memory() / 5 * 4);
    return by_default;
  }

  std::optional<std::size_t> limit;
  std::atomic<std::size_t> used = 0, by_default = 0;
};

Budget::Budget(Limits limits) : limits_(std::move(limits)) {
  if (limits_.timeout && !(*limits_.timeout > 0))
    throw std::invalid_argument("timeout must be a positive number of seconds");
  memory_ = limits_.whole && !limits_.max_memory ? limits_.whole->memory_
                                                 : std::make_shared<Memory>(limits_.max_memory);
  const auto started = limits_.started;
  restart();
  if (started) limits_.started = started;
}

Budget::~Budget() {
  // After a success, what the allocator keeps saves the next call its page faults.
  if (std::uncaught_exceptions() > 0 && peak_bytes() > kAlwaysAllowed) release_freed_memory();
}

std::shared_ptr<Budget> Budget::apart() const {
  const auto other = std::make_shared<Budget>(Limits{});
  other->memory_ = memory_;
  return other;
}

void Budget::restart() {
  limits_.started = start_ = Clock::now();
  caller_ = std::this_thread::get_id();
  next_poll_ = start_ + kPollInterval;
  has_failed_ = false;
}

void Budget::check() {
  ++checks;
  const Clock::time_point now = Clock::now();
  for (Budget* step = this; step; step = step->limits_.whole.get()) {
    const Limits& limits = step->limits_;
    step->rethrow_failure();
    if (limits.timeout && now - *limits.started > std::chrono::duration<double>(*limits.timeout)) {
      std::ostringstream message;
      message << "not finished within the timeout of " << *limits.timeout << " s";
      throw TimeLimitError(message.str());
    }
    if (limits.poll && std::this_thread::get_id() == step->caller_ && now >= step->next_poll_) {
      step->next_poll_ = now + kPollInterval;
      limits.poll(step->progress_.load(std::memory_order_relaxed));
    }
  }
}

std::uint64_t Budget::checks_here() { return checks; }

void Budget::fail(std::exception_ptr failure) {
  const std::lock_guard lock(failing_);
  if (has_failed_) return;
  failure_ = std::move(failure);
  has_failed_ = true;
}

void Budget::report_progress(double share) {
  for (Budget* step = this; step; step = step->limits_.whole.get())
    step->progress_.store(share, std::memory_order_relaxed);
}

void Budget::charge(std::size_t bytes) {
  const std::size_t wanted = memory_->used += bytes, own = used_ += bytes;
  if (const std::size_t allowed = memory_->allowance(wanted); wanted > allowed) {
    refund(bytes);
    throw MemoryLimitError("more memory is needed than the budget of " +
                           (allowed < 1'000'000 ? std::to_string(allowed) + " bytes"
                                                : std::to_string(allowed / 1'000'000) + " MB") +
                           " (max_memory)");
  }
  std::size_t peak = peak_.load(std::memory_order_relaxed);
  while (own > peak && !peak_.compare_exchange_weak(peak, own)) {
  }
}

void Budget::refund(std::size_t bytes) {
  memory_->used -= bytes;
  used_ -= bytes;
}

Holding Budget::hold(std::size_t bytes) {
  charge(bytes);
  used_ -= bytes;
  return {nullptr, [memory = memory_, bytes](const void*) { memory->used -= bytes; }};
}

bool Budget::can_spare(std::size_t bytes) {
  const std::size_t wanted = 2 * (memory_->used + bytes);
  return wanted <= memory_->allowance(wanted);
}

std::size_t Budget::allowance() { return memory_->allowance(SIZE_MAX); }

unsigned Budget::threads() const { return thread_budget(limits_); }

double Budget::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

}  // namespace zdd
