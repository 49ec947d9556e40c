#pragma once

#include "commands/graph/result.h"
#include "system/system.h"

namespace unwedge {

/// Which component's steps test, and which write, another's variables. Steps that a check would never take
/// are left out: remedies, faults that are not allowed, and steps that constants rule out.
/// Throws InputError if there is nothing to draw.
DependencyGraph dependencies_of(const System& system);

}  // namespace unwedge
