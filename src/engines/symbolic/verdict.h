#pragma once

#include <functional>

#include "engines/engine.h"
#include "engines/outcome.h"
#include "engines/symbolic/encoding.h"

namespace unwedge::symbolic {

/// Answers the query stage by stage. If a limit throws, `outcome` has what was done before it, and its
/// verdict is still Incomplete. `may_stop_at_hang` says that no state is invalid or breaks an invariant, and
/// that the states need not all be counted. Throws WiderDomains too.
void decide(Encoding& encoding, const Query& query, const std::function<bool()>& may_stop_at_hang,
            Outcome& outcome);

}  // namespace unwedge::symbolic
