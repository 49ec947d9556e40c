#pragma once

// A trace as a partial order. A shortest trace puts unrelated steps in an arbitrary order, such as a timer of
// 30m ahead of a step of 100ms that has nothing to do with it, and that must not count against its timing.

#include <optional>
#include <vector>

#include "engines/timed/bounds.h"
#include "system/finding.h"

namespace unwedge::smt {

/// A position in the trace.
using Event = std::size_t;

/// One stretch of the trace for which a step's clock runs.
struct EnabledInterval {
  StepId step;
  timed::FiringInterval bounds;
  std::vector<Event> causes;  ///< The clock starts with the latest of these, or else at the start.
  std::optional<Event> end;   ///< Absent if it runs on past the trace.
  bool fires = false;         ///< It ends by its own step, and is not cut short.
};

struct Ordering {
  /// For each event, earlier ones that write what it reads or writes, or read what it writes.
  std::vector<std::vector<Event>> after;
  std::vector<EnabledInterval> stretches;
};

Ordering ordering_of(const System& system, const Path& path);

}  // namespace unwedge::smt
