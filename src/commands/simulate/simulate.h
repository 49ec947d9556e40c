#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.h"
#include "commands/inputs.h"
#include "commands/shard.h"
#include "commands/simulate/result.h"
#include "commands/simulate/sweep.h"
#include "engines/simulate/distribution.h"
#include "system/system.h"

namespace unwedge::simulate {

struct SimulateOptions {
  static constexpr std::uint64_t kUsualSteps = 10'000'000;

  std::uint64_t runs = 1000;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> only_run;
  Time horizon = std::chrono::nanoseconds(std::chrono::hours(24)).count();
  std::uint64_t most_steps = kUsualSteps;
  /// Of one look ahead. Without, it falls as the system grows.
  std::optional<std::uint64_t> most_states;
  std::vector<Sweep> sweeps;  ///< At most two, whose every combination is a point.
  Shard shard;
  unsigned threads = 1;
  Limits limits;  ///< Its limit on states is not used.
  bool stats = false;
};

struct Simulation {
  SimulationReport report;
  std::string fingerprint;  ///< Of the specs.
};

/// Simulates every selected scenario. Throws InputError.
Simulation simulate_all(const Selection& selection, const SimulateOptions& options);

/// One system, with no sweep. Throws InputError if it has no property.
SimulatedScenario simulate_system(const System& system, const SimulateOptions& options);

}  // namespace unwedge::simulate
