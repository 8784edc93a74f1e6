#include "search/forks.hpp"

#include <algorithm>

namespace zdd::detail {

void Forks::drop_exhausted() {
  std::erase_if(open_, [](const auto& fork) { return fork->next >= fork->end; });
}

std::shared_ptr<Fork> Forks::open(const std::vector<std::uint32_t>& route, std::uint32_t first,
                                  std::uint32_t end) {
  const std::shared_ptr<Fork> fork(new Fork{route, end, first});
  const std::lock_guard lock(mutex_);
  drop_exhausted();
  open_.push_back(fork);
  is_work_wanted_ = false;
  changed_.notify_all();
  return fork;
}

std::shared_ptr<Fork> Forks::find_work(bool was_working) {
  std::unique_lock lock(mutex_);
  if (was_working && --working_ == 0) changed_.notify_all();
  while (working_ > 0) {
    drop_exhausted();
    if (!open_.empty()) {
      ++working_;
      return std::ranges::min(open_, {}, [](const auto& fork) { return fork->route.size(); });
    }
    is_work_wanted_ = true;
    changed_.wait_for(lock, std::chrono::milliseconds(10));
    lock.unlock();
    budget_.check();
    lock.lock();
  }
  return nullptr;
}

}  // namespace zdd::detail
