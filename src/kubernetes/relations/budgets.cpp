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

Allowances find_allowances(const Inventory& inventory, const Workloads& workloads, int nodes) {
  Allowances allowances;
  for (const Object& budget : inventory.objects()) {
    if (!budget.is("PodDisruptionBudget")) continue;
    const Node& spec = budget.spec();
    const Selector selector = Selector::from(spec["selector"]);
    // No selector selects nothing. An empty one selects the whole namespace, except in the beta API.
    if (!spec["selector"] ||
        (selector.requirements.empty() && budget.body["apiVersion"].text.ends_with("beta1")))
      continue;
    const std::vector<const Workload*> selected = workloads.selected(budget.space, selector);
    const bool is_maximum = static_cast<bool>(spec["maxUnavailable"]);
    Allowance allowance{&budget, &spec[is_maximum ? "maxUnavailable" : "minAvailable"]};
    const bool needs_scale = is_maximum || allowance.limit->text.ends_with('%');
    int scaled = 0;
    for (const Workload* workload : selected) {
      if (workload->kind == Workload::Kind::Job) continue;
      const bool is_daemon = workload->kind == Workload::Kind::DaemonSet;
      allowance.pods = std::min(allowance.pods + (is_daemon ? nodes : workload->replicas), 1 << 30);
      if (workload->is_replicated()) scaled = std::min(scaled + workload->replicas, 1 << 30);
      if (is_daemon && needs_scale) allowance.lacks_scale = true;
    }
    if (needs_scale && scaled == 0) allowance.lacks_scale = true;
    const int meant = pods_meant(*allowance.limit, needs_scale ? scaled : allowance.pods);
    // With neither field, the controller expects no pods, and so allows no disruption.
    if (!allowance.lacks_scale && *allowance.limit) {
      allowance.disruptions =
          std::max(0, allowance.pods - (is_maximum ? std::max(0, scaled - meant) : meant));
    }
    for (const Workload* workload : selected) allowances[workload].push_back(allowance);
  }
  return allowances;
}

}  // namespace unwedge::kubernetes
