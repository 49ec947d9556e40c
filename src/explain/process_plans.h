#pragma once

#include <map>
#include <optional>

#include "explain/local_search.h"
#include "explain/stall.h"

namespace unwedge {

/// What keeps a process from getting somewhere. Its position and its own variables are followed, so a test of
/// something that it read earlier becomes a condition on what it read.
class ProcessPlans {
 public:
  explicit ProcessPlans(const Scene& scene) : scene_(scene) {}

  /// For the process of `step` to take it, with the requirements met.
  const Stall& to_take(StepId step, const std::vector<Conjunct>& requirements);
  /// For a condition on its position. Nothing if it cannot get there.
  std::optional<Stall> to_reach(ProcessId process, ExprId condition);

 private:
  LocalSearch& search_of(ProcessId process, bool follows_variables);
  std::vector<VariableId> variables_of(ProcessId process) const;
  bool review(ProcessId process, const LocalSearch::Node& from, Move& move) const;
  /// The cheapest moves, the last of which is `step` with the requirements.
  std::optional<std::vector<Move>> plan(ProcessId process, StepId step,
                                        const std::vector<Conjunct>& requirements);
  Stall stall_of(ProcessId process, const std::vector<Move>& moves) const;
  bool is_silent(const Move& move) const;

  Scene scene_;
  std::map<std::pair<ProcessId, bool>, LocalSearch> searches_;
  std::map<std::pair<StepId, std::vector<ExprId>>, Stall> stalls_;
};

}  // namespace unwedge
