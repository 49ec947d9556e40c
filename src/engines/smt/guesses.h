#pragma once

#include <vector>

#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "system/expression.h"

namespace unwedge::smt {

/// Conditions that may be invariants, going by seeded random walks: values, pairs and triples of values that
/// never occur, bounds on numbers and on how many elements of an array have a value, counters that keep in
/// step with such a count, and the parts of the spec's own invariants. None of them can fail.
std::vector<ExprId> guess_lemmas(Encoding& encoding, Effort& effort);

}  // namespace unwedge::smt
