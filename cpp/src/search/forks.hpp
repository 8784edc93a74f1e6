// How threads share a search. When a thread is idle, a busy one hands out the rest of its outermost
// loop through a counter. The idle one follows the route to that loop, projecting as it goes, and
// claims branches there. Each thread thus builds a part of the answer, which is their union.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/budget.hpp"

namespace zdd::detail {

struct Fork {
  std::vector<std::uint32_t> route;  // the branch to take at each step from the root
  std::uint32_t end;
  std::atomic<std::uint32_t> next;
};

/// A loop that one thread is in. It is that thread's alone until it has a fork.
struct Loop {
  std::size_t depth;
  std::uint32_t next, end;
  std::shared_ptr<Fork> fork;

  std::uint32_t claim() { return fork ? fork->next++ : next++; }
};

class Forks {
 public:
  explicit Forks(Budget& budget) : budget_(budget) {}

  /// Whether a thread is idle with nothing on offer.
  bool is_work_wanted() const { return is_work_wanted_.load(std::memory_order_relaxed); }

  /// Offers branches `first` to `end` of the loop that `route` leads to.
  std::shared_ptr<Fork> open(const std::vector<std::uint32_t>& route, std::uint32_t first,
                             std::uint32_t end);

  /// For a thread that has finished its work, or has had none yet: waits for a fork with branches
  /// left, the nearest to the root. Returns null when all threads are idle.
  std::shared_ptr<Fork> find_work(bool was_working);

 private:
  void drop_exhausted();

  Budget& budget_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::shared_ptr<Fork>> open_;
  unsigned working_ = 1;
  alignas(128) std::atomic<bool> is_work_wanted_ = false;
};

}  // namespace zdd::detail
