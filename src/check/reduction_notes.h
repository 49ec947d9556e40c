#pragma once

#include <string>
#include <vector>

#include "explore/exploration.h"
#include "report/result.h"

namespace unwedge {

/// What each reduction saved, or why it did not apply.
std::vector<report::ReductionNote> reduction_notes(const Exploration& exploration, Reductions allowed);

/// For a search that did not finish: what multiplies the states, and what to try.
std::string advice_on_size(const Exploration& exploration, Reductions allowed);

}  // namespace unwedge
