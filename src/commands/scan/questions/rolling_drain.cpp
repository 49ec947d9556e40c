// A drain cares whether a budget lets no pod, some pods or all pods go, and whether a replacement fits
// elsewhere. Three nodes and three replicas show each of those cases, so larger numbers are scaled down.

#include "commands/scan/questions/wiring.h"

namespace unwedge::kubernetes {
namespace {

constexpr int kMostModelled = 3;

/// A request that a webhook can hold back, and the steps of Replicas that make it.
struct Gate {
  Hazard hazard;
  std::string_view steps;  ///< Empty for leases, which hold back all replacements.
  Interception interception;
};

std::vector<Gate> gates_of(const Cluster& cluster, const Workload& workload) {
  std::vector<Gate> gates;
  const auto add = [&](Hazard hazard, std::string_view steps, const Request& request) {
    for (Interception& interception : cluster.backends.intercepting(request)) {
      // A drain leaves a DaemonSet's pods alone.
      if (std::ranges::count(interception.webhook->backend.workloads, Workload::Kind::DaemonSet,
                             &Workload::kind) == 0) {
        gates.push_back({hazard, steps, std::move(interception)});
      }
    }
  };
  add(Hazard::OwnPodsRefused, "create", Request::on_pods(workload, "CREATE"));
  add(Hazard::OwnPodsRefused, "places.bind", Request::on_pods(workload, "CREATE", "pods/binding"));
  add(Hazard::LeasesRefused, "", Request::lease_renewal());
  add(Hazard::EvictionRefused, "places.evict", Request::on_pods(workload, "CREATE", "pods/eviction"));
  add(Hazard::DeleteRefused, "places.remove", Request::on_pods(workload, "DELETE"));
  return gates;
}

bool holds_back_replacements(const Gate& gate) {
  return gate.hazard == Hazard::OwnPodsRefused || gate.hazard == Hazard::LeasesRefused;
}

class Fleet {
 public:
  Fleet(const Cluster& cluster, const Circumstances& circumstances, Question& question)
      : cluster_(cluster), circumstances_(circumstances), question_(question), builder_(question.builder) {
    builder_.import("kubernetes/replicas");
    for (int number = 1; number <= std::min(circumstances.node_count(), kMostModelled); ++number) {
      nodes_.push_back(builder_.name({.role = Part::Role::Node, .label = std::to_string(number)}));
      builder_.line("{} = Node()", nodes_.back());
    }
  }

  std::string replicas(const Workload& workload) {
    const auto [name, is_new] = builder_.instance({Part::Role::Pods, workload.object});
    if (!is_new) return name;
    Placement placement = workload.placement;
    if (placement.pinned || placement.together) placement.one_per_node = false;
    if (placement.pinned || placement.together) placement.max_skew = 0;
    const int nodes = circumstances_.node_count();
    const int modelled_nodes = static_cast<int>(nodes_.size());
    // Unless the user gave its size, the cluster is taken to have room for them all.
    const int running = placement.one_per_node && circumstances_.nodes ? std::min(workload.replicas, nodes)
                                                                       : workload.replicas;
    // A hard spread holds a replacement back only where a node has two pods or more.
    const bool crowded =
        placement.max_skew == 1 && !placement.one_per_node && nodes > 1 && running >= 2 * nodes;
    const int count = crowded ? 2 * modelled_nodes
                              : std::min(running, placement.one_per_node ? modelled_nodes : kMostModelled);
    declare(name, workload, placement, count);
    int budgets = 0;
    for (const DisruptionBudget& disruption_budget : cluster_.disruption_budgets_of(workload)) {
      const int spare = std::max(0, disruption_budget.disruptions - (workload.replicas - running));
      const int modelled_spare = spare >= running ? count
                                 : crowded        ? std::min(spare, spare >= running / nodes ? 2 : 1)
                                                  : std::min(spare, count - 1);
      if (crowded && spare > 0 && !circumstances_.nodes && !placement.tolerates_cordon) {
        question_.assume(fmt::format("the cluster has {} nodes (set --nodes)", nodes));
      }
      const std::string budget =
          builder_.name({Part::Role::Budget, disruption_budget.budget, workload.object->name});
      builder_.line("{} = ReplicaBudget({}, min_available: {})", budget, name, count - modelled_spare);
      if (++budgets == kMostModelled) break;
    }
    return name;
  }

  /// For a workload that serves nothing here, one pod with no budget is enough.
  std::string one_pod(const Workload& workload) {
    std::string name = builder_.name({Part::Role::Pods, workload.object});
    declare(name, workload, {}, 1);
    return name;
  }

  /// Returns the condition that the webhook admits.
  std::string wire(const std::string& pods, const Gate& gate) {
    const Webhook& webhook = *gate.interception.webhook;
    std::vector<std::string> serving;
    serving.reserve(webhook.backend.workloads.size());
    for (const Workload* backend : webhook.backend.workloads)
      serving.push_back(replicas(*backend) + ".serving");
    std::string admits = wire_lasting_webhook(builder_, webhook, any_of(serving));
    question_.assume(gate.interception.assumption);
    if (!gate.steps.empty()) {
      builder_.line("{}.{} needs {}", pods, gate.steps, admits);
      // Budgets spare a pod that has not started, and webhooks do not.
      if (gate.hazard == Hazard::EvictionRefused)
        builder_.line("{}.places.evict_pending needs {}", pods, admits);
      return admits;
    }
    builder_.import("kubernetes/lease");
    builder_.line("control_plane = ControlPlane(leases_writable: {})", admits);
    builder_.line("{}.create needs control_plane.controller_manager.leads", pods);
    builder_.line("{}.places.bind needs control_plane.scheduler.leads", pods);
    return admits;
  }

  void start_drain() { builder_.line("drain = RollingDrain({}, {})", list_of(nodes_), list_of(sets_)); }

 private:
  void declare(const std::string& name, const Workload& workload, const Placement& placement, int count) {
    std::string arguments;
    if (workload.kind == Workload::Kind::StatefulSet) arguments += ", stateful: true";
    if (workload.kind == Workload::Kind::Pod) arguments += ", replaced: false";
    if (placement.tolerates_cordon) arguments += ", tolerates_cordon: true";
    if (placement.pinned) arguments += ", pinned: true";
    if (placement.one_per_node) arguments += ", one_per_node: true";
    if (placement.together) arguments += ", together: true";
    if (placement.max_skew > 0)
      arguments += fmt::format(", max_skew: {}", std::min(placement.max_skew, kMostModelled));
    builder_.line("{} = Replicas({}, replicas: {}{})", name, list_of(nodes_), count, arguments);
    sets_.push_back(name);
  }

  const Cluster& cluster_;
  const Circumstances& circumstances_;
  Question& question_;
  SpecBuilder& builder_;
  std::vector<std::string> nodes_;
  std::vector<std::string> sets_;
};

Question about_budgets(const Cluster& cluster, const Circumstances& circumstances, const Workload& workload) {
  Question question{.subject = workload.object, .placement = workload.placement};
  if (const auto disruption_budgets = cluster.disruption_budgets_of(workload); !disruption_budgets.empty()) {
    question.hazard = disruption_budgets.size() > 1 ? Hazard::BudgetsOverlap : Hazard::BudgetBlocks;
    question.disruption_budget = &disruption_budgets[0];
    question.culprit = disruption_budgets.back().budget;
  }
  Fleet fleet(cluster, circumstances, question);
  const std::string pods = fleet.replicas(workload);
  fleet.start_drain();
  question.builder.line("goal drained: drain.done{}",
                        workload.is_replicated() ? " && " + pods + ".available" : "");
  return question;
}

/// Pods that wait for a webhook come back once its backend does. So that can only hang where the backend
/// waits for a webhook that these pods serve.
std::optional<Question> about_gate(const Cluster& cluster, const Circumstances& circumstances,
                                   const Workload& workload, const Gate& gate) {
  const Webhook& webhook = *gate.interception.webhook;
  const bool is_own = serves(workload, webhook);
  std::vector<std::pair<const Workload*, Gate>> circle;
  if (!is_own && gate.hazard == Hazard::OwnPodsRefused) {
    for (const Workload* backend : webhook.backend.workloads) {
      for (Gate& back : gates_of(cluster, *backend)) {
        if (back.hazard == gate.hazard && serves(workload, *back.interception.webhook))
          circle.emplace_back(backend, back);
      }
    }
  }
  if (holds_back_replacements(gate) && ((!is_own && circle.empty()) || !workload.is_replicated()))
    return std::nullopt;
  Question question{.hazard = gate.hazard,
                    .subject = workload.object,
                    .culprit = webhook.configuration,
                    .webhook = &webhook};
  Fleet fleet(cluster, circumstances, question);
  const std::string pods = is_own || !circle.empty() ? fleet.replicas(workload) : fleet.one_pod(workload);
  const std::string admits = fleet.wire(pods, gate);
  for (const auto& [backend, back] : circle) fleet.wire(fleet.replicas(*backend), back);
  fleet.start_drain();
  question.builder.line("// A drain that hangs while the webhook answers is for another scenario to find.");
  if (holds_back_replacements(gate)) {
    question.builder.line("goal back: {}.available || {}", pods, admits);
  } else {
    question.builder.line("goal drained: drain.done || {}", admits);
  }
  return question;
}

}  // namespace

void ask_about_rolling_drain(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask) {
  std::set<const Workload*> backends;
  for (const Webhook& webhook : cluster.backends.webhooks()) {
    backends.insert(webhook.backend.workloads.begin(), webhook.backend.workloads.end());
  }
  for (const Workload& workload : cluster.workloads.all()) {
    const bool is_evicted = workload.is_replicated() || workload.kind == Workload::Kind::Pod;
    if (!is_evicted || workload.replicas == 0 || workload.object->is_hook() ||
        workload.object->origin == Object::Origin::Assumed) {
      continue;
    }
    ask(about_budgets(cluster, circumstances, workload));
    for (const Gate& gate : gates_of(cluster, workload)) {
      if (holds_back_replacements(gate) && !backends.contains(&workload)) continue;
      if (auto question = about_gate(cluster, circumstances, workload, gate)) ask(std::move(*question));
    }
  }
}

}  // namespace unwedge::kubernetes
