#pragma once

// The few steps of a trace that matter to its finding.

#include <cstddef>
#include <vector>

#include "explain/explanation.h"

namespace unwedge {

struct StoryStep {
  std::size_t index = 0;  ///< Into the trace.
  bool is_run =
      false;  ///< It also stands for earlier steps of its instance, and is told by its `run` phrase.
  bool is_fatal = false;  ///< No good end can be reached after it.
};

std::vector<StoryStep> story_of(const Explanation& finding);

/// The steps that go on for ever after the trace and are worth telling, as indexes into `repeats`.
std::vector<std::size_t> refrain_of(const Explanation& finding);

}  // namespace unwedge
