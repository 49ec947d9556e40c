#pragma once

#include <string>
#include <vector>

#include "commands/check/result.h"
#include "engines/explicit/exploration.h"
#include "engines/explicit/reduce/reductions.h"
#include "engines/explicit/reduce/symmetry.h"
#include "engines/outcome.h"

namespace unwedge {

/// What each reduction saved, or why it did not apply.
std::vector<ReductionNote> reduction_notes(const Exploration& exploration, Reductions allowed);
ReductionNote simplification_note(const Simplification& done);

/// What looked interchangeable and is not, with the reasons.
std::string refusals_of(const Symmetry& symmetry);

}  // namespace unwedge
