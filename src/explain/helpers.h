#pragma once

#include <map>
#include <optional>

#include "explain/process_plans.h"

namespace unwedge {

/// Finds the step that a false condition is really waiting for.
///
/// It plans the cheapest way for the component that owns the condition's variables to make it true. The first
/// step of that way is poised: its own component is ready for it, and only others hold it up. Steps that
/// would take a detour, or that come later in the component's life, are never blamed.
class Helpers {
 public:
  explicit Helpers(const Scene& scene) : scene_(scene), processes_(scene) {}

  /// `waiter` is the step that needs the condition, if any. Nothing if no step of the system can help.
  const std::optional<Stall>& find(ExprId condition, std::optional<StepId> waiter);

 private:
  struct Request {
    ExprId condition;
    std::optional<StepId> waiter;
    std::vector<VariableId> variables;  ///< Those of the condition.
  };

  std::optional<Stall> plan(const Request& request);
  std::optional<Stall> search(const Request& request, const std::vector<VariableId>& variables,
                              bool& was_cut_short);
  std::vector<VariableId> with_their_component(const std::vector<VariableId>& variables);
  bool is_plain(VariableId variable);
  bool is_input(VariableId variable) const;
  bool is_beside_the_point(const Request& request, const Stall& stall) const;
  bool review(const Request& request, const LocalSearch::Node& from, Move& move);
  bool comes_after(const std::vector<Conjunct>& unmet, StepId waiter);
  Stall stall_of(const Request& request, const std::vector<Move>& moves);
  Stall stall_of(const Move& move);

  Scene scene_;
  ProcessPlans processes_;
  std::map<std::pair<ExprId, std::optional<StepId>>, std::optional<Stall>> found_;
  std::map<VariableId, std::vector<VariableId>> neighbours_;
};

}  // namespace unwedge
