#pragma once

// Changes as text: the wiring that makes them, and the words that tell of them.

#include <optional>
#include <string>
#include <vector>

#include "commands/fix/change.h"
#include "commands/fix/edits.h"
#include "commands/fix/result.h"

namespace unwedge::fix {

/// The lines of wiring, added to the file or scenario that declares what they change.
Edits wiring_for(const ChangeCatalog& catalog, const std::vector<Change>& changes);

/// The opposite of the change's condition, as its step's own component would write it, if that can name all
/// that it reads.
std::optional<std::string> local_negation(const ChangeCatalog& catalog, const Change& change);

ProposedChange describe_change(const ChangeCatalog& catalog, const Change& change);

}  // namespace unwedge::fix
