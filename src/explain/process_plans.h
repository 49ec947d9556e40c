#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "explain/blocked_plan.h"
#include "explain/local_search.h"
#include "system/system.h"

namespace unwedge {

/// What keeps a process from getting somewhere. Its position and its own variables are followed, so a test of
/// something that it read earlier becomes a condition on what it read.
class ProcessPlans {
 public:
  explicit ProcessPlans(const ExplainContext& context) : context_(context) {}

  /// For the process of `step` to take it, with the requirements met.
  const BlockedPlan& to_take(StepId step, const std::vector<Conjunct>& requirements);
  /// For a condition on its position. Nothing if it cannot get there.
  std::optional<BlockedPlan> to_reach(ProcessId process, ExprId condition);

 private:
  LocalSearch& search_of(ProcessId process, bool follows_variables);
  std::vector<VariableId> variables_of(ProcessId process) const;
  bool review(ProcessId process, const LocalSearch::Node& from, PlanStep& move) const;
  /// The cheapest moves, the last of which is `step` with the requirements.
  std::optional<std::vector<PlanStep>> plan(ProcessId process, StepId step,
                                            const std::vector<Conjunct>& requirements);
  BlockedPlan blocked_plan_of(ProcessId process, const std::vector<PlanStep>& moves) const;
  bool is_silent(const PlanStep& move) const;

  ExplainContext context_;
  std::map<std::pair<ProcessId, bool>, LocalSearch> searches_;
  std::map<std::pair<StepId, std::vector<ExprId>>, BlockedPlan> blocked_plans_;
};

}  // namespace unwedge
