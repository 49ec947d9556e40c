#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "system/finding.h"

namespace unwedge::simulate {

struct TimedPath {
  Path path;
  std::vector<std::chrono::nanoseconds> times;  ///< When each step fired.
};

/// One seeded run, up to `most_steps` steps. It stops early if nothing is enabled, an invariant breaks, or
/// the next step or a guard is invalid.
///
/// A timeout is a step like any other, with its delay. An allowed fault fires only if it has a delay or a
/// rate. Steps that are due at the same instant go in a random order.
TimedPath sample_run(const System& system, std::uint64_t seed, std::size_t most_steps);

}  // namespace unwedge::simulate
