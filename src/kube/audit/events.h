#pragma once

#include <functional>

#include "kube/audit/lines.h"
#include "kube/audit/write.h"

namespace unwedge::kube::audit {

/// Calls `visit` for each completed write to an object that has the resource and the name of a binding. Fills
/// in what `history` says of the log as a whole.
void for_each_write(Lines& lines, const AuditView& view, History& history,
                    const std::function<void(Write)>& visit);

}  // namespace unwedge::kube::audit
