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
  /// Whether this thread works beside others of its call, so that it must start no more.
  static bool is_sharing();

 private:
  struct Member {
    Team* team;
    std::function<void()> work;
    pthread_t thread = {};
  };
  bool start(std::function<void()> work);
  void guard(const std::function<void()>& work) noexcept;

  static inline thread_local const Team* innermost_ = nullptr;

  const Team* const outer_ = innermost_;
  std::atomic<bool> has_helpers_ = false;
  Budget& budget_;
  std::size_t stack_bytes_;
  std::mutex mutex_;
  std::condition_variable all_done_;
  std::list<Member> members_;
  std::size_t running_ = 0;
};

/// A pass that can be cut into parts, in steps of a few nanoseconds.
struct FlatPass {
  std::size_t steps;
  std::size_t scratch = 0;  ///< the entries of any table that each part needs for itself
};

/// How many threads are worth starting for it.
inline unsigned parts_for(FlatPass pass, const Budget& budget) {
  constexpr std::size_t kStepsPerThread = kStress ? 256 : 1 << 17;
  const std::size_t parts = pass.steps / std::max(kStepsPerThread, 8 * pass.scratch);
  if (parts < 2 || Team::is_sharing()) return 1;
  return static_cast<unsigned>(std::min<std::size_t>(parts, budget.threads()));
}

/// Calls `visit(part)` for each of `parts`, on a thread each as far as the system has any.
void in_parallel(unsigned parts, Budget& budget, const std::function<void(unsigned)>& visit);

/// The same for `visit(first, last)` on the parts of `size` things. If there are several parts,
/// none is empty.
void in_parallel(std::size_t size, FlatPass pass, Budget& budget, const auto& visit) {
  const auto parts =
      static_cast<unsigned>(std::clamp<std::size_t>(size, 1, parts_for(pass, budget)));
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
