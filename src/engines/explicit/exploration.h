#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.h"
#include "base/progress.h"
#include "engines/explicit/batch.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/ends.h"
#include "engines/explicit/fairness.h"
#include "engines/explicit/reduce/reductions.h"
#include "engines/explicit/search.h"
#include "engines/explicit/state_graph.h"
#include "engines/explicit/state_space.h"
#include "engines/explicit/state_store.h"
#include "system/finding.h"

namespace unwedge {

struct ExploreOptions {
  unsigned threads = 1;
  ProgressListener on_progress;
  Reductions reductions;
  /// Go on past a violation, so that every finding can be listed.
  bool keep_going = false;
  /// Where to start, if not in the system's initial states.
  std::vector<State> starts;
  /// A limit for this exploration alone, beside the budget's.
  std::uint64_t most_states = Limits::kMostStates;
  /// In the units of engines/work.h. Past it the limit is Effort, and what was stored is not looked into.
  std::uint64_t most_work = std::numeric_limits<std::uint64_t>::max();
  /// Without, a finding has only its verdict and property.
  bool with_trace = true;
  /// The size of a batch. The result does not depend on it.
  std::size_t most_lanes = Batch::kMostLanes;
};

/// An exhaustive check of a system's properties. It keeps its states, so that a finding can be explained.
/// Paths and findings are always in terms of the original system, whatever was reduced.
class Exploration {
 public:
  Exploration(const System& system, ExploreOptions options, Budget& budget);
  /// With the reductions that the model has.
  Exploration(std::shared_ptr<const CompiledSystem> model, ExploreOptions options, Budget& budget);

  /// The one place where a verdict is decided.
  Verdict verdict() const;
  /// The worst thing found. After a limit, a worse one may have been missed.
  const std::optional<Finding>& finding() const { return finding_; }
  std::optional<Limit> limit() const { return limit_; }
  /// Throws LimitReached if a limit was.
  void require_complete() const;

  const System& system() const { return system_; }
  Budget& budget() const { return budget_; }
  /// These are null if a limit came before the search began.
  const std::shared_ptr<const CompiledSystem>& model() const { return model_; }
  const StateSpace* state_space() const { return state_space_.get(); }
  Reductions reductions() const { return model_ ? model_->reductions() : Reductions(); }
  /// Partial order was tried, and did not pay for itself.
  bool gave_up_partial_order() const { return gave_up_partial_order_; }
  std::size_t states() const { return state_space_ ? state_space_->size() : 0; }
  /// An estimate of the cost so far, trials included. It is the same at any thread count.
  std::uint64_t work() const {
    return work_before_ + (state_space_ ? model_->work_for(state_space_->size()) : 0);
  }
  /// Whether every state that had to be was expanded.
  bool is_exhaustive() const { return exhaustive_; }

  StateGraph& graph();
  /// Null unless the ends were searched for.
  const Ends* ends() const { return ends_ ? &*ends_ : nullptr; }
  /// The worst and nearest first. None unless the ends were searched for.
  std::span<const End> bad_ends() const;
  Path path_to(StateId state) const;
  /// For each step, false only if it is enabled in no reachable state. The search must have been exhaustive.
  Table<StepId, bool> fired() const;

  // These throw LimitReached.
  /// A violation of each invariant among the expanded states, nearest first.
  std::vector<Finding> violations() const;
  /// Each `reachable` property that is not. The search must have been exhaustive.
  std::vector<Finding> unreached() const;
  Finding finding_in(const End& end) const;
  Finding finding_in(const FairLoop& loop) const;

 private:
  void run();
  void explore();
  void search_in_order();
  /// False if `most_states` is only a trial's limit, and was reached.
  bool search_with_partial_order(std::uint64_t most_states);
  bool partial_order_pays();
  void drop_state_space();
  std::uint64_t work_left() const { return options_.most_work - std::min(options_.most_work, work()); }
  void start_afresh(std::uint64_t most_states);
  void start_state_space(std::uint64_t most_states);
  SearchOptions search_options() const;
  Finding violation_in(StateId state, PropertyId property) const;
  Finding finding_at_alarm() const;
  void find_in_ends();
  void find_in_whole_graph();
  template <class Work>
  bool within_limits(Work work);

  const System& system_;
  ExploreOptions options_;
  Budget& budget_;
  std::shared_ptr<const CompiledSystem> model_;
  bool has_given_model_ = false;
  std::optional<StateStore> quiet_;
  std::optional<StateStore> full_;
  std::unique_ptr<StateSpace> state_space_;
  std::optional<StateGraph> graph_;
  std::optional<Ends> ends_;

  std::uint64_t work_before_ = 0;  ///< That of the models, and of the spaces before this one.
  bool is_bound_by_work_ = false;  ///< The space would run out of work before it ran out of states.
  bool gave_up_partial_order_ = false;
  bool exhaustive_ = false;
  bool decided_ = false;
  std::optional<Limit> limit_;
  std::optional<Finding> finding_;
};

}  // namespace unwedge
