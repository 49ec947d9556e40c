#pragma once

// The search forwards: every place that can be reached in time, with the values that its clocks can have.
//
// A clock with no deadline could grow for ever, so its values past the last one that matters become one.
//
// A coarse search also adds, for a step that has a deadline and may fire at once, every later value of its
// clock. An earlier value allows all that a later one does, so the same places and transitions are reached,
// with far fewer zones. Only questions about the values themselves need an exact search.

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/budget.h"
#include "base/progress.h"
#include "engines/explicit/state_store.h"
#include "engines/timed/acceleration.h"
#include "engines/timed/bounds.h"
#include "engines/timed/places.h"
#include "engines/timed/zone.h"
#include "engines/timed/zone_tree.h"
#include "system/finding.h"

namespace unwedge::timed {

/// A place, and what each of its clocks shows.
struct TimedState {
  StateId place;
  Point clocks;
};

/// A concrete way from one timed state to another.
struct Run {
  StateId start;
  std::vector<const Transition*> transitions;
  std::vector<Ticks> waits;  ///< Before each transition, and after the last.
  TimedState end;
};

struct ReachabilityOptions {
  bool is_coarse = true;
  bool accelerates = true;
  bool with_faults = true;
  bool stops_at_violation = false;
  ProgressListener on_progress;
};

class Reachability {
 public:
  /// Where the search had to stop.
  struct Alarm {
    Finding finding;  ///< Without its path.
    NodeId node;
    Zone zone;
  };

  Reachability(Places& places, ReachabilityOptions options)
      : places_(places), options_(std::move(options)), tree_(places, Direction::Forwards) {}

  void start_at(const TimedState& timed_state);
  /// Throws LimitReached.
  void search();

  const Places& places() const { return places_; }
  const ZoneTree& tree() const { return tree_; }
  const std::optional<Alarm>& alarm() const { return alarm_; }
  /// The first node of each place that was reached, in the order of the search.
  const std::vector<NodeId>& firsts() const { return firsts_; }
  bool has_made(const Transition& transition) const {
    return made_.contains({transition.from, transition.step});
  }

  /// A run from a start to a point of `zone`, which must lie within the node's. After a coarse search it may
  /// end at another point of the place.
  Run run_to(NodeId node, const Zone& zone) const;

 private:
  void expand(NodeId id);
  void enter(Node node, Clock first_unsplit);
  void store(Node node);

  /// The functions of concrete_run.cpp. They add to a run from its end backwards.
  Point unwind(NodeId from, std::optional<NodeId> until, Point point, Run& run, Charge& charge) const;
  Point unwind_rounds(const Node& node, Point point, Run& run, Charge& charge) const;
  Point unwind_move(const Node& node, const Point& point, Run& run) const;

  Places& places_;
  ReachabilityOptions options_;
  ZoneTree tree_;
  std::optional<Point> start_clocks_;  ///< Unless they all show zero.
  std::vector<NodeId> firsts_;
  std::set<std::pair<StateId, StepId>> made_;
  std::optional<Alarm> alarm_;
};

}  // namespace unwedge::timed
