#include "runtime/budget.hpp"

#include <exception>
#include <limits>
#include <sstream>
#include <utility>

#include "runtime/machine.hpp"
#include "zdd/errors.hpp"

namespace zdd {

std::size_t memory_budget(const Limits& limits) {
  return limits.max_memory ? *limits.max_memory : detail::free_memory() / 5 * 4;
}

Watch::Watch(const Limits& limits) : budget_(std::make_unique<detail::Budget>(limits)) {}

Watch::~Watch() = default;

void Watch::check(std::size_t bytes_in_use) {
  budget_->check();
  if (bytes_in_use > 0) budget_->require_room(bytes_in_use);
}

namespace detail {
namespace {

constexpr double kPollSeconds = 0.05;
// Asking the system what is free costs more than a small run, so small runs never ask.
constexpr std::size_t kAlwaysAllowed = std::size_t{32} << 20;

}  // namespace

void fill_in_parts(std::size_t size, Budget& budget,
                   const std::function<void(std::size_t, std::size_t)>& fill) {
  constexpr std::size_t kPart = kStress ? 64 : 1 << 19;
  for (std::size_t first = 0; first < size; first += kPart) {
    if (first > 0) budget.check();
    fill(first, std::min(size, first + kPart));
  }
}

Limits with_one_timeout(Limits limits) {
  if (!limits.started) limits.started = std::chrono::steady_clock::now();
  return limits;
}

Limits with_own_timeout(Limits limits) {
  limits.started.reset();
  return limits;
}

Budget::Budget(Limits limits) : limits_(std::move(limits)) {
  if (limits_.timeout && !(*limits_.timeout > 0))
    throw std::invalid_argument("timeout must be a positive number of seconds");
  const auto started = limits_.started;
  restart();
  if (started) limits_.started = started;
}

Budget::~Budget() {
  // After a success, what the allocator keeps saves the next call its page faults.
  if (std::uncaught_exceptions() > 0 && peak_bytes() > kAlwaysAllowed) release_freed_memory();
}

void Budget::restart() {
  limits_.started = start_ = std::chrono::steady_clock::now();
  caller_ = std::this_thread::get_id();
  next_poll_ = kPollSeconds;
  has_failed_ = false;
}

void Budget::fail(std::exception_ptr failure) {
  const std::lock_guard lock(failing_);
  if (has_failed_) return;
  failure_ = std::move(failure);
  has_failed_ = true;
}

double Budget::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

unsigned Budget::threads() const { return limits_.threads ? limits_.threads : usable_cores(); }

void Budget::check() {
  rethrow_failure();
  const double now = seconds();
  const std::chrono::duration<double> spent_before = start_ - *limits_.started;
  if (limits_.timeout && spent_before.count() + now > *limits_.timeout) {
    std::ostringstream message;
    message << "not finished within the timeout of " << *limits_.timeout << " s";
    throw TimeLimitError(message.str());
  }
  if (limits_.poll && std::this_thread::get_id() == caller_ && now >= next_poll_) {
    next_poll_ = now + kPollSeconds;
    limits_.poll(progress_.load(std::memory_order_relaxed));
  }
}

std::size_t Budget::allowance(std::size_t wanted) {
  if (limits_.max_memory) return *limits_.max_memory;
  if (wanted <= kAlwaysAllowed) return kAlwaysAllowed;
  if (default_allowance_ == 0) default_allowance_ = std::max(kAlwaysAllowed, memory_budget());
  return default_allowance_;
}

void Budget::charge(std::size_t bytes) {
  const std::size_t wanted = used_.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  if (const std::size_t allowed = allowance(wanted); wanted > allowed) {
    refund(bytes);
    std::ostringstream message;
    message << "more memory is needed than the budget of "
            << (allowed < 1'000'000 ? std::to_string(allowed) + " bytes"
                                    : std::to_string(allowed / 1'000'000) + " MB")
            << " (max_memory)";
    throw MemoryLimitError(message.str());
  }
  std::size_t peak = peak_.load(std::memory_order_relaxed);
  while (wanted > peak && !peak_.compare_exchange_weak(peak, wanted)) {
  }
}

bool Budget::can_spare(std::size_t bytes) {
  const std::size_t wanted = 2 * (used_.load(std::memory_order_relaxed) + bytes);
  return wanted <= allowance(wanted);
}

}  // namespace detail
}  // namespace zdd
