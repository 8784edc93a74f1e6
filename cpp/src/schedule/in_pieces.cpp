#include "diagram/algebra.hpp"
#include "schedule/schedule.hpp"

namespace zdd::detail {
namespace {

/// Hands back every loop's unclaimed branches once the time is up.
class TimedShare final : public Share {
 public:
  TimedShare(Budget& budget, double deadline, std::vector<Piece>& rest)
      : Share(budget, kDepth), deadline_(deadline), rest_(rest) {}

  using Share::head_for;
  bool is_late() const { return budget_.seconds() >= deadline_; }

 private:
  static constexpr std::size_t kDepth = 12;

  void between_branches() override {
    if (!is_due() || !is_late()) return;
    for (Loop& loop : loops_)
      if (loop.next < loop.end) rest_.push_back(rest_of(loop)), loop.next = loop.end;
  }

  double deadline_;
  std::vector<Piece>& rest_;
};

}  // namespace

NodeId InPieces::run(const Search& search, Forest& forest, Stats&) const {
  // Every call lays out the rows again, which must stay a small part of its time.
  constexpr double kTimesLoading = 20;
  Budget& budget = forest.budget();
  const double deadline = seconds_ > 0 ? std::max(seconds_, kTimesLoading * budget.seconds()) : 0;
  return with_stack(budget, search.stack_bytes, [&] {
    TimedShare share(budget, deadline, rest_);
    const std::unique_ptr<Worker> worker = search.make_worker(forest, share);
    NodeId sets = kEmpty;
    for (const Piece& piece : pieces_) {
      if (&piece != pieces_.data() && share.is_late()) {
        rest_.push_back(piece);
      } else {
        share.head_for(piece);
        sets = unite(forest, sets, worker->run());
      }
    }
    return sets;
  });
}

}  // namespace zdd::detail
