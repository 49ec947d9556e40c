#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/document/document.h"

namespace unwedge::report {

/// Steps of a timed trace that only do again what the `period` steps before them did.
struct Repetition {
  std::size_t first = 0;
  std::size_t period = 0;
  std::size_t rounds = 0;
};

/// The long ones, in order. At least one step follows each.
std::vector<Repetition> repetitions_in(const std::vector<Trace::Step>& steps);
std::string repetition_sentence(const Repetition& repetition);

}  // namespace unwedge::report
