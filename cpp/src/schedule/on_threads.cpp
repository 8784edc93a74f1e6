// When a thread is idle, a busy one offers the rest of its outermost loop through a counter. The
// idle one follows the route to that loop, and claims branches there. Each thread thus builds a
// part of the answer, in a forest of its own.
#include <list>

#include "diagram/algebra.hpp"
#include "schedule/schedule.hpp"
#include "schedule/shipment.hpp"

namespace zdd::detail {
namespace {

struct Offer {
  Piece piece;
  std::shared_ptr<std::atomic<std::uint32_t>> next;
};

class Offers {
 public:
  /// Whether a thread is idle with nothing on offer.
  bool are_wanted() const { return are_wanted_.load(std::memory_order_relaxed); }

  void add(Offer offer) {
    const std::lock_guard lock(mutex_);
    open_.push_back(std::move(offer));
    are_wanted_ = false;
    changed_.notify_all();
  }

  /// For a thread that has finished its work, or has had none yet: waits for an offer with branches
  /// left, the nearest to the root. There is none when all threads are idle.
  std::optional<Offer> wait(bool was_working, Budget& budget) {
    std::unique_lock lock(mutex_);
    if (was_working && --working_ == 0) changed_.notify_all();
    while (working_ > 0) {
      std::erase_if(open_, [](const Offer& offer) { return *offer.next >= offer.piece.end; });
      if (!open_.empty()) {
        ++working_;
        return std::ranges::min(open_, {}, [](const Offer& o) { return o.piece.route.size(); });
      }
      are_wanted_ = true;
      changed_.wait_for(lock, std::chrono::milliseconds(10));
      lock.unlock();
      budget.check();
      lock.lock();
    }
    return std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Offer> open_;
  unsigned working_ = 1;
  alignas(128) std::atomic<bool> are_wanted_ = false;
};

/// One thread's worker, and its share.
class Thread final : public Share {
 public:
  Thread(const Search& search, Forest& forest, Offers& offers, bool is_alone)
      : Share(forest.budget(), is_alone ? 0 : kDepth),
        worker(search.make_worker(forest, *this)),
        forest_(forest),
        offers_(offers) {}

  /// Adds to `sets` those of the offers that it takes, until the search is over.
  NodeId help(NodeId sets, bool was_working) {
    for (; const auto offer = offers_.wait(was_working, budget_); was_working = true) {
      head_for(offer->piece, offer->next);
      sets = unite(forest_, sets, worker->run());
    }
    return sets;
  }

  const std::unique_ptr<Worker> worker;
  std::function<void()> now_and_then;

 private:
  static constexpr std::size_t kDepth = 5;

  void between_branches() override {
    if (is_due()) now_and_then();
    if (!offers_.are_wanted()) return;
    for (Loop& loop : loops_) {
      if (loop.counter || loop.next >= loop.end) continue;
      loop.counter = std::make_shared<std::atomic<std::uint32_t>>(loop.next);
      return offers_.add({rest_of(loop), loop.counter});
    }
  }

  Forest& forest_;
  Offers& offers_;
};

struct alignas(128) Helper {
  Helper(const SharedOrder& order, Budget& budget) : forest(order, budget), shipment(budget) {}

  void run(const Search& search, Offers& offers) {
    Thread thread(search, forest, offers, false);
    thread.now_and_then = [&] {
      if ((is_shipped = !thread.worker->has_scratch_nodes())) shipment.send(forest);
    };
    sets = thread.help(kEmpty, false);
    thread.now_and_then();
    cache_hits = thread.worker->cache_hits();
  }

  Forest forest;
  NodeId sets = kEmpty;
  bool is_shipped = false;  // else the lead picks the answer's nodes out of the forest at the end
  std::uint64_t cache_hits = 0;
  alignas(128) Shipment shipment;
};

}  // namespace

NodeId OnThreads::run(const Search& search, Forest& forest, Stats& stats) const {
  Budget& budget = forest.budget();
  const unsigned threads = budget.threads();
  Offers offers;
  std::list<Helper> helpers;
  NodeId sets = kEmpty;
  Team team(budget, search.stack_bytes);
  team.run([&] {
    Thread lead(search, forest, offers, threads == 1);
    // Helpers start at the first call, when the search has proved long enough to be worth them.
    lead.now_and_then = [&] {
      for (Helper& helper : helpers) helper.shipment.receive(forest);
      if (!helpers.empty()) return;
      for (unsigned started = 1; started < threads; ++started) {
        Helper& helper = helpers.emplace_back(forest.order(), budget);
        if (!team.spawn([&] { helper.run(search, offers); })) break;
      }
    };
    sets = lead.help(lead.worker->run(), true);
    stats.cache_hits += lead.worker->cache_hits();
  });
  for (; !helpers.empty(); helpers.pop_front()) {
    Helper& helper = helpers.front();
    helper.shipment.receive(forest);
    sets = unite(forest, sets,
                 helper.is_shipped ? helper.shipment.image(helper.sets)
                                   : forest.adopt(helper.forest, helper.sets));
    account_for(helper.forest, stats);
    stats.cache_hits += helper.cache_hits;
  }
  return sets;
}

}  // namespace zdd::detail
