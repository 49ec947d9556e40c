#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "explore/ends.h"
#include "explore/fairness.h"
#include "explore/search.h"
#include "system/finding.h"

namespace unwedge {

struct ExploreOptions {
  unsigned threads = 1;
  ProgressListener on_progress;
  /// Go on past a violation, so that every finding can be listed.
  bool keep_going = false;
  /// Where to start, if not in the system's initial states.
  std::vector<State> starts;
  /// The size of a batch. The result does not depend on it.
  std::size_t most_lanes = Batch::kMostLanes;
};

/// An exhaustive check of a system's properties. It keeps its states, so that a finding can be explained.
class Exploration {
 public:
  Exploration(const System& system, const ExploreOptions& options, Budget& budget);

  /// The one place where a verdict is decided.
  Verdict verdict() const;
  /// The worst thing found. After a limit, a worse one may have been missed.
  const std::optional<Finding>& finding() const { return finding_; }
  std::optional<Limit> limit() const { return limit_; }

  const System& system() const { return system_; }
  const Layout& layout() const { return layout_; }
  /// Null if a limit came before the search began.
  const StateSpace* space() const { return space_.get(); }
  std::size_t states() const { return space_ ? space_->size() : 0; }
  /// Whether every reachable state was expanded.
  bool is_exhaustive() const { return exhaustive_; }

  StateGraph& graph();
  /// Null unless the ends were searched for.
  const Ends* ends() const { return ends_ ? &*ends_ : nullptr; }
  /// The nearest violation of each invariant among the expanded states, nearest first.
  std::vector<Finding> violations() const;
  /// Each `reachable` property that is not. The search must have been exhaustive.
  std::vector<Finding> unreached() const;
  Finding finding_in(const End& end) const;
  Finding finding_in(const FairLoop& loop) const;

 private:
  void explore(const ExploreOptions& options);
  std::unique_ptr<StateSpace> starting_space(const ExploreOptions& options);
  void find_in_ends();
  void find_in_whole_graph();
  template <class Work>
  bool within_limits(Work work);

  const System& system_;
  Budget& budget_;
  Layout layout_;
  std::optional<Kernel> kernel_;
  std::unique_ptr<StateStore> quiet_;
  std::unique_ptr<StateSpace> space_;
  std::optional<StateGraph> graph_;
  std::optional<Ends> ends_;

  bool quiet_is_complete_ = true;
  bool exhaustive_ = false;
  bool decided_ = false;
  std::optional<Limit> limit_;
  std::optional<Finding> finding_;
};

}  // namespace unwedge
