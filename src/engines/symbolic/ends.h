#pragma once

// Ends, without listing them one by one: there may be as many as there are states.

#include "engines/symbolic/cycles.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "engines/symbolic/transitions.h"

namespace unwedge::symbolic {

/// The states of a closed set from which no prompt step that is on no cycle can ever be taken. They are
/// closed under the prompt steps, and hold every end of those.
Set calm_states(Encoding& encoding, Cycles& cycles, Transitions& prompt, const Set& closed);

/// The states of the ends within a set that the transitions cannot leave.
///
/// Every state starts as a candidate. For each value of each variable in turn, an end that has a candidate
/// with that value keeps only such candidates, and a candidate with the value that can reach a state from
/// which none can be reached is dropped. Each end always keeps one, and a candidate comes to agree in every
/// variable with all that it can reach. So at last it reaches no other, and therefore lies in an end.
Set ends_within(Encoding& encoding, Transitions& transitions, const Set& closed);

}  // namespace unwedge::symbolic
