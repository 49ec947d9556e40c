#pragma once

// Changes as text: the wiring that makes them, and the words that tell of them.

#include "repair/change.h"
#include "report/repair/proposals.h"

namespace unwedge::repair {

/// The lines of wiring, added to the file or scenario that declares what they change.
Edits wiring_for(const Material& material, const std::vector<Change>& changes);

/// The change's condition as its step's own component would write it, if that can name all that it reads.
std::optional<std::string> local_condition(const Material& material, const Change& change);

report::ProposedChange describe_change(const Material& material, const Change& change);

}  // namespace unwedge::repair
