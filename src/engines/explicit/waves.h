#pragma once

// Two things depend on where the ends are, and are added to a finished search, which then goes on.
//
// A timeout stands for a timer that is long beside the system's other work, so it is enabled only in a quiet
// state: one in an end of the system without timeouts. "When nothing else is enabled" would be wrong, since
// a reconcile loop always is. So each wave finds the ends among its new states, and marks them quiet.
//
// Partial order could go round a loop for ever and put the other steps off: see stubborn.h. So each wave
// finds the loops that its new states cannot leave, and takes every step at one state of each. Once own steps
// lead from everywhere to such a state, each end of the reduced graph lies within a true end, and taking
// every step throughout it brings in the rest.

#include <span>

#include "engines/explicit/batch.h"
#include "engines/explicit/search.h"
#include "engines/explicit/state_space.h"
#include "engines/explicit/state_store.h"

namespace unwedge {

/// Searches until the space is complete or has its alarm, adding to the `quiet` and `full` stores that the
/// space was made with. Throws LimitReached.
void search_in_waves(StateSpace& state_space, const SearchOptions& options, bool needs_ends,
                     StateStore& quiet, StateStore& full);

/// Whether partial order left a step out in any of the states.
bool is_pruned(Batch& batch, const StateSpace& state_space, std::span<const StateId> states);

}  // namespace unwedge
