#pragma once

// What one component or one process would do next, if only others did their part. The search follows a few
// variables exactly. Every other variable is taken as the end has it, and a condition on those that is false
// there is granted at a price.

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "explain/end_states.h"
#include "explain/unmet_conditions.h"
#include "explain/write_index.h"
#include "system/system.h"

namespace unwedge {

/// What every part of one explanation works from.
struct ExplainContext {
  const System& system;
  WriteIndex& writes;
  EndStates& end;
  UnmetConditions& unmet_conditions;
  std::set<StepId> attempts;  ///< Steps to favour, since the end keeps trying them.
  /// Whether the property is given an enabling step even if it is far-fetched.
  bool is_insistent = false;
};

/// A step of a plan.
struct PlanStep {
  StepId step;
  /// What it needs of the variables that are not followed, in terms of the state of the end.
  std::vector<Conjunct> requirements;
  std::vector<Conjunct> unmet;  ///< Those that are false throughout the end.
  bool is_untimely = false;     ///< Instead, the one in `unmet` is false whenever all else is ready.
  bool is_hopeless = false;     ///< One in `unmet` can never come true.
  int price = 0;
  int penalty = 0;  ///< Counts against it within its own search only.

  bool is_blocked() const { return !unmet.empty(); }
  /// After a blocked move, what is false now may no longer be, so it counts for less.
  int later_price() const { return is_hopeless ? price : price / 2; }
};

class LocalSearch {
 public:
  struct Node {
    SymbolicValues values;
    const Node* parent = nullptr;  ///< Null where the end has these values.
    PlanStep move;                 ///< From the parent.
    int rank = 0;
    bool is_past_a_block = false;

    std::vector<PlanStep> moves() const;
    int rank_with(const PlanStep& next) const {
      return rank + 1 + next.penalty + 4 * (is_past_a_block ? next.later_price() : next.price);
    }
  };

  struct Rules {
    /// Whether each outcome of an `if` in a step is a move of its own. If not, values stay conditional.
    bool takes_sides = false;
    /// May change the price of a move from the node, or refuse it.
    std::function<bool(const Node&, PlanStep&)> review;
    /// Leaves out of the starts those values that make this true.
    std::optional<ExprId> except;
  };

  LocalSearch(const ExplainContext& context, const std::vector<VariableId>& variables, Rules rules);

  /// The nodes by rising rank. Null past the last, or past the most that a search may visit.
  const Node* node(std::size_t index);
  bool was_cut_short() const { return !open_.empty(); }

  /// The step as a move from the node. Nothing if the followed variables rule it out.
  std::optional<PlanStep> attempt(const Node& from, StepId step, const std::vector<Conjunct>& requirements);

 private:
  void expand(const Node& from);
  void add_outcomes(const Node& from, const PlanStep& move, const SymbolicValues& next, int& allowance);
  std::optional<PlanStep> residue(StepId step, const std::vector<Conjunct>& requirements,
                                  Substitution& substitute);
  void assess(const Node& from, PlanStep& move);
  void check_timing(const Node& from, PlanStep& move);

  ExplainContext context_;
  Expressions& expressions_;
  Rules rules_;
  std::set<StepId> steps_;
  std::multimap<int, Node> open_;
  std::deque<Node> settled_;
  std::size_t expanded_ = 0;
  std::size_t most_nodes_ = 0;
  std::set<SymbolicValues> seen_;
};

/// Whether the condition is that a reconciler has been woken.
bool is_wake_up(const ExplainContext& context, ExprId condition);

}  // namespace unwedge
