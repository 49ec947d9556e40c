#pragma once

// From the search's ids to the names of a report.

#include <vector>

#include "commands/conform/follow.h"
#include "commands/conform/observed_graph.h"
#include "commands/conform/result.h"
#include "commands/conform/timeline.h"
#include "kubernetes/audit/history.h"
#include "system/finding.h"

namespace unwedge::conform {

LogEvent as_logged(const kubernetes::audit::Request& request);
/// `before` is the log's snapshot.
LogEvent as_logged(const System& system, const Event& event, const Snapshot& before);
/// The events along a way, one for each level after the first, with the steps that explain them.
std::vector<LogEvent> as_logged(const ObservedGraph& graph, const std::vector<Visit>& way);

Path path_along(const ObservedGraph& graph, const std::vector<Visit>& way);

}  // namespace unwedge::conform
