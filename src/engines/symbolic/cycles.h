#pragma once

// Which firings of the system's own steps can lie on a cycle. Most cannot, and knowing that spares the search
// for ends and for fair loops nearly all of its work.
//
// A cycle brings every variable back to its value. So a firing that takes a variable from one value to
// another is on no cycle unless other such firings lead back. A variable that no remaining firing changes is
// frozen: it keeps one value round any cycle. The way back must then exist for the very values that the
// frozen variables have, which rules out more, and so on until nothing changes. Only what is proved to be on
// no cycle is ruled out.

#include <set>

#include "engines/symbolic/encoding.h"

namespace unwedge::symbolic {

class Cycles {
 public:
  explicit Cycles(Encoding& encoding);

  /// From here on, only cycles that stay within the set count. False if that rules out nothing more.
  bool confine_to(const Set& set);

  /// Where the step is enabled and may be on a cycle, as a function of the encoding.
  Function may_repeat(StepId step) { return to_encoding(conditions_[step]); }
  bool is_frozen(VariableId variable) const { return is_frozen_[levels_.level_of(variable)]; }

 private:
  void settle();
  void examine(VariableId variable);
  void narrow(StepId step, Function condition);
  void freeze(VariableId variable);
  Function to_encoding(Function function);
  /// Which values the frozen variables have together in the set.
  Function frozen_part(NodeId node, std::unordered_map<NodeId, Function>& known);

  Encoding& encoding_;
  /// With a level for each variable, since small conditions are quicker so.
  Levels levels_;
  Translator translator_;
  Functions& functions_;

  std::vector<StepId> steps_;
  Table<StepId, Function> conditions_;
  Table<StepId, Assignments> assigned_;
  Table<VariableId, std::vector<StepId>> writers_;
  Table<VariableId, std::vector<StepId>> readers_;
  std::vector<bool> is_frozen_;  ///< By level.
  bool is_confined_ = false;
  std::set<VariableId> unexamined_;
  std::unordered_map<Function, Function> projected_;
  std::unordered_map<Function, Function> encoded_;
};

}  // namespace unwedge::symbolic
