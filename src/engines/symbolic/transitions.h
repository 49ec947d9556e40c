#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/relations.h"
#include "engines/symbolic/diagrams/saturation.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "system/finding.h"

namespace unwedge::symbolic {

/// Some of a system's steps, as a graph on sets of states. A timeout among them leaves only quiet states.
class Transitions {
 public:
  /// The condition under which a step takes part, which implies that it is enabled.
  using Restriction = std::function<Function(StepId)>;

  /// `quiet` may grow, and must outlive this.
  Transitions(Encoding& encoding, std::span<const StepId> steps, const Set& quiet,
              const Restriction& restriction = {});

  Set successors(const Set& from);
  Set predecessors(const Set& to, const Set& within);
  Set forward(const Set& from, const std::optional<Set>& within = std::nullopt);
  /// The states of `within` that can reach `to` without leaving it.
  Set backward(const Set& to, const Set& within);

  /// A path from a state of `from` to `target`, which `forward` must reach. It need not be a shortest one.
  Path path(const Set& from, const std::optional<Set>& within, const State& target);
  /// The first step that leads from one state to the other.
  StepId step_between(const State& from, const State& to) const;

  /// In declaration order.
  std::span<const StepId> steps() const { return steps_; }
  /// The same, without the timeouts unless the state is quiet.
  std::span<const StepId> steps_from(const State& state) const;

 private:
  /// Some steps' relations. What each direction needs is made when it is first used.
  class Group {
   public:
    explicit Group(Encoding& encoding) : encoding_(encoding) {}

    void add(Relation relation) { relations_.push_back(relation); }
    bool empty() const { return relations_.empty(); }
    Saturation& forward();
    Saturation& backward();

   private:
    Encoding& encoding_;
    std::vector<Relation> relations_;
    std::optional<Saturation> forward_;
    std::optional<Saturation> backward_;
  };

  Set before_timeouts(const Set& to);
  Set after_timeouts(const Set& from);
  Set closure(const Set& from, const std::optional<Set>& within);

  Encoding& encoding_;
  const Set& quiet_;
  std::vector<StepId> steps_;
  std::vector<StepId> prompt_steps_;
  Group prompt_;
  Group timeouts_;
};

/// The first path, continued by the second, which starts where that ends.
Path joined(Path first, const Path& second);

}  // namespace unwedge::symbolic
