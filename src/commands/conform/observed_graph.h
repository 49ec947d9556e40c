#pragma once

// The part of a system's state graph that a log leads through, with what each state would look like in the
// API. It is built on demand, by the interpreter.

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.h"
#include "kubernetes/audit/history.h"
#include "system/audit.h"
#include "system/interpreter.h"
#include "system/search_tree.h"

namespace unwedge::conform {

using NodeId = Id<struct ObservedNodeTag>;

/// The value of every audited field. An object that is not there has them all false.
using Snapshot = Table<FieldId, bool>;

struct ObservedEdge {
  StepId step;
  NodeId to;
  std::vector<FieldId> changes;
  bool is_silent = false;  ///< It leaves no trace in a log.
};

class ObservedGraph {
 public:
  ObservedGraph(const System& system, Budget& budget);

  const System& system() const { return system_; }
  const AuditView& view() const { return *system_.audit; }
  Budget& budget() const { return budget_; }
  std::size_t size() const { return nodes_.size(); }

  // These throw LimitReached and EvaluationError.
  NodeId add(State state);
  /// The system's own steps, its allowed faults, and the remedies and other faults that a log would show. A
  /// timeout may fire whenever its condition holds, as a real timer does.
  const std::vector<ObservedEdge>& from(NodeId node);

  const State& state(NodeId node) const { return states_[node.index]; }
  const Snapshot& snapshot(NodeId node) const { return nodes_[node.index].snapshot; }
  /// The step's declarations, as indexes of the view's writes.
  const std::vector<std::size_t>& writes_of(StepId step) const { return writes_[step]; }
  /// Whether the step is declared to show as a write even if it changes no field.
  bool always_writes(StepId step) const;
  bool is_call(StepId step) const;
  /// Whether it is the `via` of some answer, and so happens at no other time.
  bool is_reported(StepId step) const { return is_reported_[step]; }
  bool is_reported_by(StepId step, const kubernetes::audit::Observation& answer) const;
  bool agrees_with(NodeId node, const kubernetes::audit::Observation& answer) const;

 private:
  struct Node {
    Snapshot snapshot;
    std::optional<std::vector<ObservedEdge>> edges;
  };

  const System& system_;
  Budget& budget_;
  Charge charge_;
  Table<StepId, std::vector<std::size_t>> writes_;
  Table<StepId, bool> is_reported_;
  SearchTree<> states_;
  std::deque<Node> nodes_;  ///< For each of the states.
};

/// "node.cordoned", or "!node.cordoned"
std::string field_text(const System& system, FieldId field, bool value);
/// What turns one snapshot into the other. Of an object that goes, only that is said.
std::vector<std::string> differences(const System& system, const Snapshot& before, const Snapshot& after);

}  // namespace unwedge::conform
