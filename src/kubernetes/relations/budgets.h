#pragma once

#include <unordered_map>
#include <vector>

#include "kubernetes/objects/inventory.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/relations/workloads.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

/// A PodDisruptionBudget, while every pod that it selects is healthy.
struct DisruptionBudget {
  const Object* budget = nullptr;
  const Node* limit = nullptr;  ///< Its minAvailable or maxUnavailable.
  int pods = 0;
  int disruptions = 0;       ///< How many of them may be down at once.
  bool lacks_scale = false;  ///< It needs the pods' expected number, and their owner has none.
};

using DisruptionBudgets = std::unordered_map<const Workload*, std::vector<DisruptionBudget>>;

DisruptionBudgets find_disruption_budgets(const Inventory& inventory, const Workloads& workloads, int nodes);

}  // namespace unwedge::kubernetes
