#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "base/source.h"
#include "kubernetes/objects/inventory.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/objects/profile.h"
#include "kubernetes/relations/access.h"
#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

/// The finalizers of an object, or of a workload's pods, and who clears them.
struct Finalizer {
  std::string name;  ///< Empty if it is assumed.
  Location location;
  bool on_pods = false;
  Right right;  ///< What clearing it takes.
  /// Any one of them will do. With none, it is cleared from outside the input, unless it is `orphaned`.
  std::vector<const Workload*> controllers;
  bool orphaned = false;
  std::string assumption;
  /// From a profile: the clean-up runs a pod in the object's namespace, as this ServiceAccount.
  std::string cleanup_service_account;
};

using Finalizers = std::unordered_map<const Object*, Finalizer>;

/// A controller whose definitions have no resource in the input is given an assumed one.
Finalizers find_finalizers(Inventory& inventory, const Workloads& workloads, const Rbac& access,
                           const Profiles& profiles);

}  // namespace unwedge::kubernetes
