#pragma once

// The last move before a hang is usually the kubelet's, and nobody can change that. This looks for the
// decision of the design that lies behind it.

#include <optional>

#include "explain/explanation.h"
#include "system/finding.h"

namespace unwedge {

/// `finding` has its trace, which begins with the steps of `path`, and whatever waits and point of no return
/// are known. Nothing if no part of the design has a hand in it.
std::optional<Blame> find_blame(const System& system, const Path& path, const Explanation& finding);

}  // namespace unwedge
