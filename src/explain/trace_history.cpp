#include "explain/trace_history.h"

#include <algorithm>

#include "system/replay.h"
#include "system/tolerant.h"

namespace unwedge {

TraceHistory::TraceHistory(const System& system, const Path& path)
    : path_(path), states_(replay(system, path)) {}

bool TraceHistory::has_run(StepId step) const {
  return std::ranges::count(path_.steps, step) > 0;
}

std::optional<std::size_t> TraceHistory::lost_at(const Expressions& expressions, ExprId condition) const {
  for (std::size_t index = states_.size(); index-- > 0;) {
    if (try_evaluate(expressions, condition, states_[index]) != 1) continue;
    return index < path_.steps.size() ? std::optional(index) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace unwedge
