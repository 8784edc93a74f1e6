// How a search is spread, apart from what it searches for.
//
// A search is a recursion whose steps loop over branches, and whose answer is a family. A schedule
// gives each worker some branches of the loops near the root, and unites what the workers find. A
// worker reaches another's loop by its route: the branch to take at each step from the root. So the
// loops must not depend on which worker runs them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "diagram/forest.hpp"
#include "zdd/pieces.hpp"

namespace zdd::detail {

/// One worker's share of the loops.
class Share {
 public:
  /// Loops down to `depth` may be given away.
  Share(Budget& budget, std::size_t depth) : budget_(budget), depth_(depth) {}
  virtual ~Share() = default;

  /// Whether a loop here, whose parent went through `for_each_branch`, must do so too.
  bool has_say(std::uint32_t branches) const {
    constexpr std::uint32_t kFewestBranches = kStress ? 2 : 12;
    return goal_ || route_.empty() || (route_.size() < depth_ && branches >= kFewestBranches);
  }
  /// Whether it is heading for a loop that it has only a part of.
  bool is_on_its_way() const { return goal_.has_value(); }
  /// Whether the sets here that are in no branch are its own. They go with the first branch.
  bool has_the_rest() const { return !goal_ || (goal_->depth == route_.size() && !goal_->next); }
  /// It grows whenever branches are given away.
  std::uint64_t gifts() const { return gifts_; }

  /// Calls `take(branch)` for its own ones from `first` up to `end`, in ascending order.
  template <class Take>
  void for_each_branch(std::uint32_t first, std::uint32_t end, Take take) {
    const auto visit = [&](std::uint32_t branch) {
      route_.push_back(branch);
      take(branch);
      route_.pop_back();
    };
    if (goal_ && route_.size() < goal_->depth) {
      if (way_[route_.size()] >= end) throw std::invalid_argument("the piece is of another search");
      return visit(way_[route_.size()]);
    }
    const Loop own = std::exchange(goal_, std::nullopt).value_or(Loop{route_.size(), first, end});
    loops_.push_back({own.depth, std::max(own.next, first), std::min(own.end, end), own.counter});
    for (std::uint32_t branch; (branch = loops_.back().claim()) < loops_.back().end;) {
      if (route_.empty()) budget_.report_progress(static_cast<double>(branch) / end);
      if (depth_ > 0) between_branches();
      visit(branch);
    }
    loops_.pop_back();
  }

 protected:
  using Counter = std::shared_ptr<std::atomic<std::uint32_t>>;

  /// A loop is one worker's alone until it has a counter.
  struct Loop {
    std::size_t depth;
    std::uint32_t next, end;
    Counter counter = nullptr;

    std::uint32_t claim() { return counter ? (*counter)++ : next++; }
  };

  /// The worker's next run does only this piece, or those branches of it that it can claim.
  void head_for(const Piece& piece, Counter counter = nullptr) {
    way_ = piece.route;
    goal_ = {way_.size(), piece.first, piece.end, std::move(counter)};
  }
  /// The branches of `loop` that are not claimed, to be given away.
  Piece rest_of(const Loop& loop) {
    ++gifts_;
    return {{route_.data(), route_.data() + loop.depth}, loop.next, loop.end};
  }
  /// True about as often as the budget is checked.
  bool is_due() {
    const std::uint64_t checks = Budget::checks_here();
    return checks != std::exchange(checks_seen_, checks) || kStress;
  }
  virtual void between_branches() = 0;

  Budget& budget_;
  std::vector<Loop> loops_;  // along the route

 private:
  std::size_t depth_;
  std::vector<std::uint32_t> route_, way_;
  std::optional<Loop> goal_;  // where `way_` leads
  std::uint64_t gifts_ = 0, checks_seen_ = Budget::checks_here();
};

/// A search's state on one thread.
class Worker {
 public:
  virtual ~Worker() = default;
  /// Searches from the root, and returns the sets of its share.
  virtual NodeId run() = 0;
  /// Whether its forest has many nodes that are not of the answer.
  virtual bool has_scratch_nodes() const { return false; }
  /// Beyond those of its forest.
  virtual std::uint64_t cache_hits() const { return 0; }
};

struct Search {
  std::function<std::unique_ptr<Worker>(Forest&, Share&)> make_worker;
  std::size_t stack_bytes;
};

class Schedule {
 public:
  virtual ~Schedule() = default;
  virtual NodeId run(const Search& search, Forest& forest, Stats& stats) const = 0;
  /// Whether other processes, perhaps with other instruction sets, do the rest of the search.
  virtual bool is_partial() const = 0;
};

/// The whole search, on the budget's threads.
class OnThreads final : public Schedule {
 public:
  NodeId run(const Search& search, Forest& forest, Stats& stats) const override;
  bool is_partial() const override { return false; }
};

/// Some pieces of it, on one thread. See `mine_pieces`.
class InPieces final : public Schedule {
 public:
  InPieces(std::span<const Piece> pieces, double seconds, std::vector<Piece>& rest)
      : pieces_(pieces), seconds_(seconds), rest_(rest) {}
  NodeId run(const Search& search, Forest& forest, Stats& stats) const override;
  bool is_partial() const override { return true; }

 private:
  std::span<const Piece> pieces_;
  double seconds_;
  std::vector<Piece>& rest_;
};

/// Adds the work done in a forest.
inline void account_for(const Forest& forest, Stats& stats) {
  stats.total_nodes += forest.inner_nodes();
  stats.cache_hits += forest.cache_hits();
}

}  // namespace zdd::detail
