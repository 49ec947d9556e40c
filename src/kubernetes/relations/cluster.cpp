#include "kubernetes/relations/cluster.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/phrases.h"

namespace unwedge::kubernetes {
namespace {

Inventory with_profiles(Inventory inventory, const Profiles& profiles) {
  profiles.apply(inventory);
  return inventory;
}

template <class Map>
auto entries_for(const Map& map, typename Map::key_type key) {
  using Entries = std::span<const typename Map::mapped_type::value_type>;
  const auto found = map.find(key);
  return found == map.end() ? Entries() : Entries(found->second);
}

/// Whether its kind is modelled, or is one that can hold nothing up.
bool is_understood(const Object& object) {
  static const std::set<std::string_view> kNotModelled = {"MutatingAdmissionPolicy",
                                                          "MutatingAdmissionPolicyBinding",
                                                          "NetworkPolicy",
                                                          "Node",
                                                          "PodSecurityPolicy",
                                                          "ResourceQuota",
                                                          "ValidatingAdmissionPolicy",
                                                          "ValidatingAdmissionPolicyBinding",
                                                          "VolumeAttachment"};
  return !object.is_custom() && !kNotModelled.contains(object.kind);
}

void add_run_time_gap(const Cluster& cluster, const Workload& workload, std::vector<CoverageGap>& gaps) {
  std::vector<std::string> kinds;
  const auto consider = [&](const char* group, const char* resource, const char* words) {
    const auto grants =
        cluster.access.grants(workload, {{"create"}, group, resource, workload.namespace_name()});
    if (std::ranges::count(grants, false, &Grant::by_wildcard) > 0) kinds.emplace_back(words);
  };
  consider("policy", "poddisruptionbudgets", "disruption budgets");
  consider("admissionregistration.k8s.io", "validatingwebhookconfigurations", "webhook configurations");
  consider("storage.k8s.io", "csidrivers", "CSI drivers");
  consider("apps", "daemonsets", "DaemonSets");
  if (kinds.empty()) return;
  gaps.push_back(
      {"run-time-objects",
       fmt::format(
           "{} may create {} at run time. Whether a drain or an uninstall is safe with those cannot be "
           "judged from this input; scan a dump of a cluster, or write a profile.",
           workload.object->title(), listed(kinds)),
       workload.object->location});
}

void add_budget_gaps(const Cluster& cluster, std::vector<CoverageGap>& gaps) {
  std::set<const Object*> in_use;
  for (const auto& [workload, disruption_budgets] : cluster.disruption_budgets) {
    for (const DisruptionBudget& disruption_budget : disruption_budgets)
      in_use.insert(disruption_budget.budget);
  }
  for (const Object& object : cluster.inventory.objects()) {
    if (!object.is("PodDisruptionBudget") || in_use.contains(&object)) continue;
    gaps.push_back(
        {"unresolved",
         fmt::format("{} selects no pod in the input, so no drain is checked against it.{}", object.title(),
                     object.namespace_is_known ? "" : " It names no namespace; --namespace gives it one."),
         object.location});
  }
}

void add_workload_gaps(const Cluster& cluster, std::vector<CoverageGap>& gaps) {
  std::set<std::string> accounts;
  for (const Workload& workload : cluster.workloads.all()) {
    const Object& object = *workload.object;
    if (object.origin != Object::Origin::Input || object.is_hook()) continue;
    if (accounts.insert(workload.namespace_name() + " " + workload.service_account).second)
      add_run_time_gap(cluster, workload, gaps);
    if (workload.kind == Workload::Kind::Pod) {
      gaps.push_back({"bare-pod",
                      object.title() + " has no controller: a drain needs --force, and nothing replaces it.",
                      object.location});
    }
    for (const char* affinity : {"affinity.podAffinity", "affinity.podAntiAffinity"}) {
      for (const Node& term :
           workload.spec().at(affinity)["requiredDuringSchedulingIgnoredDuringExecution"].items()) {
        if (Selector::from(term["labelSelector"]).matches(workload.labels)) continue;
        gaps.push_back(
            {"affinity",
             object.title() + " must run with or apart from other pods, which is taken to be possible.",
             object.place(term)});
      }
    }
    const bool is_plugin = workload.host_mount("plugins_registry") != nullptr;
    for (const Node* container : workload.containers()) {
      if (!is_plugin || !container->at("lifecycle.preStop")) continue;
      gaps.push_back({"pre-stop",
                      object.title() +
                          " has a preStop hook, which is not counted on: the grace period bounds it, and its "
                          "RBAC can be deleted before it runs.",
                      object.place(container->at("lifecycle.preStop"))});
    }
    if (is_plugin && !workload.spec()["initContainers"].items().empty()) {
      gaps.push_back(
          {"init-container",
           object.title() +
               " is a node plugin with an init container, which is taken to succeed. If that waits "
               "for something that waits for the plugin's users, a reboot can hang.",
           object.place(workload.spec()["initContainers"])});
    }
  }
}

}  // namespace

Cluster::Cluster(Manifests manifests, const Profiles& profiles,
                 const std::optional<std::string>& namespace_name, int nodes)
    : inventory(with_profiles({std::move(manifests), namespace_name}, profiles)),
      workloads(inventory),
      access(inventory, workloads),
      backends(inventory, workloads),
      uses(find_uses(inventory, workloads, access)),
      disruption_budgets(find_disruption_budgets(inventory, workloads, nodes)),
      finalizers(find_finalizers(inventory, workloads, access, profiles)),
      pre_delete(hooks_for("pre-delete", workloads)),
      post_delete(hooks_for("post-delete", workloads)) {
  for (const Object& object : inventory.objects()) {
    if (object.origin == Object::Origin::Profile) created[object.owner].push_back(&object);
  }
}

std::span<const PluginUse> Cluster::uses_of(const Workload& workload) const {
  return entries_for(uses, &workload);
}

std::span<const DisruptionBudget> Cluster::disruption_budgets_of(const Workload& workload) const {
  return entries_for(disruption_budgets, &workload);
}

std::span<const Object* const> Cluster::created_for(const Object& object) const {
  return entries_for(created, &object);
}

const Finalizer* Cluster::finalizer_of(const Object& object) const {
  const auto found = finalizers.find(&object);
  return found == finalizers.end() ? nullptr : &found->second;
}

std::vector<CoverageGap> gaps_of(const Cluster& cluster, const Profiles& profiles) {
  std::vector<CoverageGap> gaps;
  std::map<std::string, std::vector<const Object*>> unknown;
  for (const Object& object : cluster.inventory.objects()) {
    if (object.origin != Object::Origin::Input) continue;
    if (!is_understood(object) && profiles.find(object.group, object.kind) == nullptr) {
      unknown[object.group.empty() ? object.kind : object.kind + "." + object.group].push_back(&object);
    }
    if (object.is("CustomResourceDefinition") && object.spec().at("conversion.strategy").text == "Webhook") {
      gaps.push_back({"conversion", object.title() + " has a conversion webhook, which is not modelled.",
                      object.place(object.spec()["conversion"])});
    }
  }
  for (const auto& [kind, objects] : unknown) {
    gaps.push_back(
        {"kind-not-modelled",
         fmt::format("The kind {} is not modelled ({}){}.", kind, counted(objects.size(), "object"),
                     objects[0]->is_custom() ? ": what its operator creates is unseen" : ""),
         objects[0]->location});
  }
  gaps.insert(gaps.end(), cluster.inventory.gaps.begin(), cluster.inventory.gaps.end());
  add_budget_gaps(cluster, gaps);
  add_workload_gaps(cluster, gaps);
  for (const std::vector<Hook>* hooks : {&cluster.pre_delete, &cluster.post_delete}) {
    for (const Hook& hook : *hooks) {
      if (hook.runs_kubectl()) continue;
      gaps.push_back(
          {"opaque-hook",
           fmt::format(
               "The hook {} does not run kubectl. It is taken to delete the custom resources that its "
               "RBAC lets it, to wait for them, and to succeed.",
               hook.job().object->title()),
           hook.job().object->location});
    }
  }
  const auto same = [](const CoverageGap& a, const CoverageGap& b) {
    return a.message == b.message && a.location == b.location;
  };
  gaps.erase(std::unique(gaps.begin(), gaps.end(), same), gaps.end());
  return gaps;
}

}  // namespace unwedge::kubernetes
