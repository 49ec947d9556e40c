#pragma once

// What the formats share to show timed traces and windows.

#include <string>
#include <string_view>
#include <vector>

#include "commands/check/result.h"

namespace unwedge::report {

/// "1m30s", from the start. Empty if the trace is not timed.
std::string time_text(const TraceStep& step);

/// Steps of a timed trace that only do again what the `period` steps before them did.
struct Repetition {
  std::size_t first = 0;
  std::size_t period = 0;
  std::size_t rounds = 0;
};

/// The long ones, in order. At least one step follows each.
std::vector<Repetition> repetitions_in(const std::vector<TraceStep>& steps);
std::string repetition_sentence(const Repetition& repetition);

}  // namespace unwedge::report
