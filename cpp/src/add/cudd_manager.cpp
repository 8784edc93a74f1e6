#include "add/cudd_manager.hpp"

#include <pthread.h>

#include <climits>
#include <future>
#include <thread>

#include "diagram/forest.hpp"

namespace zdd::detail {
namespace {

using namespace std::chrono_literals;

/// CUDD rewrites a global at each block that it allocates, so one edit runs at a time.
class CuddLock {
 public:
  explicit CuddLock(Budget& budget) {
    // A forked child lacks the thread that held the lock.
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, release);
    for (; is_held_.exchange(true); budget.check()) std::this_thread::sleep_for(1ms);
  }
  CuddLock(const CuddLock&) = delete;
  ~CuddLock() { release(); }

 private:
  static void release() { is_held_ = false; }
  static inline std::atomic<bool> is_held_ = false;
};

}  // namespace

CuddManager::~CuddManager() {
  if (manager_) cudd.Quit(manager_);
}

CuddManager::Shared CuddManager::edit(Shared add, Budget& budget, Work work) {
  constexpr auto kGrace = 50ms;  // most steps end within it, and then no thread is left behind
  const auto own = budget.apart();
  std::promise<Shared> promise;
  std::future<Shared> edited = promise.get_future();
  std::thread editor;
  try {
    editor = std::thread([own, add = std::move(add), work = std::move(work),
                          promise = std::move(promise)]() mutable {
      try {
        add->run(*own, work);
        promise.set_value(std::move(add));
      } catch (...) {
        add = nullptr;
        work = nullptr;
        release_freed_memory();
        promise.set_exception(std::current_exception());
      }
    });
  } catch (const std::system_error&) {
    throw MemoryLimitError("the system refused a thread for CUDD");
  }
  try {
    do budget.check();
    while (edited.wait_for(10ms) != std::future_status::ready);
  } catch (...) {
    own->fail(std::make_exception_ptr(Error("the call was interrupted")));
    edited.wait_for(kGrace) == std::future_status::ready ? editor.join() : editor.detach();
    throw;
  }
  editor.join();
  return edited.get();
}

void CuddManager::run(Budget& budget, const Work& work) {
  Charge charge(budget);
  budget_ = &budget;
  mind_budget_ = [&] {
    budget.check();
    charge.set(cudd.ReadMemoryInUse(manager_));
  };
  Team(budget, recursion_bytes(variables_->height())).run([&] {
    const CuddLock lock(budget);
    if (!manager_) open();
    work(*this, budget);
  });
}

void CuddManager::open() {
  // Small tables, because each variable has its own. kTuning only steers CUDD's own growth.
  constexpr unsigned kSlots = 8, kCacheSlots = 1 << 10;
  constexpr std::size_t kTuning = std::size_t{64} << 20, kBytesPerVariable = 256;
  const Level height = variables_->height();
  const Charge charge(*budget_, height * kBytesPerVariable);
  cudd.InstallOutOfMemoryHandler(cudd.OutOfMemSilent);  // the default one ends the process
  manager_ = cudd.Init(height, 0, kSlots, kCacheSlots, kTuning);
  if (!manager_) throw_failure();
  cudd.RegisterOutOfMemoryCallback(manager_, cudd.OutOfMemSilent);
  cudd.RegisterTerminationCallback(manager_, should_stop, this);
  zero_ = constant(0);
  root_ = constant(0);
  for (Level variable = 0; variable < height; ++variable)
    tests_.push_back(referenced(cudd.addIthVar(manager_, static_cast<int>(variable))));
}

int CuddManager::should_stop(const void* manager) {
  auto& self = *static_cast<CuddManager*>(const_cast<void*>(manager));
  try {
    if (!self.failure_) self.mind_budget_();
  } catch (...) {  // it must not unwind through C
    self.failure_ = std::current_exception();
  }
  return self.failure_ != nullptr;
}

void CuddManager::throw_failure() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  throw MemoryLimitError("the system refused memory to CUDD");
}

DdNode* CuddManager::referenced(DdNode* result) {
  if (!result || failure_) throw_failure();
  // CUDD calls back only when it allocates, and a run of look-ups allocates nothing.
  if (++calls_ % 4096 == 0) mind_budget_();
  cudd.Ref(result);
  return result;
}

DdNode* CuddManager::node(Level level, DdNode* with, DdNode* without) {
  return referenced(cudd.addIte(manager_, tests_[variables_->height() - level], with, without));
}

void CuddManager::finish() {
  for (DdNode* test : std::exchange(tests_, {})) release(test);
  node_count_ = static_cast<unsigned>(cudd.DagSize(root_));
  const std::span<const Item> starting = variables_->from_root();
  depths_.resize(starting.size());
  items_.resize(starting.size());
  for (std::size_t variable = 0; variable < starting.size(); ++variable) {
    depths_[variable] =
        static_cast<std::uint32_t>(cudd.ReadPerm(manager_, static_cast<int>(variable)));
    items_[depths_[variable]] = starting[variable];
  }
}

void CuddManager::sift() {
  // Sifting heeds no limit, so its room is taken beforehand: the diagram may grow by a fifth and by
  // one more swap, and there is a bit for each pair of variables.
  const std::size_t height = variables_->height();
  const Charge charge(*budget_, node_count_ * kBytesPerNode + height * height / 16);
  cudd.SetSiftMaxVar(manager_, INT_MAX);
  cudd.SetSiftMaxSwap(manager_, INT_MAX);
  // It reports success when it is cut short.
  if (!cudd.ReduceHeap(manager_, cudd::kReorderSift, 0) || failure_) throw_failure();
  finish();
}

std::uint32_t CuddManager::depth(DdNode* f) const {
  return cudd.IsConstant(f) ? variables_->height() : depths_[cudd.NodeReadIndex(f)];
}

}  // namespace zdd::detail
