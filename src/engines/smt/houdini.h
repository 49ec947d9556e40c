#pragma once

// Houdini: guess many lemmas, and drop each that a step can break while all the others hold, until none can.
// What is left holds at the start and is kept by every step, however wild the guesses were.

#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "engines/smt/question.h"

namespace unwedge::smt {

/// If the effort runs out, the facts have no lemmas.
Facts facts_by_guessing(Encoding& encoding, Effort& effort);

}  // namespace unwedge::smt
