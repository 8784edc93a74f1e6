#include "zdd/discretize.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "runtime/budget.hpp"

namespace zdd {
namespace {

/// One attribute at a time, as its known samples in ascending order. Entropies are kept multiplied
/// by the number of samples: n H = n log n - sum of c log c over the classes.
class Attribute {
 public:
  explicit Attribute(std::span<const std::uint32_t> classes)
      : classes_(classes), n_log_n_(classes.size() + 1) {
    if (classes.empty()) throw std::invalid_argument("there are no samples");
    n_classes_ = std::size_t{std::ranges::max(classes)} + 1;
    for (std::size_t n = 1; n < n_log_n_.size(); ++n)
      n_log_n_[n] = static_cast<double>(n) * std::log2(static_cast<double>(n));
  }

  void load(std::span<const double> values) {
    samples_.clear();
    for (std::size_t i = 0; i < classes_.size(); ++i)
      if (!std::isnan(values[i])) samples_.push_back({values[i], classes_[i]});
    std::ranges::sort(samples_, {}, &Sample::value);
  }

  std::vector<double> mdl_points(detail::Ticker& ticker) const {
    std::vector<double> points;
    for (std::vector<Samples> pending = {samples_}; !pending.empty();) {
      const Samples part = pending.back();
      pending.pop_back();
      ticker.tick(16 * part.size() + n_classes_);
      const std::size_t at = best_split(part);
      if (at == 0 || !pays(part, at)) continue;
      const double below = part[at - 1].value, above = part[at].value,
                   middle = std::midpoint(below, above);
      points.push_back(middle < above ? middle : below);
      pending.insert(pending.end(), {part.first(at), part.subspan(at)});
    }
    std::ranges::sort(points);
    return points;
  }

  double gain(std::span<const double> points) const {
    Samples rest = samples_;
    double removed = describe(rest).entropy;
    for (const double point : points) {
      const auto size = static_cast<std::size_t>(
          std::ranges::upper_bound(rest, point, {}, &Sample::value) - rest.begin());
      removed -= describe(rest.first(size)).entropy;
      rest = rest.subspan(size);
    }
    // Rounded, so that gains that are equal but for the order of their sums tie.
    const double bits = (removed - describe(rest).entropy) / static_cast<double>(classes_.size());
    return std::round(bits * 1e12) / 1e12;
  }

 private:
  struct Sample {
    double value;
    std::uint32_t label;
  };
  using Samples = std::span<const Sample>;

  struct Description {
    double entropy;  // times the number of samples
    double classes;  // that occur
  };

  std::vector<std::size_t> tally(Samples part) const {
    std::vector<std::size_t> counts(n_classes_);
    for (const Sample& sample : part) ++counts[sample.label];
    return counts;
  }

  Description describe(Samples part) const {
    Description description = {n_log_n_[part.size()], 0};
    for (const std::size_t count : tally(part)) {
      description.entropy -= n_log_n_[count];
      description.classes += count > 0;
    }
    return description;
  }

  /// The number of samples below the cut that leaves the least entropy; 0 if there is no cut.
  std::size_t best_split(Samples part) const {
    const double tie = 1e-12 * n_log_n_[part.size()];
    std::vector<std::size_t> below(n_classes_), above = tally(part);
    double class_terms = 0, least = INFINITY;
    std::size_t best = 0;
    for (std::size_t at = 1; at < part.size(); ++at) {
      const std::size_t b = ++below[part[at - 1].label], a = --above[part[at - 1].label];
      class_terms += n_log_n_[b] - n_log_n_[b - 1] + n_log_n_[a] - n_log_n_[a + 1];
      const double entropy = n_log_n_[at] + n_log_n_[part.size() - at] - class_terms;
      if (part[at - 1].value < part[at].value && entropy < least - tie) least = entropy, best = at;
    }
    return best;
  }

  /// The criterion: n Gain > log(n - 1) + log(3^k - 2) - (k H - k1 H1 - k2 H2).
  bool pays(Samples part, std::size_t at) const {
    const Description whole = describe(part), low = describe(part.first(at)),
                      high = describe(part.subspan(at));
    const auto n = static_cast<double>(part.size()), n_low = static_cast<double>(at);
    const double codings =
        whole.classes * std::log2(3) + std::log2(1 - 2 * std::pow(3, -whole.classes));
    const double saved = whole.classes * whole.entropy / n - low.classes * low.entropy / n_low -
                         high.classes * high.entropy / (n - n_low);
    return whole.classes > 1 &&
           whole.entropy - low.entropy - high.entropy > std::log2(n - 1) + codings - saved;
  }

  std::span<const std::uint32_t> classes_;
  std::size_t n_classes_;
  std::vector<double> n_log_n_;
  std::vector<Sample> samples_;
};

}  // namespace

std::vector<Cuts> mdl_cuts(std::span<const double> values, std::span<const std::uint32_t> classes,
                           const Limits& limits) {
  Attribute attribute(classes);
  if (values.size() % classes.size() != 0)
    throw std::invalid_argument("each attribute needs a value for every sample");
  detail::Budget budget(limits);
  detail::Ticker ticker(budget);
  std::vector<Cuts> cuts;
  for (; !values.empty(); values = values.subspan(classes.size())) {
    attribute.load(values);
    std::vector<double> points = attribute.mdl_points(ticker);
    cuts.push_back({points, attribute.gain(points)});
  }
  return cuts;
}

double information_gain(std::span<const double> values, std::span<const std::uint32_t> classes,
                        std::span<const double> points) {
  if (values.size() != classes.size())
    throw std::invalid_argument("the attribute needs a value for every sample");
  Attribute attribute(classes);
  attribute.load(values);
  return attribute.gain(points);
}

}  // namespace zdd
