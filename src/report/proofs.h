#pragma once

// What `prove` has to say, in words.

#include <string>
#include <vector>

#include "commands/check/result.h"

namespace unwedge::report {

/// One for each property: "invariant agree: proved by induction, with 261 lemmas."
std::vector<std::string> proof_sentences(const CheckResult& result);
/// Why a result of `prove` is incomplete.
std::string open_sentence(const CheckResult& result);

}  // namespace unwedge::report
