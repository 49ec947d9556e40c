#include "kubernetes/relations/access.h"

#include <fmt/core.h>

#include <algorithm>

namespace unwedge::kubernetes {
namespace {

constexpr std::size_t kMostHolders = 3;

std::string service_account_key(const Workload& workload) {
  return workload.namespace_name() + " " + workload.service_account;
}

bool is_cluster_admin(const Object& binding) {
  return binding.body.at("roleRef.name").text == "cluster-admin";
}

bool allows(const Node& rule, const Right& right) {
  const auto has = [&](const char* list, std::string_view word) {
    return rule[list].lists(word) || rule[list].lists("*");
  };
  return has("apiGroups", right.group) && has("resources", right.resource) &&
         std::ranges::any_of(right.verbs, [&](std::string_view verb) { return has("verbs", verb); }) &&
         (rule["resourceNames"].items().empty() || rule["resourceNames"].lists(right.name));
}

}  // namespace

Rbac::Rbac(const Inventory& inventory, const Workloads& workloads) : inventory_(inventory) {
  std::vector<const Object*> cluster_roles;
  for (const Object& object : inventory.objects()) {
    if (object.is("ClusterRole")) cluster_roles.push_back(&object);
    if (object.is("Role") || object.is("ClusterRole")) {
      std::vector<const Node*>& rules = rules_[&object];
      for (const Node& rule : object.body["rules"].items()) rules.push_back(&rule);
    }
    if (!object.is("RoleBinding") && !object.is("ClusterRoleBinding")) continue;
    for (const Node& subject : object.body["subjects"].items()) {
      if (subject["kind"].text != "ServiceAccount") continue;
      bindings_[subject["namespace"].text_or(object.namespace_name) + " " + subject["name"].text].push_back(
          &object);
    }
  }
  for (const Object* role : cluster_roles) {
    for (const Node& gathered : role->body.at("aggregationRule.clusterRoleSelectors").items()) {
      const Selector selector = Selector::from(gathered);
      for (const Object* other : cluster_roles) {
        if (!selector.matches(other->labels)) continue;
        for (const Node& rule : other->body["rules"].items()) rules_[role].push_back(&rule);
      }
    }
  }
  std::unordered_map<std::string, std::size_t> indexed;
  for (const Workload& workload : workloads.all()) {
    if (workload.object->is_hook() || workload.kind == Workload::Kind::Job || workload.replicas == 0)
      continue;
    if (++indexed[service_account_key(workload)] > kMostHolders) continue;
    for (const Object* binding : bindings(workload)) {
      if (is_cluster_admin(*binding)) by_resource_[binding->namespace_name + " * *"].push_back(&workload);
      const Object* role = role_of(*binding);
      if (role == nullptr) continue;
      for (const Node* rule : rules_.at(role)) {
        const Node& verbs = (*rule)["verbs"];
        if (!verbs.lists("update") && !verbs.lists("patch") && !verbs.lists("*")) continue;
        for (const Node& group : (*rule)["apiGroups"].items()) {
          for (const Node& resource : (*rule)["resources"].items()) {
            by_resource_[fmt::format("{} {} {}", binding->namespace_name, group.text, resource.text)]
                .push_back(&workload);
          }
        }
      }
    }
  }
}

const Object* Rbac::role_of(const Object& binding) const {
  const Node& reference = binding.body["roleRef"];
  const bool is_local = reference["kind"].text == "Role";
  return inventory_.find(is_local ? "Role" : "ClusterRole", is_local ? binding.namespace_name : "",
                         reference["name"].text);
}

std::vector<const Object*> Rbac::bindings(const Workload& workload) const {
  const auto found = bindings_.find(service_account_key(workload));
  return found == bindings_.end() ? std::vector<const Object*>() : found->second;
}

bool Rbac::has_unseen_role(const Workload& workload) const {
  return std::ranges::any_of(bindings(workload),
                             [&](const Object* binding) { return role_of(*binding) == nullptr; });
}

std::vector<Grant> Rbac::grants(const Workload& workload, const Right& right) const {
  std::vector<Grant> found;
  for (const Object* binding : bindings(workload)) {
    if (!binding->namespace_name.empty() && binding->namespace_name != right.namespace_name) continue;
    const Object* role = role_of(*binding);
    if (role == nullptr) {
      if (is_cluster_admin(*binding)) found.push_back({.binding = binding, .by_wildcard = true});
      continue;
    }
    std::optional<Grant> best;
    for (const Node* rule : rules_.at(role)) {
      if (!allows(*rule, right) || (best && !best->by_wildcard)) continue;
      const bool names_it = (*rule)["resources"].lists(right.resource) ||
                            ((*rule)["apiGroups"].lists(right.group) && !is_built_in_group(right.group));
      best = Grant{binding, role, rule, !names_it};
    }
    if (best) found.push_back(*best);
  }
  return found;
}

std::vector<const Workload*> Rbac::holders(const Right& right) const {
  std::vector<const Workload*> found;
  for (const bool by_wildcard : {false, true}) {
    for (const std::string& namespace_name : {right.namespace_name, std::string()}) {
      for (const std::string& what : {right.group + " " + right.resource, right.group + " *",
                                      "* " + right.resource, std::string("* *")}) {
        const auto candidates = by_resource_.find(fmt::format("{} {}", namespace_name, what));
        if (candidates == by_resource_.end() || (what == "* *" && !by_wildcard)) continue;
        for (const Workload* workload : candidates->second) {
          if (found.size() == kMostHolders) return found;
          if (std::ranges::count(found, workload) == 0 &&
              std::ranges::count(grants(*workload, right), by_wildcard, &Grant::by_wildcard) > 0) {
            found.push_back(workload);
          }
        }
      }
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace unwedge::kubernetes
