#pragma once

// What `prove` has to say, in words.

#include <string>
#include <vector>

#include "report/result.h"

namespace unwedge::report {

std::string_view name_of(Proof::Status status);
/// One for each property: "invariant agree: proved by induction, with 261 lemmas."
std::vector<std::string> proof_sentences(const Result& result);
/// Why a result of `prove` is incomplete.
std::string open_sentence(const Result& result);

}  // namespace unwedge::report
