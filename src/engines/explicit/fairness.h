#pragma once

// Weak fairness. An actor is a process or a free-standing step, and a loop is fair if every actor that is
// enabled throughout it takes a turn. A loop through all of a strongly connected component is as fair as
// any loop within it, since more states can only disable an actor and more edges can only give it turns.
// So it is enough to ask each component: those of the whole graph for a goal, and those of the states where
// it is false for a `recurring` condition. A transient step is no edge of a component, but it does enable its
// actor.

#include <optional>
#include <vector>

#include "engines/explicit/state_graph.h"
#include "engines/explicit/state_store.h"
#include "system/system.h"

namespace unwedge {

struct FairLoop {
  PropertyId property;
  StateId start;              ///< The nearest state on such a loop in which the property is false.
  std::vector<StepId> steps;  ///< From the start back to it, passing over no actor that stays enabled.
};

/// The nearest fair loop that starves a property, in a complete graph.
std::optional<FairLoop> find_starving_loop(StateGraph& graph);

}  // namespace unwedge
