#pragma once

// What a Helm hook does, as far as its command line and its rights tell.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kubernetes/objects/object.h"
#include "kubernetes/relations/access.h"
#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

struct HookAction {
  enum class Verb { Delete, StripFinalizers };

  Verb verb = Verb::Delete;
  bool waits = true;
  bool waits_for_pods = false;
  bool permitted = true;
};

class Hook {
 public:
  explicit Hook(const Workload& job);

  const Workload& job() const { return *job_; }
  std::int64_t weight() const;
  bool runs_kubectl() const { return !commands_.empty(); }
  /// Whether a failing kubectl fails the hook.
  bool minds_errors() const { return minds_errors_; }

  /// A program other than kubectl is taken to delete the custom resources that it may, and to wait.
  std::optional<HookAction> action_on(const Object& object, const Rbac& access) const;

 private:
  const Workload* job_;
  std::vector<std::vector<std::string>> commands_;  ///< The words after each "kubectl".
  bool minds_errors_ = true;
};

/// The Jobs and Pods for "pre-delete" or "post-delete", in the order in which Helm runs them.
std::vector<Hook> hooks_for(std::string_view event, const Workloads& workloads);
std::int64_t hook_weight(const Object& object);

}  // namespace unwedge::kubernetes
