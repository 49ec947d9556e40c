#pragma once

#include <span>

#include "kube/audit/history.h"
#include "report/result.h"

namespace unwedge::conform {

/// Puts the cluster's own names for bound objects into the commands of the finding's workarounds.
void use_real_names(const System& system, std::span<const kube::audit::Observation> observations,
                    report::Finding& finding);

}  // namespace unwedge::conform
