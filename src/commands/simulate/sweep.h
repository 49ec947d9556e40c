#pragma once

#include <string>
#include <vector>

#include "engines/simulate/distribution.h"

namespace unwedge::simulate {

/// The name that sweeps the horizon, where no option has it.
inline constexpr const char* kHorizonName = "horizon";

struct Sweep {
  std::string name;
  std::vector<std::string> values;
};

// These throw InputError.
/// `values` is "A..B" or "A..B:STEP", of whole numbers or of durations, or a list such as "a,b,c".
Sweep parse_sweep(const std::string& name, const std::string& values);
Time parse_horizon(const std::string& text);

}  // namespace unwedge::simulate
