// How threads share a search. A loop near the root hands out its branches through a counter. A
// thread with nothing to do follows the route to such a loop, projecting as it goes, and claims
// branches there. Each thread thus builds a part of the answer, and the answer is their union.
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

inline std::shared_ptr<Fork> make_fork(std::vector<std::uint32_t> route, std::uint32_t first,
                                       std::uint32_t end) {
  return std::shared_ptr<Fork>(new Fork{std::move(route), end, first});
}

class Forks {
 public:
  explicit Forks(Budget& budget) : budget_(budget) {}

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
};

}  // namespace zdd::detail
