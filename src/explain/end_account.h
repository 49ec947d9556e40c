#pragma once

// The part of a hang's explanation that needs only its end, whichever engine found that.

#include "explain/hang.h"
#include "explain/waits.h"

namespace unwedge {

void add_waits(Waits waits, Explanation& told);

/// Adds what repeats in the end, and what is waited for there or undoes the goal. `path` leads into it.
void tell_end(const System& system, const Hang& hang, const Path& path, Writes& writes, Explanation& told);

/// For a limit that came after the finding.
Warning explanation_cut_short();
Warning no_return_not_sought();

}  // namespace unwedge
