#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explain/blocked_plan.h"
#include "explain/explanation.h"
#include "explain/local_search.h"
#include "explain/trace_history.h"
#include "explain/wait_graph.h"
#include "explain/waits.h"
#include "system/system.h"

namespace unwedge {

/// Puts the links of a wait graph into words.
class WaitFormatter {
 public:
  using Link = WaitGraph::Link;

  /// `history` may be null.
  WaitFormatter(const ExplainContext& context, const WaitGraph& graph, const TraceHistory* history);

  std::string condition(const Link& link, IndexStyle indexes = IndexStyle::Kept) const;
  /// The same in plain words.
  std::string wanted(const Link& link) const;
  std::vector<QualifiedName> mentions(ExprId condition) const;
  /// The condition, with the `def` that it comes from if that names another component.
  std::string only_part(const Link& link) const;

  /// The wait of the step between two links.
  ClaimedWait wait(const Link& into, const Link& out);
  /// Adds the wait of the later step that is really wanted, if there is one.
  void add_order(const Link& into, const Link& out, std::vector<ClaimedWait>& waits);
  /// Adds both.
  void add(const Link& into, const Link& out, std::vector<ClaimedWait>& waits);

  /// `waiter` is the link into the step that `link` leaves, if it does not leave the property.
  DeadEnd dead_end(const Link* waiter, const Link& link);

  /// The place in the trace of the step that made the link's condition false for good.
  std::optional<std::size_t> lost_at(const Link& link) const;
  /// Whether the condition had its time, and only repeating a step of the trace could give it another.
  bool is_missed_chance(const Link& link) const;
  /// The link must have been lost.
  DeadEnd missed_chance(const Link& link) const;

 private:
  void add_whole(const Link& link, Wait& wait) const;
  std::optional<ExprId> further_need(const BlockedPlan& blocked, ExprId first_need);
  std::string destination(const Link& into);
  const std::string& step_name(std::size_t index) const;
  std::string step_number(std::size_t index) const;
  const Process& process_of(StepId step) const;
  std::string written(const Conjunct& requirement) const;
  std::string outside_help(ExprId lacking, const std::vector<VariableId>& variables);
  bool is_ever_enabled(StepId step);
  bool was_true_at_start(ExprId condition) const;
  const std::set<Value>& values_of(VariableId variable);
  std::string stuck_value(VariableId variable);
  std::vector<std::string> lock_holders(ExprId lacking);

  const ExplainContext& context_;
  const System& system_;
  Expressions& expressions_;
  const WaitGraph& graph_;
  const TraceHistory* history_;
};

}  // namespace unwedge
