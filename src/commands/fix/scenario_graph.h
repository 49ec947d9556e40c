#pragma once

// The whole state graph of one scenario. A new `needs` only takes edges away, so what it would do can be
// read off this graph in a moment, where a recheck would have to build and search the spec again.
//
// Where the whole is too large, it has the states around a trace to the finding and one to a good end. What
// it says is then only a guess, which is all that a suggestion needs: every trial is checked in full.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <memory_resource>
#include <set>
#include <vector>

#include "base/budget.h"
#include "commands/check/check.h"
#include "engines/explicit/exploration.h"
#include "engines/work.h"
#include "system/finding.h"

namespace unwedge::fix {

class ScenarioGraph {
 public:
  /// One bit for each state, or for each edge.
  using Bits = std::vector<bool>;

  struct Arc {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    StepId step;
  };

  /// What is left of the graph without some edges.
  struct RemainingGraph {
    std::size_t lost = 0;  ///< The reachable states that break an invariant or cannot reach the goals.
    bool strands = false;  ///< One of them was not lost before.
  };

  /// Keeps a reference to the system. `may_be_huge` says that the explicit engine did not decide it. Throws
  /// LimitReached.
  ScenarioGraph(const System& system, const CheckOptions& options, bool may_be_huge, Budget& budget);

  const System& system() const { return system_; }
  Exploration& exploration() const { return *exploration_; }
  bool is_whole() const { return is_whole_; }
  std::size_t size() const { return first_arc_.size() - 1; }
  std::size_t starts() const { return is_whole() ? exploration_->state_space()->starts() : 1; }
  const std::pmr::vector<Arc>& arcs() const { return arcs_; }

  bool is_lost(std::size_t state) const { return lost_[state]; }
  std::size_t lost_count() const { return lost_count_; }
  bool is_in_good_end(std::size_t state) const;
  RemainingGraph without(const Bits& blocked) const;

  /// A spread of what is wrong, the nearest first.
  std::vector<Finding> findings() const;
  /// The value of each expression in every state.
  std::map<ExprId, Bits> truths(const Expressions& pool, const std::set<ExprId>& exprs) const;

  /// The steps that can happen with no fault before them.
  std::set<StepId> routine_steps() const;
  /// The steps that get something done on a way to a good end that needs no timeout. A retry does not.
  std::set<StepId> productive_steps() const;

 private:
  using Filter = std::function<bool(std::size_t arc)>;

  void explore_around_traces(const CheckOptions& options);
  void read_edges();
  void judge_states();
  /// These never pass through a state that breaks an invariant.
  Bits reached(const Filter& may_use) const;
  Bits leading_to(Bits targets, const Filter& may_use) const;
  bool is_own(std::size_t arc) const { return system_.steps[arcs_[arc].step].is_own(); }

  const System& system_;
  Budget& budget_;
  std::unique_ptr<Exploration> exploration_;
  bool is_whole_ = true;
  std::vector<Finding> given_findings_;  ///< If it is not whole.
  std::pmr::vector<Arc> arcs_;           ///< In order of `from`.
  std::pmr::vector<std::size_t> first_arc_;
  std::pmr::vector<std::size_t> incoming_;  ///< The arcs, in order of `to`.
  std::pmr::vector<std::size_t> first_incoming_;
  Bits broken_;
  Bits met_;
  Bits lost_;
  std::size_t lost_count_ = 0;
};

/// Searches without reductions if the space is small, since they cost more than they save there, and never
/// slices: every step's firing and every variable's value is wanted. It may end at a limit.
std::unique_ptr<Exploration> explore_whole(const System& system, const CheckOptions& options, Budget& budget,
                                           bool keep_going, bool is_known_large = false,
                                           std::uint64_t most_work = Work::kUnlimited);

}  // namespace unwedge::fix
