#include "engines/simulate/portable_math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace unwedge::simulate {
namespace {

constexpr int kFractionBits = 52;
constexpr std::int64_t kExponentBias = 1023;

/// The highest power comes first.
template <std::size_t kCount>
double polynomial(const std::array<double, kCount>& coefficients, double x) {
  double sum = 0;
  for (const double coefficient : coefficients) sum = sum * x + coefficient;
  return sum;
}

double power_of_two(std::int64_t exponent) {
  return std::bit_cast<double>((exponent + kExponentBias) << kFractionBits);
}

}  // namespace

double portable_log(double x) {
  // With x = m * 2^e and m near 1, log m is 2 atanh((m - 1) / (m + 1)), whose series is short.
  constexpr std::array kSeries = {1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1.};
  const std::int64_t exponent =
      (std::bit_cast<std::int64_t>(x * std::numbers::sqrt2) >> kFractionBits) - kExponentBias;
  const double mantissa = x * power_of_two(-exponent);
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return 2 * ratio * polynomial(kSeries, ratio * ratio) + static_cast<double>(exponent) * std::numbers::ln2;
}

double portable_exp(double x) {
  constexpr std::array kSeries = {1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720,
                                  1. / 120,      1. / 24,      1. / 6,      1. / 2,     1.,        1.};
  x = std::clamp(x, -700., 700.);
  const auto exponent = static_cast<std::int64_t>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  return polynomial(kSeries, x - static_cast<double>(exponent) * std::numbers::ln2) * power_of_two(exponent);
}

double normal_quantile(double probability) {
  // The coefficients of Peter Acklam's rational approximation.
  constexpr std::array kCentreAbove = {-3.969683028665376e+01, 2.209460984245205e+02,  -2.759285104469687e+02,
                                       1.383577518672690e+02,  -3.066479806614716e+01, 2.506628277459239e+00};
  constexpr std::array kCentreBelow = {-5.447609879822406e+01, 1.615858368580409e+02,  -1.556989798598866e+02,
                                       6.680131188771972e+01,  -1.328068155288572e+01, 1.};
  constexpr std::array kTailAbove = {-7.784894002430293e-03, -3.223964580411365e-01, -2.400758277161838e+00,
                                     -2.549732539343734e+00, 4.374664141464968e+00,  2.938163982698783e+00};
  constexpr std::array kTailBelow = {7.784695709041462e-03, 3.224671290700398e-01, 2.445134137142996e+00,
                                     3.754408661907416e+00, 1.};
  constexpr double kTail = 0.02425;
  const double outside = std::min(probability, 1 - probability);
  if (outside >= kTail) {
    const double offset = probability - 0.5;
    return offset * polynomial(kCentreAbove, offset * offset) / polynomial(kCentreBelow, offset * offset);
  }
  const double root = std::sqrt(-2 * portable_log(outside));
  const double lower = polynomial(kTailAbove, root) / polynomial(kTailBelow, root);
  return probability < 0.5 ? lower : -lower;
}

}  // namespace unwedge::simulate
