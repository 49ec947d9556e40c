#pragma once

#include <string>
#include <vector>

#include "engines/outcome.h"
#include "explore/exploration.h"
#include "report/result.h"

namespace unwedge {

/// What each reduction saved, or why it did not apply.
std::vector<report::ReductionNote> reduction_notes(const Exploration& exploration, Reductions allowed);
report::ReductionNote simplification_note(const Simplification& done);

/// What looked interchangeable and is not, with the reasons.
std::string refusals_of(const Symmetry& symmetry);

}  // namespace unwedge
