#include "rules/fisher.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "runtime/bisect.hpp"

namespace zdd::detail {
namespace {

constexpr double kNegligible = 1e-15, kTurn = 2 * std::numbers::pi;

/// log n! - log(sqrt(2 pi n) (n / e)^n), by Stirling's series where that has converged.
double stirling_error(double n) {
  static const auto of_small = [] {
    std::array<double, 32> errors = {};
    double factorial = 1;
    for (std::size_t i = 1; i < errors.size(); ++i) {
      const auto k = static_cast<double>(i);
      errors[i] = std::log((factorial *= k) / std::sqrt(kTurn * k) / std::pow(k, k)) + k;
    }
    return errors;
  }();
  if (n < of_small.size()) return of_small[static_cast<std::size_t>(n)];
  const double r = 1 / n, rr = r * r;
  return r * (1. / 12 - rr * (1. / 360 - rr * (1. / 1260)));
}

/// observed log(observed / expected) - surplus, where surplus = observed - expected. The two terms
/// nearly cancel where the surplus is small, and the series has only what is left.
double deviance(double observed, double expected, double surplus) {
  if (observed == 0) return expected;
  const double v = surplus / (observed + expected), vv = v * v;
  if (vv > 1e-3) return observed * std::log(observed / expected) - surplus;
  return v *
         (surplus + 2 * observed * vv * (1. / 3 + vv * (1. / 5 + vv * (1. / 7 + vv * (1. / 9)))));
}

/// The tables with the margins of one, by how many steps their `both` lies above its own.
class Tail {
 public:
  explicit Tail(const Table& t)
      : cells_{real(t.both), real(t.neither), real(t.first_only), real(t.second_only)} {
    const Count first = t.both + t.first_only, second = t.both + t.second_only,
                total = first + t.second_only + t.neither;
    const double n = real(total), a = real(first), b = real(total - first), c = real(second),
                 d = real(total - second);
    expected_ = {a * c / n, b * d / n, a * d / n, b * c / n};
    excess_ = t.excess();
    surplus_ = excess_ / n;
    margins_ = kTurn * kTurn * kTurn * a * b * c * d / n;
    margins_error_ = stirling_error(a) + stirling_error(b) + stirling_error(c) + stirling_error(d) -
                     stirling_error(n);
  }

  /// The log of the chance of this table or one beyond it. The first must be the likeliest.
  double log_chance() const {
    constexpr double kSmoothWidth = 200;
    // About how many steps it takes for the terms to fall by a factor of e.
    const double spread =
        1 / std::sqrt(1 / cells_[0] + 1 / cells_[1] + 1 / cells_[2] + 1 / cells_[3]);
    const double width = spread < kSmoothWidth ? spread : 1 / (1 / spread + std::abs(slope()));
    return log_first() + std::log(width < kSmoothWidth ? sum_by_terms() : sum_by_integral(width));
  }

  /// The hypergeometric formula with each factorial in Stirling's form. The large parts cancel on
  /// paper, and leave the deviances (Loader, "Fast and accurate computation of binomial
  /// probabilities", 2000).
  double log_first() const {
    double roots = margins_, rest = margins_error_;
    for (std::size_t i = 0; i < 4; ++i) {
      if (cells_[i] > 0) roots /= kTurn * cells_[i];
      rest -= stirling_error(cells_[i]) + deviance(cells_[i], expected_[i], kSigns[i] * surplus_);
    }
    return std::log(roots) / 2 + rest;
  }

 private:
  static constexpr double kSigns[] = {1, 1, -1, -1};

  static double real(Count count) { return static_cast<double>(count); }

  /// The log of a term over the first, in the same form, where all cells are large.
  double log_ratio(double steps) const {
    double log = steps * std::log1p(-excess_ / (cells_[0] * cells_[1]));
    for (std::size_t i = 0; i < 4; ++i) {
      const double change = kSigns[i] * steps, cell = cells_[i] + change;
      log -= deviance(cell, cells_[i], change) + std::log1p(change / cells_[i]) / 2 +
             stirling_error(cell) - stirling_error(cells_[i]);
    }
    return log;
  }

  /// Of `log_ratio`, half a step before the first table.
  double slope() const {
    return std::log((cells_[2] + 1) * (cells_[3] + 1) / (cells_[0] * cells_[1]));
  }

  // Both give the sum in units of its first term.

  double sum_by_terms() const {
    auto [both, neither, first_only, second_only] = cells_;
    double sum = 0;
    for (double term = 1; term > kNegligible * sum;) {
      sum += term;
      term *= first_only-- * second_only-- / (++both * ++neither);
    }
    return sum;
  }

  /// Billions of terms that change slowly add up to their integral from -1/2, with the first
  /// correction of Euler and Maclaurin. Gauss's rule of five points takes half a `width` at a time.
  double sum_by_integral(double width) const {
    constexpr double kPoints[] = {-0.906179845938664, -0.538469310105683, 0, 0.538469310105683,
                                  0.906179845938664};
    constexpr double kWeights[] = {0.236926885056189, 0.478628670499366, 0.568888888888889,
                                   0.478628670499366, 0.236926885056189};
    const auto term = [&](double steps) { return std::exp(log_ratio(steps)); };
    const double radius = width / 4;
    double sum = term(-0.5) * slope() / 24, part = 1;
    for (double middle = radius - 0.5; part > kNegligible * sum; middle += 2 * radius) {
      part = 0;
      for (std::size_t i = 0; i < 5; ++i) part += kWeights[i] * term(middle + radius * kPoints[i]);
      sum += part *= radius;
    }
    return sum;
  }

  std::array<double, 4> cells_, expected_;  // the two that rise, then the two that fall
  double excess_, surplus_, margins_, margins_error_;
};

/// Tables that are mirror images of each other get the very same number, and so tie.
double log_tail(const Table& t) {
  const auto [both, neither] = std::minmax(t.both, t.neither);
  const auto [first_only, second_only] = std::minmax(t.first_only, t.second_only);
  return std::min(0.0, Tail({both, first_only, second_only, neither}).log_chance());
}

}  // namespace

double Table::excess() const {
  __extension__ using Wide = __int128;
  return static_cast<double>(Wide{both} * neither - Wide{first_only} * second_only);
}

double Chance::value() const { return is_complement ? 1 - std::exp(log) : std::exp(log); }

double Chance::log_value() const { return is_complement ? std::log1p(-std::exp(log)) + 0.0 : log; }

double Chance::log_odds() const {
  const double odds = std::rint((log - std::log1p(-std::exp(log))) * 0x1p34) * 0x1p-34;
  return is_complement ? -odds : odds;
}

double log_likelihood(const Table& t) { return Tail(t).log_first(); }

Chance fisher_greater(Table t) {
  if (t.both == 0 || t.neither == 0) return {-INFINITY, true};  // it cannot be less
  if (t.excess() > 0) return {log_tail(t), false};
  // The other tail is the one that falls away. It is the upper one of the table with a side
  // negated.
  return {log_tail({t.first_only + 1, t.both - 1, t.neither - 1, t.second_only + 1}), true};
}

Chance fisher_two_sided(Table t) {
  if (t.excess() == 0) return {-INFINITY, true};
  const auto negated = [](Table u) {
    return Table{u.first_only, u.both, u.neither, u.second_only};
  };
  if (t.excess() < 0) t = negated(t);
  // The other tail starts some steps down, past the mean, at the first table that is no likelier.
  const auto lowered = [&](Count steps) {
    return negated(
        {t.both - steps, t.first_only + steps, t.second_only + steps, t.neither - steps});
  };
  const double own = Tail(t).log_first();
  const auto is_in_tail = [&](Count steps) {
    return lowered(steps).excess() >= 0 && is_no_likelier(Tail(lowered(steps)).log_first(), own);
  };
  const Count most = std::min(t.both, t.neither);
  if (!is_in_tail(most)) return {log_tail(t), false};
  const Count steps = first_passing(1, most, is_in_tail);
  if (steps == 1) return {-INFINITY, true};
  const auto [lower, higher] = std::minmax({log_tail(t), log_tail(lowered(steps))});
  return {std::min(0.0, higher + std::log1p(std::exp(lower - higher))), false};
}

}  // namespace zdd::detail
