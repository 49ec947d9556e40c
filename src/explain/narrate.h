#pragma once

// From a system's ids to the names and values of a report.

#include <optional>
#include <string>
#include <vector>

#include "explain/explanation.h"
#include "system/finding.h"

namespace unwedge {

StepRef refer_to(const System& system, StepId step);
PropertyRef refer_to(const System& system, PropertyId property);

/// Each name once, since the copies of a step share theirs.
std::vector<std::string> names_of(const System& system, const std::vector<StepId>& steps);

/// A step without its changes.
TraceStep narrate(const System& system, StepId step);
/// Replays the path in the interpreter, and says what each step changed.
std::vector<TraceStep> narrate(const System& system, const Path& path);
/// Gives the finding its start and its trace.
void add_path(const System& system, const Path& path, Explanation& reported);
/// Confirms the finding with the interpreter, and gives its property, trace and error.
Explanation narrate(const System& system, const Finding& finding);

/// A variable's value as a report shows it. Absent unless a user declared the variable.
std::optional<Binding> visible_value(const System& system, VariableId variable, Value value);
/// The variables that users declared. Process positions and fault budgets are left out.
std::vector<Binding> visible_values(const System& system, const State& state);

}  // namespace unwedge
