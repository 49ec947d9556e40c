#pragma once

// Follows a log through a system, keeping every state that the system could be in.
//
// A step that changes no audited field is silent, so after each event the set is closed under those. A write
// that changes fields must be explained by steps that change them likewise, and that are declared to come
// from such a request. A step is atomic where reality may need several writes: it is taken at the first, and
// then owes the others, which show as a difference between the state's snapshot and the log's. An answer
// keeps the states in which its condition holds, and a silence those in which no controller has work to do.
// A call to a plugin is one step, or none if it only repeats what is done. A step that is an answer's `via`
// is never silent: it is taken only with that answer.
//
// Events are taken in every order that the timeline allows, one level for each. So the log is a behaviour of
// the system exactly if the last level is not empty.

#include <functional>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/budget.h"
#include "commands/conform/observed_graph.h"
#include "commands/conform/timeline.h"
#include "kubernetes/audit/history.h"
#include "kubernetes/audit/timestamp.h"
#include "system/system.h"

namespace unwedge::conform {

using VisitId = Id<struct VisitTag>;

/// One state at one point of the log, and how the search first got there.
struct Visit {
  NodeId node;
  std::optional<VisitId> from;
  std::optional<StepId> step;
  const Event* event = nullptr;  ///< What the step explains, or else what was passed without one.
};

/// A point of the log: which events have happened, and what they have made of the objects.
struct LogPosition {
  LaneCounts progress;
  Snapshot snapshot;

  friend auto operator<=>(const LogPosition&, const LogPosition&) = default;
};

using Level = std::map<LogPosition, std::vector<VisitId>>;
using NodeTest = std::function<bool(NodeId)>;

class Follower {
 public:
  /// Follows the log as far as it goes. Throws LimitReached and EvaluationError.
  Follower(ObservedGraph& graph, const Timeline& timeline, const std::vector<NodeId>& starts, Time patience);

  bool reached_end() const { return level_visits_.size() == timeline_.size() + 1; }
  /// The states after no event, after one, and so on, leaving out those that the rest of the log rules out.
  const std::vector<std::vector<NodeId>>& levels() const { return levels_; }
  const Level& last() const { return last_; }
  /// If it did not reach the end: the event that cannot wait, at the first position of the last level.
  const Event& unexplained() const;
  const Visit& visit(VisitId id) const { return visits_[id.index]; }
  /// From an initial state to the visit.
  std::vector<Visit> way_to(VisitId id) const;
  /// Whether some way through the whole log has only such states.
  bool can_stay_in(const NodeTest& test) const;
  /// The events that some way through the whole log has behind it while in such a state, in the first levels.
  std::set<const Event*> events_before(const NodeTest& test, std::size_t level_count) const;

  /// Whether the step can be what sent the request.
  bool may_send(StepId step, const Observation& seen) const;
  /// Whether the system would have taken the step within a silence of that length.
  bool is_due(const ObservedEdge& edge, Time silence) const;

 private:
  /// Visits to distinct states.
  class VisitSet;

  void advance();
  /// Whether the state agrees with the answer, and has no step that the answer could report.
  bool only_agrees(NodeId node, const Observation& answer);
  void pass_write(const LogPosition& before, const Snapshot& after, const Event& event,
                  const std::vector<VisitId>& from, VisitSet& into);
  void pass_call(const Event& event, const std::vector<VisitId>& from, VisitSet& into);
  void pass_answer(const Event& event, const std::vector<VisitId>& from, VisitSet& into);
  void pass_silence(const LogPosition& before, const Event& event, const std::vector<VisitId>& from,
                    VisitSet& into);
  void close_level(std::map<LogPosition, VisitSet>& gathered);
  /// For each visit, whether it leads to the last level through such states alone.
  std::vector<bool> leading_on(const NodeTest& test) const;
  void look_back();

  ObservedGraph& graph_;
  const Timeline& timeline_;
  Time patience_;
  Charge charge_;
  std::pmr::vector<Visit> visits_;
  /// Each later way to a visit, and where it came from.
  std::pmr::vector<std::pair<VisitId, VisitId>> other_ways_;
  std::vector<std::vector<VisitId>> level_visits_;
  std::vector<std::vector<NodeId>> levels_;
  Level last_;
};

}  // namespace unwedge::conform
