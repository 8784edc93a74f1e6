#include "zdd/generate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>

#include "runtime/buffer.hpp"
#include "runtime/growing.hpp"

namespace zdd {
namespace {

/// The standard fixes an engine's output but not a distribution's, so these are spelled out.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Above 0 and below 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(bound));
  }
  double exponential() { return -std::log(uniform()); }
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  /// One more than a Poisson number, so that it is never 0, and at most `most`.
  std::size_t length(double mean, std::size_t most) {
    std::size_t arrivals = 1;
    for (double time = exponential(); time < mean - 1 && arrivals < most; time += exponential())
      ++arrivals;
    return arrivals;
  }
  /// Moves `count` random elements to the front.
  void choose(std::vector<Item>& items, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) std::swap(items[i], items[i + below(items.size() - i)]);
    items.resize(count);
  }

 private:
  std::mt19937_64 engine_;
};

class Generator {
 public:
  Generator(const GenerateOptions& options, detail::Budget& budget)
      : options_(options),
        budget_(budget),
        random_(options.seed),
        held_by_(budget, options.items, 0),
        ticker_(budget),
        charge_(budget) {}

  SetList run() {
    make_patterns();
    SetList rows;
    for (std::uint64_t row = 0; row < options_.rows; ++row) {
      make_row();
      append(rows, current_, budget_);
      charge_.set(rows.capacity_bytes() + patterns_.capacity_bytes());
    }
    return rows;
  }

 private:
  static constexpr double kCorrelation = 0.5, kMeanCorruption = 0.5, kCorruptionVariance = 0.1;

  void start_set() {
    current_.clear();
    ++set_;
  }
  void add(Item item) {
    ticker_.tick(8);
    if (std::exchange(held_by_[item], set_) != set_) current_.push_back(item);
  }

  /// Each pattern takes a part of its items from the one before.
  void make_patterns() {
    for (std::uint64_t pattern = 0; pattern < options_.patterns; ++pattern) {
      const std::size_t length = random_.length(options_.pattern_length, options_.items);
      const double share = std::min(1.0, kCorrelation * random_.exponential());
      std::vector<Item> shared = current_;
      random_.choose(shared,
                     std::min(shared.size(),
                              static_cast<std::size_t>(share * static_cast<double>(length) + 0.5)));
      start_set();
      for (const Item item : shared) add(item);
      while (current_.size() < length) add(static_cast<Item>(random_.below(options_.items)));
      patterns_.push_back(current_);
      charge_.set(patterns_.capacity_bytes() + 2 * weights_.capacity() * sizeof(double));
      weights_.push_back((weights_.empty() ? 0 : weights_.back()) + random_.exponential());
      corruption_.push_back(std::clamp(
          kMeanCorruption + std::sqrt(kCorruptionVariance) * random_.normal(), 0.0, 0.99));
    }
  }

  /// A pattern chosen by weight, less the items that its corruption drops.
  void draw_pattern() {
    const auto chosen = static_cast<std::size_t>(
        std::ranges::lower_bound(weights_, random_.uniform() * weights_.back()) - weights_.begin());
    on_hand_.assign(patterns_[chosen].begin(), patterns_[chosen].end());
    std::size_t length = on_hand_.size();
    while (length > 1 && random_.uniform() < corruption_[chosen]) --length;
    random_.choose(on_hand_, length);
  }

  void make_row() {
    constexpr std::size_t kFruitlessDraws = 100;  // the patterns may not have enough items
    const std::size_t length = random_.length(options_.row_length, options_.items);
    start_set();
    for (std::size_t fruitless = 0; current_.size() < length && fruitless < kFruitlessDraws;
         on_hand_.clear()) {
      if (on_hand_.empty()) draw_pattern();
      const auto is_new = [&](Item item) { return held_by_[item] != set_; };
      const auto added = static_cast<std::size_t>(std::ranges::count_if(on_hand_, is_new));
      // A pattern that does not fit goes in anyway half the time, and otherwise opens the next row.
      if (!current_.empty() && current_.size() + added > length && random_.uniform() < 0.5) break;
      for (const Item item : on_hand_) add(item);
      fruitless = added ? 0 : fruitless + 1;
    }
    std::ranges::sort(current_);
  }

  const GenerateOptions& options_;
  detail::Budget& budget_;
  Random random_;
  SetList patterns_;
  std::vector<double> weights_, corruption_;  // the weights are running totals
  std::vector<Item> current_, on_hand_;
  detail::Buffer<std::uint64_t> held_by_;  // by item: the last set that got it
  std::uint64_t set_ = 0;
  detail::Ticker ticker_;
  detail::Charge charge_;
};

}  // namespace

SetList generate(const GenerateOptions& options, const Limits& limits) {
  constexpr std::uint64_t kMostItems = 100'000'000;
  const auto items = static_cast<double>(options.items);
  if (options.items < 1 || options.items > kMostItems)
    throw std::invalid_argument("items must be from 1 to 100,000,000");
  if (!(options.row_length >= 1 && options.row_length <= items))
    throw std::invalid_argument("row_length must be from 1 to the number of items");
  if (!(options.pattern_length >= 1 && options.pattern_length <= items))
    throw std::invalid_argument("pattern_length must be from 1 to the number of items");
  if (options.patterns < 1) throw std::invalid_argument("patterns must be at least 1");
  if (static_cast<double>(options.rows) * (options.row_length + 1) > Dataset::kMaxEntries)
    throw std::invalid_argument("rows times row_length must stay below 4,000,000,000");
  detail::Budget budget(limits);
  return Generator(options, budget).run();
}

}  // namespace zdd
