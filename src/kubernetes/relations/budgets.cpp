#include "kubernetes/relations/budgets.h"

#include <algorithm>

namespace unwedge::kubernetes {
namespace {

/// Percentages round up.
int pods_meant(const Node& limit, int total) {
  const bool is_share = limit.text.ends_with('%');
  const std::int64_t number = Node{.text = limit.text.substr(0, limit.text.find('%'))}.integer().value_or(0);
  return static_cast<int>(std::min<std::int64_t>(is_share ? (number * total + 99) / 100 : number, total + 1));
}

}  // namespace

DisruptionBudgets find_disruption_budgets(const Inventory& inventory, const Workloads& workloads, int nodes) {
  DisruptionBudgets disruption_budgets;
  for (const Object& budget : inventory.objects()) {
    if (!budget.is("PodDisruptionBudget")) continue;
    const Node& spec = budget.spec();
    const Selector selector = Selector::from(spec["selector"]);
    // No selector selects nothing. An empty one selects the whole namespace, except in the beta API.
    if (!spec["selector"] ||
        (selector.requirements.empty() && budget.body["apiVersion"].text.ends_with("beta1")))
      continue;
    const std::vector<const Workload*> selected = workloads.selected(budget.namespace_name, selector);
    const bool is_maximum = static_cast<bool>(spec["maxUnavailable"]);
    DisruptionBudget disruption_budget{&budget, &spec[is_maximum ? "maxUnavailable" : "minAvailable"]};
    const bool needs_scale = is_maximum || disruption_budget.limit->text.ends_with('%');
    int scaled = 0;
    for (const Workload* workload : selected) {
      if (workload->kind == Workload::Kind::Job) continue;
      const bool is_daemon = workload->kind == Workload::Kind::DaemonSet;
      disruption_budget.pods =
          std::min(disruption_budget.pods + (is_daemon ? nodes : workload->replicas), 1 << 30);
      if (workload->is_replicated()) scaled = std::min(scaled + workload->replicas, 1 << 30);
      if (is_daemon && needs_scale) disruption_budget.lacks_scale = true;
    }
    if (needs_scale && scaled == 0) disruption_budget.lacks_scale = true;
    const int meant = pods_meant(*disruption_budget.limit, needs_scale ? scaled : disruption_budget.pods);
    // With neither field, the controller expects no pods, and so allows no disruption.
    if (!disruption_budget.lacks_scale && *disruption_budget.limit) {
      disruption_budget.disruptions =
          std::max(0, disruption_budget.pods - (is_maximum ? std::max(0, scaled - meant) : meant));
    }
    for (const Workload* workload : selected) disruption_budgets[workload].push_back(disruption_budget);
  }
  return disruption_budgets;
}

}  // namespace unwedge::kubernetes
