#include "engines/simulate/distribution.h"

#include "engines/simulate/portable_math.h"

namespace unwedge::simulate {

Distribution::Distribution(const Delay& delay)
    : shape_(delay.shape),
      earliest_(std::min(delay.earliest.count(), kLongestTime)),
      latest_(std::min(delay.latest.count(), kLongestTime)),
      centre_(static_cast<double>(delay.centre.count())),
      spread_(static_cast<double>(delay.spread.count())) {
  if (shape_ == Delay::Shape::Uniform) return;
  if (shape_ == Delay::Shape::LogNormal) spread_ = portable_log(spread_ / centre_) / normal_quantile(0.99);
  lowest_rank_ = rank_of(earliest_);
  highest_rank_ = rank_of(latest_);
}

double Distribution::unbounded_at(double rank) const {
  constexpr double kEdge = 0x1p-53;
  rank = std::clamp(rank, kEdge, 1 - kEdge);
  if (shape_ == Delay::Shape::Exponential) return -centre_ * portable_log(1 - rank);
  const double deviation = spread_ * normal_quantile(rank);
  return shape_ == Delay::Shape::Normal ? centre_ + deviation : centre_ * portable_exp(deviation);
}

double Distribution::rank_of(Time time) const {
  double low = 0;
  double high = 1;
  for (int bit = 0; bit < 53; ++bit) {
    const double middle = (low + high) / 2;
    (unbounded_at(middle) < static_cast<double>(time) ? low : high) = middle;
  }
  return low;
}

Time Distribution::shaped_at(double rank) const {
  const double drawn = unbounded_at(lowest_rank_ + rank * (highest_rank_ - lowest_rank_));
  return std::clamp(static_cast<Time>(std::clamp(drawn, 0., static_cast<double>(kLongestTime))), earliest_,
                    latest_);
}

std::vector<Distribution> attempts_of(const Delay& delay) {
  if (delay.shape != Delay::Shape::Backoff) return {Distribution(delay)};
  std::vector<Distribution> attempts;
  for (auto wait = delay.earliest; wait < delay.latest; wait *= 2) attempts.emplace_back(Delay{wait, wait});
  attempts.emplace_back(Delay{delay.latest, delay.latest});
  return attempts;
}

}  // namespace unwedge::simulate
