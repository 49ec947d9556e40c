#pragma once

// A check that keeps to the steps' delays. A timed state is a state with the values of its clocks, and the
// verdicts are those of a plain check with timed states for states and with the passing of time as one more
// of the system's own steps.
//
// Some end never meets a condition exactly if some timed state is cut off from it. A goal holds throughout
// every end exactly if no timed state is cut off from those that are cut off from its being false.

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/budget.h"
#include "base/progress.h"
#include "engines/timed/bounds.h"
#include "engines/timed/cut_off.h"
#include "engines/timed/places.h"
#include "engines/timed/reachability.h"
#include "engines/timed/terminal_component.h"
#include "engines/timed/zone_tree.h"
#include "system/finding.h"

namespace unwedge::timed {

struct TimedFinding {
  /// Without its path. Invalid with neither a property nor a step if time stands still.
  Finding finding;
  std::optional<Run> run;
  std::optional<TerminalComponent> terminal;
  bool is_certain = false;  ///< Every start is cut off.
};

struct TimedOptions {
  bool reduce = true;
  /// Go on to one finding for each property that fails.
  bool keep_going = false;
  ProgressListener on_progress;
  /// Where to start, if not in the system's initial states. The runs then have no path.
  std::optional<std::pair<State, ClockValuation>> start;
};

class TimedExploration {
 public:
  TimedExploration(const System& system, TimedOptions options, Budget& budget);

  /// The one place where a timed verdict is decided.
  Verdict verdict() const;
  std::optional<Limit> limit() const { return limit_; }
  /// The worst first.
  const std::vector<TimedFinding>& findings() const { return findings_; }

  /// These two are null if a limit came before the search began.
  const Places* places() const { return places_.get(); }
  const Reachability* reach() const { return reach_.get(); }
  /// The first node in which the property has that truth.
  std::optional<NodeId> first_where(PropertyId property, bool truth) const;
  /// Held against the interpreter and the clock rules.
  TimedPath path_of(const Run& run) const;

  /// For each step, whether it can fire in time.
  Table<StepId, bool> fired() const;

 private:
  bool add_start(const State& state, const ClockValuation& watch);
  /// These return false if it takes an exact search to tell.
  bool decide(bool is_coarse);
  bool judge_time();
  bool judge_ends(Verdict verdict);
  bool report_cut_off(const TimedStates& target, const Finding& finding);

  void judge_places(Property::Kind kind);
  TimedStates where(PropertyId property, bool truth) const;
  bool is_done() const { return !findings_.empty() && !options_.keep_going; }

  const System& system_;
  TimedOptions options_;
  std::unique_ptr<Places> places_;
  std::unique_ptr<Reachability> reach_;
  std::vector<TimedState> starts_;
  bool is_coarse_ = true;
  bool is_decided_ = false;
  std::optional<Limit> limit_;
  std::vector<TimedFinding> findings_;
};

}  // namespace unwedge::timed
