#pragma once

#include <optional>
#include <vector>

#include "system/system.h"

namespace unwedge {

/// Where the most natural way to make a condition true is held up.
struct BlockedPlan {
  enum class Kind {
    Blocked,      ///< `unmet` is false throughout the end.
    Untimely,     ///< `unmet` is false whenever the step could otherwise run.
    Unreachable,  ///< The step's process cannot get to it again.
    InVain,       ///< Nothing holds the step up, yet the condition never comes true.
  };

  Kind kind = Kind::Blocked;
  StepId step;
  std::vector<Conjunct> unmet;
  std::optional<StepId> behind;        ///< The later step of the same process that is really wanted.
  std::vector<StepId> then;            ///< The rest of the way.
  int price = 0;                       ///< Of the whole way.
  bool is_hopeless = false;            ///< Something in `unmet` can never come true.
  std::vector<Conjunct> unmet_later;   ///< What the rest of the way lacks.
  std::vector<Conjunct> requirements;  ///< Of the whole way, met or not.
};

}  // namespace unwedge
