#pragma once

#include <span>
#include <vector>

#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/relations.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/levels.h"
#include "engines/symbolic/translator.h"
#include "engines/work.h"
#include "system/finding.h"

namespace unwedge::symbolic {

/// A system as decision diagrams, in one variable order. Every Set of it must go before it does.
class Encoding {
 public:
  Encoding(const System& encoded, Domains domains, std::vector<VariableId> variable_order, Work& counted,
           Levels::Sharing sharing = Levels::Sharing::Neighbours);

  /// The given states, or the initial ones if there are none.
  Set starts(std::span<const State> states);
  Set only(const State& state) { return sets.only(levels.point_of(state).value()); }
  bool contains(const Set& set, const State& state) const;
  State state_in(const Set& set) const { return levels.state_of(sets.first(set)); }

  Function has_value(ExprId expr, Value value) { return functions.has_value(translator.value(expr), value); }
  Set where(const Set& set, Function condition) { return sets.image(set, relations.of(condition)); }
  Set where_none(Set set, std::vector<Function> conditions);
  /// For each condition, whether it holds somewhere in the set.
  std::vector<bool> hold_somewhere(const Set& set, std::span<const Function> conditions);
  /// The states with no fault counted. The system's own steps neither read nor write those counts.
  Set without_fault_counts(const Set& set) { return sets.image(set, forgetting_faults()); }
  Set with_any_fault_counts(const Set& set) {
    return sets.image(without_fault_counts(set), relations.inverse(forgetting_faults()));
  }
  /// The prompt steps, then the timeouts.
  std::vector<StepId> own_steps() const;

  /// The relation of the step, where `condition` holds. That must imply that it is enabled.
  Relation relation_of(StepId step, Function condition);
  /// The first of the steps that leads from one state to the other. It is a bug if none does.
  StepId step_between(const State& from, const State& to, std::span<const StepId> steps) const;

  const System& system;
  Work& work;
  const std::vector<VariableId> order;
  const Levels levels;
  Translator translator;
  Functions& functions;
  Relations relations;
  Sets sets;

  /// These leave out the steps that are enabled nowhere and fail nowhere.
  std::vector<StepId> prompt_steps;  ///< The system's own, other than timeouts.
  std::vector<StepId> timeouts;
  std::vector<StepId> faults;
  Table<StepId, Update> updates;

 private:
  Relation forgetting_faults();
};

}  // namespace unwedge::symbolic
