#include "runtime/team.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include <new>
#include <utility>

#include "zdd/errors.hpp"

namespace zdd::detail {
namespace {

// For the frames that do not recur, and for whatever Limits::poll calls.
constexpr std::size_t kStackReserve = std::size_t{256} << 10;

}  // namespace

void Team::guard(const std::function<void()>& work) noexcept {
  // A thread's first exception allocates, and the C library aborts if it cannot. So do that now.
  [[maybe_unused]] const volatile int primed = std::uncaught_exceptions();
  const Team* const before = std::exchange(innermost_, this);
  try {
    work();
#ifdef __GLIBCXX__
  } catch (const abi::__forced_unwind&) {  // the thread is being ended, and must not go on
    budget_.fail(std::make_exception_ptr(Error("a thread of the call was ended")));
    for (;;) pause();
#endif
  } catch (const std::bad_alloc&) {
    budget_.fail(std::make_exception_ptr(MemoryLimitError("the system is out of memory")));
  } catch (...) {
    budget_.fail(std::current_exception());
  }
  innermost_ = before;
}

bool Team::is_sharing() {
  const Team* team = innermost_;
  while (team && !team->has_helpers_) team = team->outer_;
  return team;
}

bool Team::spawn(std::function<void()> work) { return has_helpers_ = true, start(std::move(work)); }

bool Team::start(std::function<void()> work) {
  const auto enter = [](void* argument) -> void* {
    Member& member = *static_cast<Member*>(argument);
    Team& team = *member.team;
    team.guard(member.work);
    const std::lock_guard lock(team.mutex_);
    if (--team.running_ == 0) team.all_done_.notify_all();
    return nullptr;
  };
  const std::lock_guard lock(mutex_);
  Member& member = members_.emplace_back(Member{this, std::move(work)});
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, (stack_bytes_ / kStackReserve + 4) * kStackReserve);
  const bool started = pthread_create(&member.thread, &attributes, enter, &member) == 0;
  pthread_attr_destroy(&attributes);
  if (started) {
    ++running_;
  } else {
    members_.pop_back();
  }
  return started;
}

void in_parallel(unsigned parts, Budget& budget, const std::function<void(unsigned)>& visit) {
  if (parts == 1) return visit(0);
  std::atomic<unsigned> next = 1;
  const auto take_parts = [&] {
    for (unsigned part; (part = next++) < parts;) visit(part);
  };
  Team team(budget, 0);
  team.run([&] {
    for (unsigned started = 1; started < parts && team.spawn(take_parts);) ++started;
    visit(0), take_parts();
  });
}

void Team::run(const std::function<void()>& lead) {
  if (free_stack() >= stack_bytes_ + kStackReserve) {
    guard(lead);
  } else if (!start(lead)) {
    throw MemoryLimitError("the system refused a thread with a stack of " +
                           std::to_string(stack_bytes_) + " bytes");
  }
  std::unique_lock lock(mutex_);
  while (running_ > 0) {
    if (all_done_.wait_for(lock, std::chrono::milliseconds(10), [&] { return running_ == 0; }))
      break;
    lock.unlock();
    guard([&] { budget_.check(); });
    lock.lock();
  }
  lock.unlock();
  for (Member& member : members_) pthread_join(member.thread, nullptr);
  members_.clear();
  budget_.rethrow_failure();
}

}  // namespace zdd::detail
