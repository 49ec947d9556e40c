#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "system/system.h"

namespace unwedge::simulate {

/// Nanoseconds of virtual time.
using Time = std::int64_t;

/// The latest horizon and the longest delay, so that their sum cannot overflow.
constexpr Time kLongestTime = Time{1} << 61;

/// A delay, as a rising function of a uniform draw. So the least of many draws gives the least delay.
class Distribution {
 public:
  /// Not for a back-off. Bounds cut a distribution off, and the rest keeps its proportions.
  explicit Distribution(const Delay& delay);

  /// `rank` is strictly between 0 and 1.
  Time at(double rank) const {
    if (shape_ != Delay::Shape::Uniform) return shaped_at(rank);
    return std::min(latest_, earliest_ + static_cast<Time>(rank * static_cast<double>(latest_ - earliest_)));
  }

 private:
  Time shaped_at(double rank) const;
  double unbounded_at(double rank) const;
  double rank_of(Time time) const;

  Delay::Shape shape_;
  Time earliest_;
  Time latest_;
  double centre_;
  double spread_;
  double lowest_rank_ = 0;
  double highest_rank_ = 1;
};

/// What a step takes the first time, the second, and so on. The last goes on for ever.
std::vector<Distribution> attempts_of(const Delay& delay);

}  // namespace unwedge::simulate
