#pragma once

#include <span>

#include "explain/explanation.h"
#include "kubernetes/audit/history.h"
#include "system/system.h"

namespace unwedge::conform {

/// Puts the cluster's own names for bound objects into the commands of the finding's workarounds.
void use_real_names(const System& system, std::span<const kubernetes::audit::Observation> observations,
                    Explanation& finding);

}  // namespace unwedge::conform
