#pragma once

#include <cstdint>
#include <vector>

#include "commands/simulate/sample.h"

namespace unwedge::testing {

/// A simulator that follows the manual word for word: the interpreter tries every guard after every step, and
/// each enabled step has a clock of its own, drawn by the standard library.
simulate::TimedPath naive_run(const System& system, std::uint64_t seed, std::size_t most_steps);

/// The largest gap between two samples' cumulative shares, over its scale under the Kolmogorov-Smirnov law.
/// Samples of one distribution exceed 2.7 about once in a million.
double ks_score(std::vector<double> first, std::vector<double> second);

}  // namespace unwedge::testing
