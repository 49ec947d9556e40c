#pragma once

#include <unordered_map>

#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

/// A PodDisruptionBudget, while every pod that it selects is healthy.
struct Allowance {
  const Object* budget = nullptr;
  const Node* limit = nullptr;  ///< Its minAvailable or maxUnavailable.
  int pods = 0;
  int disruptions = 0;       ///< How many of them may be down at once.
  bool lacks_scale = false;  ///< It needs the pods' expected number, and their owner has none.
};

using Allowances = std::unordered_map<const Workload*, std::vector<Allowance>>;

Allowances find_allowances(const Inventory& inventory, const Workloads& workloads, int nodes);

}  // namespace unwedge::kubernetes
