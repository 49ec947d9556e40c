#pragma once

#include "kubernetes/relations/backends.h"
#include "kubernetes/relations/budgets.h"
#include "kubernetes/relations/finalizers.h"
#include "kubernetes/relations/hooks.h"
#include "kubernetes/relations/plugins.h"

namespace unwedge::kubernetes {

/// The objects, and who needs whom. Each member is worked out from those above it.
struct Cluster {
  Cluster(Manifests manifests, const Profiles& profiles, const std::optional<std::string>& space, int nodes);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  std::span<const Use> uses_of(const Workload& workload) const;
  std::span<const Allowance> allowances_of(const Workload& workload) const;
  /// Null if it has none.
  const Finalizer* finalizer_of(const Object& object) const;
  /// What a profile says that the operator creates for it.
  std::span<const Object* const> created_for(const Object& object) const;

  Inventory inventory;
  Workloads workloads;
  Access access;
  Backends backends;
  Uses uses;
  Allowances allowances;
  Finalizers finalizers;
  std::vector<Hook> pre_delete;
  std::vector<Hook> post_delete;
  std::unordered_map<const Object*, std::vector<const Object*>> created;
};

/// What the scan does not model, the same each time for the same input.
std::vector<Gap> gaps_of(const Cluster& cluster, const Profiles& profiles);

}  // namespace unwedge::kubernetes
