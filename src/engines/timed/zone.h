#pragma once

// A zone is a set of clock values, given by an upper bound on each difference of two clocks (Dill, 1989).
// Clock 0 always shows zero, so bounds on one clock are differences too. Every bound is kept as tight as the
// others imply, which makes inclusion a comparison of entries. Bounds and values are whole numbers, and for
// those the tight form is exact: each bound is met by some point of the zone.

#include <cstdint>
#include <vector>

#include "engines/timed/bounds.h"

namespace unwedge::timed {

using Clock = std::uint32_t;
/// A value for each clock, clock 0 included.
using Point = std::vector<Ticks>;
/// For each clock of one state, the same step's clock in another, or 0 if it does not run on between them.
using ClockMap = std::vector<Clock>;

constexpr Ticks sum(Ticks a, Ticks b) {
  return a == kForever || b == kForever ? kForever : a + b;
}

/// Once an operation has said that a zone is empty, the zone must not be used.
class Zone {
 public:
  explicit Zone(const Point& point);
  /// Every value from zero up.
  static Zone any(std::size_t clocks);

  Clock clocks() const { return clocks_; }
  std::size_t bytes() const { return sizeof(Zone) + bounds_.size() * sizeof(Ticks); }
  /// The most that clock i can be ahead of clock j.
  Ticks at(Clock i, Clock j) const { return bounds_[std::size_t{i} * clocks_ + j]; }

  // These return whether anything is left.
  bool constrain(Clock i, Clock j, Ticks bound);
  bool keep_between(Clock clock, Ticks low, Ticks high) {
    return constrain(0, clock, -low) && constrain(clock, 0, high);
  }
  bool intersect(const Zone& other);

  bool includes(const Zone& other) const;
  /// False only if the two have no point in common.
  bool may_meet(const Zone& other) const;
  bool contains(const Point& point) const { return includes(Zone(point)); }
  /// Appends zones that make up this one without `other`. If the two have no point in common, it only
  /// returns false.
  bool subtract(const Zone& other, std::vector<Zone>& rest) const;
  /// The point with the lowest values.
  Point lowest() const;

  /// Becomes the least zone that includes both.
  void widen(const Zone& other);
  /// Adds what follows, or what went before, as time passes.
  void elapse();
  void rewind();
  /// Adds every higher value of the clock, or every other value.
  void raise(Clock clock);
  void forget(Clock clock);
  /// Adds `least` or more to all the chosen clocks alike, and keeps the bounds among them and among the rest.
  void postpone(const ClockMap& chosen, Ticks least);

  /// Clock i of the result is clock carry[i] of this zone.
  Zone carried(const ClockMap& carry) const;
  /// With every value negated.
  Zone mirrored() const;

 private:
  Ticks& entry(Clock i, Clock j) { return bounds_[std::size_t{i} * clocks_ + j]; }

  Clock clocks_;
  std::vector<Ticks> bounds_;
};

}  // namespace unwedge::timed
