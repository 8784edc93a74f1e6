// Threads that belong to one call. None outlives it, so a later fork() finds no pool to inherit.
#pragma once

#include <pthread.h>

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "runtime/budget.hpp"
#include "runtime/machine.hpp"

namespace zdd::detail {

class Team {
 public:
  /// Each thread gets `stack_bytes` of stack beyond what library calls need.
  Team(Budget& budget, std::size_t stack_bytes) : budget_(budget), stack_bytes_(stack_bytes) {}
  Team(const Team&) = delete;

  /// Runs `lead`, which may spawn helpers, and waits for them all. The first failure stops the
  /// others and is rethrown. `lead` runs on the calling thread if its stack is large enough.
  void run(const std::function<void()>& lead);
  /// Starts a thread. Returns false if the system has none to give.
  bool spawn(std::function<void()> work);

 private:
  struct Member {
    Team* team;
    std::function<void()> work;
    pthread_t thread = {};
  };
  void guard(const std::function<void()>& work) noexcept;

  Budget& budget_;
  std::size_t stack_bytes_;
  std::mutex mutex_;
  std::condition_variable all_done_;
  std::list<Member> members_;
  std::size_t running_ = 0;
};

/// How many threads are worth starting for so many steps of a few nanoseconds.
inline unsigned parts_for(std::size_t steps, const Budget& budget) {
  constexpr std::size_t kStepsPerThread = kStress ? 256 : 1 << 17;
  if (steps < 2 * kStepsPerThread) return 1;
  return static_cast<unsigned>(std::min<std::size_t>(steps / kStepsPerThread, budget.threads()));
}

/// Calls `visit(part)` for each of `parts`, on a thread each as far as the system has any.
void in_parallel(unsigned parts, Budget& budget, const std::function<void(unsigned)>& visit);

/// The same for `visit(first, last)` on the parts of `size` things, which take `steps` in all. If
/// there are several parts, none is empty.
void in_parallel(std::size_t size, std::size_t steps, Budget& budget, const auto& visit) {
  const auto parts =
      static_cast<unsigned>(std::clamp<std::size_t>(size, 1, parts_for(steps, budget)));
  in_parallel(parts, budget,
              [&](unsigned part) { visit(size * part / parts, size * (part + 1) / parts); });
}

/// Returns `work()`, run where `stack_bytes` of stack are free. A path can be as long as there are
/// items, so this is what lets the recurrences be plain recursive functions.
template <class Work>
auto with_stack(Budget& budget, std::size_t stack_bytes, Work work) {
  std::optional<decltype(work())> result;
  Team(budget, stack_bytes).run([&] { result.emplace(work()); });
  return *std::move(result);
}

}  // namespace zdd::detail
