#pragma once

// From the search's ids to the names of a report.

#include "conform/follow.h"
#include "report/conform/conformance.h"
#include "system/finding.h"

namespace unwedge::conform {

report::LogEvent retell(const kube::audit::Request& request);
/// `before` is the log's picture.
report::LogEvent retell(const System& system, const Event& event, const Picture& before);
/// The events along a way, one for each level after the first, with the steps that explain them.
std::vector<report::LogEvent> retell(const Moves& moves, const std::vector<Visit>& way);

Path path_along(const Moves& moves, const std::vector<Visit>& way);

}  // namespace unwedge::conform
