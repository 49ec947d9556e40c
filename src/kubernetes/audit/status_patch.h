#pragma once

// Managed clusters log a kubelet's reports without their response, so the new status is worked out here.

#include "kubernetes/audit/body.h"

namespace unwedge::kubernetes::audit {

/// Applies the `status` of a strategic merge patch to a pod or a node.
void patch_status(const Body& patch, Body& object);

}  // namespace unwedge::kubernetes::audit
