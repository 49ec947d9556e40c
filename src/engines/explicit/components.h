#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engines/explicit/state_graph.h"
#include "engines/explicit/state_store.h"

namespace unwedge {

/// The members of a strongly connected component of the system's own steps, in order of id.
using ComponentVisitor = std::function<void(std::span<const StateId>)>;

/// Visits every end whose states have ids from `first` on and are all expanded. No own step may lead
/// from below `first` to above it.
///
/// An end's highest state has no own step to a higher one, and the search has marked the few states of
/// which that is true. They are taken from the highest down. By then every end with a higher state has been
/// found, so a depth-first walk can stop as soon as it meets a higher or an already walked state: nothing on
/// its stack is in a new end. If it closes a component first, that component is an end. No state is walked
/// twice, and most are never walked.
void for_each_end(StateGraph& graph, StateId first, const ComponentVisitor& visit);

/// Visits every component of the part of a complete graph that lies within `included`, by state.
/// Transient steps are left out.
void for_each_component(StateGraph& graph, const std::vector<bool>& included, const ComponentVisitor& visit);

}  // namespace unwedge
