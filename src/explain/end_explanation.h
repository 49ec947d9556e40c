#pragma once

// The part of a hang's explanation that needs only its end, whichever engine found that.

#include "explain/explanation.h"
#include "explain/hang.h"
#include "explain/waits.h"
#include "explain/write_index.h"
#include "system/finding.h"

namespace unwedge {

void add_waits(Waits waits, Explanation& reported);

/// Adds what repeats in the end, and what is waited for there or undoes the goal. `path` leads into it.
void explain_waits_and_repeats(const System& system, const Hang& hang, const Path& path, WriteIndex& writes,
                               Explanation& reported);

/// For a limit that came after the finding.
Warning explanation_cut_short();
Warning no_return_not_sought();

}  // namespace unwedge
