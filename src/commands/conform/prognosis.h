#pragma once

// What the spec's properties say of a cluster whose log it explains. A log shows only a part of the state, so
// a claim is certain only if it holds in every state that the log allows.

#include <vector>

#include "commands/conform/follow.h"
#include "commands/conform/log_events.h"
#include "commands/conform/observed_graph.h"
#include "commands/conform/result.h"

namespace unwedge::conform {

/// The visits at the follower's last level. Those that owe no write come first.
std::vector<VisitId> last_visits(const ObservedGraph& graph, const Follower& follower);

/// The follower must have reached the end. Fills in the outlook and what goes with it. Throws LimitReached.
void add_prognosis(ObservedGraph& graph, const Follower& follower, unsigned threads, Conformance& reported);

}  // namespace unwedge::conform
