#pragma once

#include "check/check.h"
#include "report/comparison.h"

namespace unwedge {

/// Checks every scenario of the baseline and of the proposal, as load_sides() gives them, and pairs them
/// by name. Throws InputError if the two are the same.
report::CompareReport compare(const Selection& selection, const std::vector<Setting>& proposed,
                              const CheckOptions& options);

}  // namespace unwedge
