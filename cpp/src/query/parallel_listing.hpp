#pragma once

#include <condition_variable>
#include <mutex>

#include "diagram/fold.hpp"
#include "query/result.hpp"
#include "runtime/team.hpp"

namespace zdd::detail {

/// Lists on the budget's threads. Each takes a run of positions and calls `add(part, pattern)` for
/// its sets. The lead thread calls `deliver(part)` on the runs in order, which must empty the part.
template <class Part, class Add, class Deliver>
void list_in_parts(const Result& result, Budget& budget, Add add, Deliver deliver) {
  constexpr std::size_t kItemsInPart = kStress ? 256 : 1 << 18;
  const Diagram& diagram = result.diagram();
  // Past 2^64 sets there are no positions to share out, and one thread lists until it is stopped.
  const auto sizes = small_sizes(diagram, budget);
  const std::uint64_t size = sizes ? (*sizes)[diagram.root] : UINT64_MAX;
  const std::uint64_t run = kItemsInPart / (result.longest(budget) + 1) + 1, runs = size / run + 1;
  const auto threads =
      static_cast<unsigned>(sizes ? std::min<std::uint64_t>(budget.threads(), (runs + 1) / 2) : 1);

  struct alignas(128) Slot {
    Part part = {};
    bool is_full = false;
  };
  std::vector<Slot> slots(threads > 1 ? 3 * threads : 1);
  std::mutex mutex;
  std::condition_variable changed;
  std::uint64_t claimed = 0, delivered = 0;

  const auto work = [&](bool is_lead) {
    const std::unique_ptr<Lister> lister = result.lister(budget);
    std::uint64_t position = 0;
    for (std::unique_lock lock(mutex); (is_lead ? delivered : claimed) < runs;) {
      if (Slot& oldest = slots[delivered % slots.size()]; is_lead && oldest.is_full) {
        lock.unlock();
        deliver(oldest.part);
        budget.check();  // the lead may do nothing else, and only it can see Ctrl-C
        budget.report_progress(static_cast<double>(delivered) / static_cast<double>(runs));
        lock.lock();
        oldest.is_full = false;
        ++delivered;
      } else if (claimed < std::min(runs, delivered + slots.size())) {
        Slot& slot = slots[claimed % slots.size()];
        const std::uint64_t first = claimed++ * run;
        lock.unlock();
        if (first > position) lister->skip(first - position, *sizes);
        for (position = first; position < std::min(first + run, size); ++position)
          add(slot.part, *lister->next());
        lock.lock();
        slot.is_full = true;
      } else {
        changed.wait_for(lock, std::chrono::milliseconds(10));
        lock.unlock();
        budget.check();
        lock.lock();
        continue;
      }
      changed.notify_all();
    }
  };
  Team team(budget, 0);
  team.run([&] {
    for (unsigned started = 1; started < threads && team.spawn([&] { work(false); });) ++started;
    work(true);
  });
}

}  // namespace zdd::detail
