#include "classes/tarone.hpp"

#include <numbers>
#include <utility>

namespace zdd::detail {

Tarone::Tarone(Margins margins, const SignificantOptions& options, Budget& budget)
    : margins_(margins),
      alternative_(options.alternative),
      log_alpha_(std::log(options.alpha)),
      too_high_(std::min(log_alpha_ + 2 * kSameLog, 0.0)),
      least_count_(options.min_count),
      budget_(budget),
      charge_(budget) {
  // One side's psi falls and then rises, and the two-sided one is at most twice that.
  const auto is_unsure = [&](Count count) {
    return margins_.least_log_p(count) > log_alpha_ - 66 * std::numbers::ln2;
  };
  if (least_count_ <= margins.rows() && !is_unsure(least_count_))
    sure_up_to_ = first_passing(least_count_, margins.rows(), is_unsure) - 1;
  lower_level();
}

double Tarone::log_psi(Count count) const {
  const double own = margins_.least_log_p(count);
  if (alternative_ == Alternative::greater) return own;
  // The least likely table is at one end. The other end counts only if it is as unlikely.
  const double other = margins_.mirrored().least_log_p(count);
  const auto [least, greatest] = std::minmax(own, other);
  return is_no_likelier(greatest, least) ? std::min(least + std::numbers::ln2, 0.0) : least;
}

void Tarone::add(Count count, std::uint64_t sets) {
  constexpr std::size_t kMostRemembered = 1 << 17;
  if (level_of_.size() == kMostRemembered) level_of_.clear();
  const auto [known, is_new] = level_of_.try_emplace(count);
  if (is_new) known->second = log_psi(count);
  if (is_low(known->second)) sets_by_level_[known->second] += sets, tested_ += sets;
}

void Tarone::lower_level() {
  while (!sets_by_level_.empty()) {
    const auto [level, sets] = *sets_by_level_.rbegin();
    if (is_low(level)) {
      if (level + std::log(static_cast<double>(tested_)) <= log_alpha_ + kSameLog) break;
      too_high_ = level;
    }
    tested_ -= sets;
    sets_by_level_.erase(level);
  }
  // psi falls until a set can hold a whole class. Past that it rises, which leaves a hole in the
  // counts that are tested, and two-sided it falls again, but no lower.
  const Count lowest = alternative_ == Alternative::greater
                           ? margins_.hits
                           : std::min(margins_.hits, margins_.misses);
  const Count first = first_passing(1, lowest + 1, [&](Count x) { return is_low(log_psi(x)); });
  least_count_ = std::max(least_count_, first > lowest ? margins_.rows() + 1 : first);
}

Tarone::Tally::Tally(Tarone& tarone)
    : ChoosyGoal(1, tarone.sure_up_to_ == 0),
      tarone_(tarone),
      charge_(tarone.budget_),
      ticker_(tarone.budget_),
      sets_(std::min<Count>(tarone.margins_.rows() + 1, 1 << 17)) {
  settle();
}

void Tarone::Tally::settle() {
  constexpr double kFewest = kStress ? 1 : 64, kMost = 1 << 18;
  const std::lock_guard lock(tarone_.mutex_);
  charge_.set((sets_.size() + counts_.capacity()) * sizeof(Count));
  for (const Count count : counts_) {
    tarone_.add(count, count < sets_.size() ? std::exchange(sets_[count], 0) : 1);
    if (ticker_.tick(128))
      tarone_.charge_.set(64 * (tarone_.level_of_.size() + tarone_.sets_by_level_.size()));
  }
  counts_.clear();
  tarone_.lower_level();
  least = tarone_.least_count_;
  // The least count cannot rise before there are this many more.
  const auto tested = static_cast<double>(tarone_.tested_);
  const double room =
      std::exp(tarone_.log_alpha_ - tarone_.log_psi(std::min(least, tarone_.margins_.rows()))) -
      tested;
  until_settling_ = static_cast<std::int64_t>(
      std::clamp(std::max(room, tested / 16) / tarone_.budget_.threads() + 1, kFewest, kMost));
}

}  // namespace zdd::detail
