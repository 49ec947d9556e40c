#pragma once

#include "explain/end_states.h"
#include "explain/write_index.h"
#include "system/system.h"
#include "system/value_set.h"

namespace unwedge {

/// A rough forecast of what the system's own steps could do from an end. It follows the values that each
/// variable can have, and ignores which go together, so it only ranks explanations and never makes a claim.
class ConditionRanking {
 public:
  enum class Chance {
    Open,      ///< It is part of the system's normal work, and could come true if no wait went in a circle.
    Circular,  ///< Likewise, but a circle of waits has kept it from ever being true.
    Lost,      ///< It could be true once, and nothing can bring it back.
    Dormant,   ///< It takes a fault, a remedy or other options.
  };

  ConditionRanking(const System& system, WriteIndex& writes, EndStates& end);

  Chance of(ExprId condition);

 private:
  /// The values that each variable can have, and so each expression.
  struct Possible {
    VariableValues variables;
    Table<ExprId, ValueSet> known;  ///< As far as they have been asked for.
  };

  ValueSet values(ExprId id, Possible& possible) const;
  ValueSet assigned(ExprId value, VariableId variable, Possible& possible) const;
  /// `base`, and whatever a step can assign if `possible` holds.
  VariableValues advance(VariableValues base, Possible& possible);

  const System& system_;
  WriteIndex& writes_;
  const Expressions& expressions_;
  Possible since_start_;  ///< What can be reached from the start or the end.
  Possible supported_;    ///< What the end has, or a step can assign that needs only such values.
};

}  // namespace unwedge
