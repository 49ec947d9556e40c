#pragma once

// Houdini: guess many lemmas, and drop each that a step can break while all the others hold, until none can.
// What is left holds at the start and is kept by every step. Random walks only spare Z3 the worst guesses.

#include "solve/effort.h"
#include "solve/question.h"

namespace unwedge::solve {

/// The guesses are the invariants' own parts, values and pairs of values that never occur, bounds on numbers
/// and on how many elements of an array have a value, and counters that keep in step with such a count.
/// If the effort runs out, the facts have no lemmas.
Facts facts_by_guessing(Encoding& encoding, Effort& effort);

}  // namespace unwedge::solve
