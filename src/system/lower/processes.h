#pragma once

#include "system/lower/draft.h"
#include "system/lower/flow.h"
#include "system/lower/scope.h"

namespace unwedge::lower {

/// Adds the process and a step for each of its moves.
void lower_process(Draft& draft, const ScopedMember& scoped, ProcessVariables& process_vars,
                   const Flow& flow);

}  // namespace unwedge::lower
