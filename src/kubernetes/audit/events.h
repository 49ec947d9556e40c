#pragma once

#include <functional>

#include "kubernetes/audit/lines.h"
#include "kubernetes/audit/write.h"

namespace unwedge::kubernetes::audit {

/// Calls `visit` for each completed write to an object that has the resource and the name of a binding. Fills
/// in what `history` says of the log as a whole.
void for_each_write(Lines& lines, const AuditView& view, History& history,
                    const std::function<void(Write)>& visit);

}  // namespace unwedge::kubernetes::audit
