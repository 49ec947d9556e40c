#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "explain/blocked_plan.h"
#include "explain/local_search.h"
#include "explain/process_plans.h"
#include "system/system.h"

namespace unwedge {

/// Finds the step that a false condition is really waiting for.
///
/// It plans the cheapest way for the component that owns the condition's variables to make it true. The first
/// step of that way is poised: its own component is ready for it, and only others hold it up. Steps that
/// would take a detour, or that come later in the component's life, are never blamed.
class EnablingSteps {
 public:
  explicit EnablingSteps(const ExplainContext& context) : context_(context), processes_(context) {}

  /// `waiter` is the step that needs the condition, if any. Nothing if no step of the system can help.
  const std::optional<BlockedPlan>& find(ExprId condition, std::optional<StepId> waiter);

 private:
  struct Request {
    ExprId condition;
    std::optional<StepId> waiter;
    std::vector<VariableId> variables;  ///< Those of the condition.
  };

  std::optional<BlockedPlan> plan(const Request& request);
  std::optional<BlockedPlan> search(const Request& request, const std::vector<VariableId>& variables,
                                    bool& was_cut_short);
  std::vector<VariableId> with_their_component(const std::vector<VariableId>& variables);
  bool is_plain(VariableId variable);
  bool is_input(VariableId variable) const;
  bool is_beside_the_point(const Request& request, const BlockedPlan& blocked) const;
  bool review(const Request& request, const LocalSearch::Node& from, PlanStep& move);
  bool comes_after(const std::vector<Conjunct>& unmet, StepId waiter);
  BlockedPlan blocked_plan_of(const Request& request, const std::vector<PlanStep>& moves);
  BlockedPlan blocked_plan_of(const PlanStep& move);

  ExplainContext context_;
  ProcessPlans processes_;
  std::map<std::pair<ExprId, std::optional<StepId>>, std::optional<BlockedPlan>> found_;
  std::map<VariableId, std::vector<VariableId>> neighbours_;
};

}  // namespace unwedge
