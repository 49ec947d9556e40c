#pragma once

#include <functional>
#include <vector>

#include "system/interpreter.h"
#include "system/value_set.h"

namespace unwedge::lint {

/// Tries small conditions on every combination of their variables' values. That sees what PossibleValues
/// cannot, such as that `x && !x` is false.
class ConditionEnumerator {
 public:
  using ValuesOf = std::function<ValueSet(VariableId)>;

  explicit ConditionEnumerator(const System& system);

  /// Whether all of the conditions might have that truth at once. True where there are too many cases.
  bool might_all_be(bool truth, std::vector<ExprId> conditions, const ValuesOf& values_of);

 private:
  const System& system_;
  Table<ExprId, std::size_t> sizes_;  ///< As trees, up to just past what counts as small.
  State state_;
};

}  // namespace unwedge::lint
