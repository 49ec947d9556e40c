#pragma once

// Which firings of the system's own steps can lie on a cycle. Most cannot, and knowing that spares the search
// for ends and for fair loops nearly all of its work.
//
// A cycle brings every variable back to its value. So a firing that takes a variable from one value to
// another is on no cycle unless other such firings lead back. A variable that no remaining firing changes is
// frozen: it keeps one value round any cycle. The way back must then exist for the very values that the
// frozen variables have, which rules out more, and so on until nothing changes. Within a known set of states,
// the values that occur where a step is enabled rule out more again. Only what is proved to be on no cycle is
// ruled out.

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/neighbourhoods.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/symbolic/diagrams/sets.h"
#include "engines/symbolic/encoding.h"
#include "engines/symbolic/levels.h"
#include "engines/symbolic/translator.h"
#include "system/system.h"

namespace unwedge::symbolic {

class Cycles {
 public:
  /// What is known of the cycles within some set of states.
  struct Facts {
    Table<StepId, Function> conditions;
    std::vector<bool> is_frozen;  ///< By level.
    /// The steps whose conditions or effects read each variable.
    Table<VariableId, std::vector<StepId>> readers;
  };

  explicit Cycles(Encoding& encoding);

  /// From here on, only cycles that stay within the set count. False if no step or variable drops out by
  /// that.
  bool confine_to(const Set& set);
  /// The same by the values that each step overwrites, however far they are from its guard. It costs more.
  bool confine_changes_to(const Set& set);
  /// From here on, only cycles that have no transient step count.
  void leave_out_transient_steps();
  const Facts& facts() const { return facts_; }
  void go_back_to(const Facts& earlier);

  /// Where the step is enabled and may be on a cycle, as a function of the encoding.
  Function may_repeat(StepId step) { return to_encoding(facts_.conditions[step]); }
  bool may_ever_repeat(StepId step) const { return facts_.conditions[step] != Functions::kFalse; }
  bool is_frozen(VariableId variable) const { return facts_.is_frozen[levels_.level_of(variable)]; }

 private:
  /// How many steps and variables have dropped out.
  std::size_t progress() const;
  void settle();
  void examine(VariableId variable);
  void narrow(StepId step, Function condition);
  void freeze(VariableId variable);
  Function to_encoding(Function function);
  /// The step's condition, less what it says of levels far from those that the step writes.
  Function nearby_condition(StepId step);
  /// Narrows the step's condition to the values that the levels have where it holds.
  void narrow_to_values(StepId step, const std::map<Level, LocalValueMasks::Mask>& values);

  Encoding& encoding_;
  /// With a level for each variable, since small conditions are quicker so.
  Levels levels_;
  Translator translator_;
  Functions& functions_;

  std::vector<StepId> steps_;
  Facts facts_;
  Table<StepId, Assignments> assigned_;
  Table<VariableId, std::vector<StepId>> writers_;
  std::set<VariableId> unexamined_;
  std::unordered_map<Function, Function> projected_;
  std::unordered_map<Function, Function> encoded_;
};

}  // namespace unwedge::symbolic
