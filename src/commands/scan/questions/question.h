#pragma once

// A scan asks the checker many small questions, each about one object and one thing that it relies on: do
// these pods end, given that plugin? A question's spec holds those two, and whatever decides when the second
// goes. Nothing waits for what is left out, so it cannot change the answer; if it hangs itself, that is
// another question. A webhook that matches every pod is therefore in many specs, and joins none of them.

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/scan/questions/spec_builder.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/relations/backends.h"
#include "kubernetes/relations/budgets.h"
#include "kubernetes/relations/cluster.h"
#include "kubernetes/relations/finalizers.h"
#include "kubernetes/relations/plugins.h"
#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

enum class Scenario { Drain, Reboot, Shutdown, Delete, HelmUninstall, DeleteNamespace };

inline constexpr std::array<std::string_view, 6> kScenarioNames = {
    "drain", "reboot", "shutdown", "delete", "helm-uninstall", "delete-namespace"};

constexpr std::string_view name_of(Scenario scenario) {
  return kScenarioNames[static_cast<std::size_t>(scenario)];
}

/// What it means if the answer is no.
enum class Hazard {
  Hang,  ///< Of an object that relies on nothing.
  PluginGone,
  AttacherGone,
  NoRestart,
  ShutdownOrder,
  ControllerGone,
  CleanupImpossible,
  FinalizerCycle,
  DeleteRefused,
  UpdateRefused,
  EvictionRefused,
  OwnPodsRefused,
  LeasesRefused,
  WebhookLeft,
  ApiLeft,
  BudgetBlocks,
  BudgetsOverlap,
  HookCannotStart,
  HookForbidden
};

struct Question {
  Hazard hazard = Hazard::Hang;
  const Object* subject = nullptr;
  const Object* culprit = nullptr;  ///< What it relies on. May be null.
  std::vector<std::string> assumptions;

  // The reliance, for the wording of a finding. Which are set depends on the hazard.
  const PluginUse* use = nullptr;
  const Webhook* webhook = nullptr;
  const Finalizer* finalizer = nullptr;
  const DisruptionBudget* disruption_budget = nullptr;
  Placement placement;
  std::string detail;

  SpecBuilder builder;

  void assume(const std::string& assumption) {
    if (!assumption.empty() && std::ranges::count(assumptions, assumption) == 0)
      assumptions.push_back(assumption);
  }
};

struct Circumstances {
  Scenario scenario = Scenario::Drain;
  std::optional<int> nodes;  ///< Absent if the user did not say.
  bool ordered = false;      ///< `delete` takes the paths one by one, and waits in between.

  static constexpr int kDefaultNodes = 3;
  int node_count() const { return nodes.value_or(kDefaultNodes); }
};

using Ask = std::function<void(Question)>;

/// `drain`: budgets, placement and webhooks, over several nodes.
void ask_about_rolling_drain(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask);
/// `drain`, `reboot` and `shutdown`: the pods of one node, and their plugins.
void ask_about_node(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask);
/// `delete`, `helm-uninstall` and `delete-namespace`.
void ask_about_removal(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask);

}  // namespace unwedge::kubernetes
