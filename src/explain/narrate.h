#pragma once

// From a system's ids to the names and values of a report.

#include <vector>

#include "report/result.h"
#include "system/finding.h"

namespace unwedge {

report::StepRef refer_to(const System& system, StepId step);
report::PropertyRef refer_to(const System& system, PropertyId property);

/// A step without its changes.
report::TraceStep narrate(const System& system, StepId step);
/// Replays the path in the interpreter, and says what each step changed.
std::vector<report::TraceStep> narrate(const System& system, const Path& path);
/// Confirms the finding with the interpreter, and gives its property, trace and error.
report::Finding narrate(const System& system, const Finding& finding);

/// The variables that users declared. Process positions and fault budgets are left out.
std::vector<report::Binding> visible_values(const System& system, const State& state);

}  // namespace unwedge
