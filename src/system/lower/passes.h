#pragma once

// A controller's pass reads the cache once, and decides on that copy. Two things keep this cheap. The tests
// before its first step are taken as it wakes, since nothing can change their outcome. And a field is copied
// only while the rest of the pass may still read it.

#include <string>
#include <utility>
#include <vector>

#include "system/lower/draft.h"
#include "system/lower/requests.h"
#include "system/lower/scope.h"
#include "system/system.h"

namespace unwedge::lower {

/// A step of a process, before it is added to the system.
struct ProcessStep {
  /// Where `needs`, `on` and `allow` are to find it.
  using Keys = std::vector<std::pair<Block*, std::string>>;

  Step step;
  Keys keys;
  ObjectWrites writes;
  std::vector<ProcessStep> failures;  ///< Its attempts that end in an error.
};

/// Turns the steps of a reconciler into those of one key of a controller. The first must be its waking.
void shape_pass(Draft& draft, ProcessVariables& key, std::vector<ProcessStep>& steps);

}  // namespace unwedge::lower
