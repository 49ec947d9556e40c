#pragma once

#include "system/lower/flow.h"

namespace unwedge::lower {

/// Adds the process and a step for each of its moves.
void lower_process(Draft& draft, const ScopedMember& scoped, const ProcessVariables& process_vars,
                   const Flow& flow);

}  // namespace unwedge::lower
