#pragma once

#include <vector>

#include "commands/check/check.h"
#include "commands/compare/result.h"
#include "commands/inputs.h"
#include "system/system.h"

namespace unwedge {

/// Checks every scenario of the baseline and of the proposal, as load_compared() gives them, and pairs them
/// by name. Throws InputError if the two are the same.
CompareReport compare(const Selection& selection, const std::vector<Setting>& proposed,
                      const CheckOptions& options);

}  // namespace unwedge
