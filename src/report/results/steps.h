#pragma once

// What a reader is shown of the steps of a finding.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explain/explanation.h"

namespace unwedge::report {

/// The description, with the outcome of a test. May be empty.
std::string step_caption(const TraceStep& step);
/// "fault", "timeout" or "remedy", and empty for what the system does anyway.
std::string_view step_tag(const TraceStep& step);
/// The names of the steps, leaving out the `if` tests of processes.
std::vector<std::string> step_names(const std::vector<TraceStep>& steps);
/// The trace without the changes by which a reconciler's local variables go back to their start as a pass
/// ends. They say nothing to a reader, though whatever rebuilds states needs them.
std::vector<TraceStep> without_resets(const Explanation& finding);
std::optional<std::size_t> no_return_index(const Explanation& finding);

}  // namespace unwedge::report
