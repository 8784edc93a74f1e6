// Tarone's correction (Biometrics 46, 1990), found in one search as in LAMP (Terada and others,
// 2013).
//
// A set in x rows cannot have a p-value below psi(x), so where psi(x) is too high it is not tested,
// and not counted. The more sets have been counted, the lower that level, and the higher the least
// count that the search needs to look at.
#pragma once

#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "classes/margins.hpp"
#include "runtime/budget.hpp"
#include "search/count_goal.hpp"

namespace zdd::detail {

class Tarone {
 public:
  Tarone(Margins margins, const SignificantOptions& options, Budget& budget);

  /// Counts one worker's hypotheses. It takes none for the answer.
  class Tally final : public ChoosyGoal<Tally> {
   public:
    explicit Tally(Tarone& tarone);
    bool takes(Count count) override {
      if (count >= least) add(count, 1);
      return false;
    }
    void sift_table(std::span<std::uint64_t> sets, const auto* counts) {
      const bool are_alike = counts[0] <= tarone_.sure_up_to_ && least < sets_.size();
      for (std::uint64_t& word : sets) {
        if (are_alike && word) add(least, std::popcount(std::exchange(word, 0)));
        for (; word; word &= word - 1) takes(counts[std::countr_zero(word)]);
        counts += 64;
      }
    }
    void settle() override;

   private:
    /// A count too high for `sets_` must come with one set.
    void add(Count count, std::int64_t sets) {
      if (count >= sets_.size() || (sets_[count] += sets) == static_cast<Count>(sets))
        counts_.push_back(count);
      if ((until_settling_ -= sets) <= 0) settle();
    }

    Tarone& tarone_;
    Charge charge_;
    Ticker ticker_;
    std::vector<std::uint64_t> sets_;  // by count, since the last settling
    std::vector<Count> counts_;  // those that have any; one too high for `sets_`, for each set
    std::int64_t until_settling_ = 1;
  };

  // These are final once every tally has settled.
  std::uint64_t tested() const { return tested_; }
  /// Above all rows if no set can be tested.
  Count least_count() const { return least_count_; }
  bool is_tested(Count count) const {
    return count >= least_count_ && (count <= sure_up_to_ || is_low(log_psi(count)));
  }

 private:
  double log_psi(Count count) const;
  bool is_low(double level) const { return level < too_high_ - kSameLog; }
  void add(Count count, std::uint64_t sets);
  void lower_level();

  Margins margins_;
  Alternative alternative_;
  double log_alpha_, too_high_;
  Count least_count_;
  /// The counts from the given least one up to this are tested however many sets there are, so a
  /// tally need not tell them apart. 0 if there are none.
  Count sure_up_to_ = 0;
  Budget& budget_;
  Charge charge_;
  std::mutex mutex_;
  std::unordered_map<Count, double> level_of_;
  std::map<double, std::uint64_t> sets_by_level_;
  std::uint64_t tested_ = 0;
};

}  // namespace zdd::detail
