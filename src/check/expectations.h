#pragma once

#include "check/check.h"

namespace unwedge {

/// The system that an `expect` line is about: with its settings, and only its property if it names one.
/// Throws InputError.
System system_for(const Input& input, const Selection& selection, const Expectation& expectation);

/// Runs every `expect` line of the selected scenarios.
report::TestReport test_all(const Selection& selection, const CheckOptions& options);

}  // namespace unwedge
