#pragma once

#include <optional>
#include <vector>

#include "system/finding.h"

namespace unwedge {

/// The trace that led into an end, which tells a chance that was missed from one that never came.
class TraceHistory {
 public:
  /// Both must outlive this.
  TraceHistory(const System& system, const Path& path);

  bool has_run(StepId step) const;
  /// The place in the trace of the step that last made the condition false, if it is false at the end.
  std::optional<std::size_t> lost_at(const Expressions& expressions, ExprId condition) const;
  StepId step_at(std::size_t index) const { return path_.steps[index]; }

 private:
  const Path& path_;
  std::vector<State> states_;
};

}  // namespace unwedge
