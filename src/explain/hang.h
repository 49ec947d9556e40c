#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "explain/writes.h"
#include "explore/exploration.h"

namespace unwedge {

/// A bad end of the original system, whole and with every edge, whatever was reduced to find it.
class Hang {
 public:
  /// `plain` is an unreduced model of the system without faults, and `entry` a state of the end.
  Hang(std::shared_ptr<const Model> plain, const State& entry, unsigned threads, Budget& budget,
       std::uint64_t most_work = std::numeric_limits<std::uint64_t>::max());
  /// An end of an unreduced exploration, which must outlive this.
  Hang(Exploration& exploration, const End& end);

  const StateSpace& space() const { return *exploration_.space(); }
  std::span<const StateId> members() const { return exploration_.ends()->members(end_); }
  Verdict verdict() const { return end_.verdict; }
  PropertyId property() const { return end_.property; }

  /// The own steps that keep repeating, each once, in the order in which the end first offers them.
  std::vector<StepId> steps_within() const;
  /// The steps that make the property false again.
  std::vector<StepId> steps_undoing_goal() const;
  /// The same for hangs that have the same reason, whichever elements of an array are involved.
  std::string cause(Writes& writes) const;

 private:
  std::unique_ptr<Exploration> own_exploration_;
  Exploration& exploration_;
  const End& end_;
};

}  // namespace unwedge
