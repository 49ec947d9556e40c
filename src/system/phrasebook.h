#pragma once

// What a spec's `say` lines call its parts, for reports in plain words. None of it bears on a verdict.

#include <map>
#include <string>
#include <vector>

#include "system/risk.h"
#include "system/system.h"

namespace unwedge {

struct Phrasebook {
  /// Each phrase completes "waits for": "the pod to stop". Either may be empty.
  struct Condition {
    ExprId condition;
    std::string to_hold;
    std::string to_fail;
  };

  std::string activity;  ///< What the scenario does: "Draining a node".
  std::map<InstanceId, std::string> nouns;
  std::vector<Condition> conditions;
  std::map<StepId, std::string> runs;  ///< For a run of one instance's steps that ends with this one.
  std::map<StepId, Risk> risks;
};

}  // namespace unwedge
