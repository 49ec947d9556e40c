#pragma once

// When a run is over, and how it ended.
//
// A hang is seldom silent, and a healthy controller polls for ever, so waiting for silence would take every
// run to its horizon. Instead, each time a run has doubled its length, the monitor asks what may yet happen
// in any order. If the answer leaves one outcome, the run is over. A run is stuck only if nothing is enabled
// or such an answer puts a goal out of reach; one that merely meets its horizon is slow.

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "commands/simulate/forecaster.h"
#include "commands/simulate/result.h"
#include "engines/simulate/distribution.h"
#include "engines/simulate/run.h"
#include "system/system.h"

namespace unwedge::simulate {

struct RunLimits {
  Time horizon = 0;
  std::uint64_t most_steps = 0;
  std::uint64_t most_states = 0;  ///< Of one look ahead.
};

struct RunResult {
  enum class Stop { Failure, Silence, Decided, Horizon, StepLimit, Standstill };

  RunEnding ending = RunEnding::Ok;
  Stop stop = Stop::Silence;
  std::optional<PropertyId> property;
};

/// Threads may share one.
class RunMonitor {
 public:
  RunMonitor(const System& system, RunLimits run_limits, const Limits& limits);

  /// Plays a run that has been started. Throws LimitReached.
  RunResult play(Run& run);
  const RunLimits& limits() const { return limits_; }

 private:
  std::optional<RunResult> foregone(const Run& run);
  std::optional<RunResult> foregone(const Run& run, const Forecast& forecast) const;
  RunResult at_stop(const Run& run, RunResult::Stop stop);
  std::optional<RunResult> hang_in(const Run& run, const Forecast& forecast, RunResult::Stop stop) const;

  const System& system_;
  RunLimits limits_;
  Budget budget_;
  std::vector<PropertyId> aims_;  ///< The goals and the `recurring` properties.
  Forecaster with_faults_;
  Forecaster without_faults_;
};

}  // namespace unwedge::simulate
