#pragma once

#include <span>

#include "engines/explicit/compiled_system.h"
#include "system/finding.h"

namespace unwedge {

/// The path of the original system that a path of the reduced one stands for. It starts in one of `starts`,
/// or in an initial state if there are none.
Path lift(const CompiledSystem& model, std::span<const State> starts, const Path& reduced);

/// Makes a loop that closes in the sliced system close in the original, by going round it often enough.
void close_loop(const System& original, Finding& finding);

}  // namespace unwedge
