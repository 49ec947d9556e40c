#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "kubernetes/objects/inventory.h"
#include "kubernetes/objects/manifests.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/objects/profile.h"
#include "kubernetes/relations/access.h"
#include "kubernetes/relations/backends.h"
#include "kubernetes/relations/budgets.h"
#include "kubernetes/relations/finalizers.h"
#include "kubernetes/relations/hooks.h"
#include "kubernetes/relations/plugins.h"
#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

/// The objects, and who needs whom. Each member is worked out from those above it.
struct Cluster {
  Cluster(Manifests manifests, const Profiles& profiles, const std::optional<std::string>& namespace_name,
          int nodes);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  std::span<const PluginUse> uses_of(const Workload& workload) const;
  std::span<const DisruptionBudget> disruption_budgets_of(const Workload& workload) const;
  /// Null if it has none.
  const Finalizer* finalizer_of(const Object& object) const;
  /// What a profile says that the operator creates for it.
  std::span<const Object* const> created_for(const Object& object) const;

  Inventory inventory;
  Workloads workloads;
  Rbac access;
  Backends backends;
  PluginUses uses;
  DisruptionBudgets disruption_budgets;
  Finalizers finalizers;
  std::vector<Hook> pre_delete;
  std::vector<Hook> post_delete;
  std::unordered_map<const Object*, std::vector<const Object*>> created;
};

/// What the scan does not model, the same each time for the same input.
std::vector<CoverageGap> gaps_of(const Cluster& cluster, const Profiles& profiles);

}  // namespace unwedge::kubernetes
