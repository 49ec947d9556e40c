#pragma once

// What durations mean to a timed check. Like the interpreter, this is written to be read, and it replays
// every timed trace before a user sees one.

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system/finding.h"

namespace unwedge::timed {

/// Whole nanoseconds, so "less than t" is "at most t - 1" and no bound is ever strict.
using Ticks = std::int64_t;
/// No bound. Sums of a few such values still fit.
constexpr Ticks kForever = std::numeric_limits<Ticks>::max() / 4;
/// Ten years: the longest bound that a timed check takes.
constexpr Ticks kLongest = Ticks{10} * 365 * 24 * 3600 * 1'000'000'000;

/// The values of its clock at which a step may fire.
struct FiringInterval {
  Ticks earliest = 0;
  Ticks latest = kForever;
  bool is_forced = false;  ///< Time cannot pass `latest` while the step is enabled. Never true of a fault.

  /// The most that the clock can show.
  Ticks limit() const { return is_forced ? latest : kForever; }
  /// If the step is not forced, its clock's values from this one on are all alike.
  Ticks saturation() const { return latest == kForever ? earliest : latest + 1; }
};

FiringInterval bounds_of(const System& system, const Step& step);
/// "30s", "1s..30s" or "1s or more".
std::string describe(const FiringInterval& bounds);

/// The clocks of one run.
struct ClockValuation {
  Ticks now = 0;
  std::map<StepId, Ticks> started;  ///< For each enabled step.

  /// Starts and stops clocks, on coming to the state.
  void enter(const System& system, const State& state);
  /// Why the step cannot be the next to fire, at that time. Empty if it can.
  std::string objection(const System& system, StepId step, Ticks time) const;
  void fire(const System& system, StepId step, Ticks time, const State& next);

  friend auto operator<=>(const ClockValuation&, const ClockValuation&) = default;
};

struct TimedPath {
  Path path;
  std::vector<Ticks> times;  ///< Of each step, from the start.
};

/// The index of the first step that comes too early, too late, or after another step's time was up.
std::optional<std::size_t> first_untimely(const System& system, const TimedPath& timed);

}  // namespace unwedge::timed
