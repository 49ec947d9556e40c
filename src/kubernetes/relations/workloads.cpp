#include "kubernetes/relations/workloads.h"

#include <algorithm>

#include "kubernetes/objects/field_types.h"

namespace unwedge::kubernetes {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kHostname = "kubernetes.io/hostname";

int bounded(const Node& number, int fallback) {
  return static_cast<int>(std::clamp<std::int64_t>(number.integer().value_or(fallback), 0, 1'000'000));
}

Workload::Kind workload_kind(const std::string& kind) {
  if (kind == "DaemonSet" || kind == "Node") return Workload::Kind::DaemonSet;
  if (kind == "StatefulSet") return Workload::Kind::StatefulSet;
  if (kind == "Job" || kind == "CronJob") return Workload::Kind::Job;
  return kind == "Pod" ? Workload::Kind::Pod : Workload::Kind::Deployment;
}

bool tolerates_cordon(const Node& toleration) {
  const std::string& effect = toleration["effect"].text;
  const std::string& key = toleration["key"].text;
  return (effect.empty() || effect == "NoSchedule") &&
         (key.empty() ? toleration["operator"].text == "Exists"
                      : key == "node.kubernetes.io/unschedulable" && toleration["value"].text.empty());
}

bool names_one_node(const Node& term) {
  const auto names_one = [](const Node& test) {
    return (test["key"].text == kHostname || test["key"].text == "metadata.name") &&
           test["operator"].text == "In" && test["values"].items().size() == 1;
  };
  return std::ranges::any_of(term["matchExpressions"].items(), names_one) ||
         std::ranges::any_of(term["matchFields"].items(), names_one);
}

Placement placement_of(const Workload& workload) {
  const Node& spec = workload.spec();
  const auto selects_self = [&](const Node& term) {
    return term["labelSelector"] && Selector::from(term["labelSelector"]).matches(workload.labels) &&
           (term["namespaces"].items().empty() || term["namespaces"].lists(workload.namespace_name()));
  };
  // A Pod in a dump has a nodeName because it was scheduled.
  const bool names_node = !spec["nodeName"].text.empty() && !workload.object->is("Pod");
  const auto node_terms = spec.at("affinity.nodeAffinity")[kRequired]["nodeSelectorTerms"].items();
  Placement placement{
      .tolerates_cordon = names_node || std::ranges::any_of(spec["tolerations"].items(), tolerates_cordon),
      .pinned = names_node || spec["nodeSelector"][kHostname] ||
                (node_terms.size() == 1 && names_one_node(node_terms[0])),
      .one_per_node =
          std::ranges::any_of(spec.at("affinity.podAntiAffinity")[kRequired].items(), selects_self)};
  for (const Node& term : spec.at("affinity.podAffinity")[kRequired].items()) {
    if (term["topologyKey"].text == kHostname && selects_self(term)) placement.together = true;
  }
  for (const Node* container : workload.containers()) {
    for (const Node& port : (*container)["ports"].items()) {
      if (workload.host_network || port["hostPort"].integer() > 0) placement.one_per_node = true;
    }
  }
  for (const Node& spread : spec["topologySpreadConstraints"].items()) {
    if (spread["whenUnsatisfiable"].text == "DoNotSchedule" && spread["topologyKey"].text == kHostname &&
        spread["nodeTaintsPolicy"].text != "Honor" && selects_self(spread)) {
      placement.max_skew = bounded(spread["maxSkew"], 1);
    }
  }
  return placement;
}

/// Who replaces a Pod whose owner the input lacks. Null for any other object.
const Node* absent_controller(const Object& object) {
  if (!object.is("Pod")) return nullptr;
  for (const Node& reference : object.body.at("metadata.ownerReferences").items()) {
    if (reference["controller"].boolean() == true) return &reference;
  }
  return nullptr;
}

}  // namespace

std::vector<const Node*> Workload::containers() const {
  std::vector<const Node*> found;
  for (const char* list : {"initContainers", "containers"}) {
    for (const Node& container : spec()[list].items()) found.push_back(&container);
  }
  return found;
}

std::string Workload::command_line() const {
  std::string line;
  for (const Node* container : containers()) {
    // An image named kubectl has that as its entry point.
    if (!(*container)["command"] && (*container)["image"].text.find("kubectl") != std::string::npos)
      line += "kubectl ";
    for (const char* list : {"command", "args"}) {
      for (const Node& word : (*container)[list].items()) line += word.text + " ";
    }
    line += '\n';
  }
  return line;
}

const Node* Workload::host_mount(std::string_view part) const {
  for (const Node& volume : spec()["volumes"].items()) {
    if (volume.at("hostPath.path").text.find(part) != std::string::npos) return &volume;
  }
  return nullptr;
}

Selector Workload::pod_selector() const {
  Selector selector = Selector::from(object->spec()["selector"]);
  if (selector.requirements.empty()) selector = Selector::from_pairs(pod->at("metadata.labels"));
  if (selector.requirements.empty() && object->is("Job")) {
    selector.requirements.push_back({.key = "job-name", .values = {object->name}});
  }
  return selector;
}

bool is_part_of_workload(const Object& object) {
  return object.owner != nullptr && pod_template_path(object) && pod_template_path(*object.owner);
}

Workloads::Workloads(const Inventory& inventory) {
  std::unordered_map<std::string, Workload*> siblings;
  for (const Object& object : inventory.objects()) {
    const std::string& phase = object.body.at("status.phase").text;
    if (!pod_template_path(object) || is_part_of_workload(object) || phase == "Succeeded" ||
        phase == "Failed")
      continue;
    if (object.is_hook() && !object.is_hook_for("-delete")) continue;
    const Node* controller = absent_controller(object);
    if (controller == nullptr) {
      add(object);
      continue;
    }
    Workload*& first =
        siblings[object.namespace_name + " " + (*controller)["kind"].text + " " + (*controller)["name"].text];
    if (first != nullptr) {
      ++first->replicas;
      continue;
    }
    add(object);
    first = &all_.back();
    first->kind = workload_kind((*controller)["kind"].text);
  }
  for (const Object& scaler : inventory.objects()) {
    if (!scaler.is("HorizontalPodAutoscaler")) continue;
    const Node& target = scaler.spec()["scaleTargetRef"];
    const auto scaled =
        by_object_.find(inventory.find(target["kind"].text, scaler.namespace_name, target["name"].text));
    // It may scale down this far at any time.
    if (scaled != by_object_.end()) scaled->second->replicas = bounded(scaler.spec()["minReplicas"], 1);
  }
}

const Workload& Workloads::add(const Object& object) {
  const std::string_view path = *pod_template_path(object);
  Workload& workload =
      all_.emplace_back(Workload{.object = &object,
                                 .kind = workload_kind(object.kind),
                                 .pod = path.empty() ? &object.body : &object.body.at(path)});
  const Node& spec = workload.spec();
  workload.labels = labels_of(workload.pod->at("metadata.labels"));
  workload.service_account = spec["serviceAccountName"].text_or(spec["serviceAccount"].text_or("default"));
  workload.replicas = bounded(object.spec()["replicas"], 1);
  // A PriorityClass of the user's cannot reach the value of these two.
  const std::string& priority = spec["priorityClassName"].text;
  workload.critical = priority == "system-node-critical" || priority == "system-cluster-critical";
  workload.host_network = spec["hostNetwork"].boolean() == true;
  workload.placement = placement_of(workload);
  by_object_[&object] = &workload;
  if (!object.is_hook() && object.origin != Object::Origin::Assumed) {
    by_term_[object.namespace_name].push_back(&workload);
    for (const std::string& term : label_terms(workload.labels))
      by_term_[object.namespace_name + " " + term].push_back(&workload);
  }
  return workload;
}

const Workload* Workloads::of(const Object& object) const {
  const auto found = by_object_.find(&object);
  return found == by_object_.end() ? nullptr : found->second;
}

std::vector<const Workload*> Workloads::selected(const std::string& namespace_name,
                                                 const Selector& selector) const {
  const auto size_of = [&](const std::vector<std::string>& keys) {
    std::size_t size = 0;
    for (const std::string& key : keys) size += by_term_.contains(key) ? by_term_.at(key).size() : 0;
    return size;
  };
  // Only the workloads that meet its rarest requirement need be tested.
  std::vector<std::string> keys = {namespace_name};
  for (const Selector::Requirement& requirement : selector.requirements) {
    std::vector<std::string> terms = terms_of(requirement);
    for (std::string& term : terms) term.insert(0, namespace_name + " ");
    if (!requirement.negated && size_of(terms) < size_of(keys)) keys = std::move(terms);
  }
  std::vector<const Workload*> found;
  for (const std::string& key : keys) {
    if (!by_term_.contains(key)) continue;
    for (const Workload* workload : by_term_.at(key)) {
      if (workload->replicas > 0 && selector.matches(workload->labels)) found.push_back(workload);
    }
  }
  std::ranges::sort(found, {}, [](const Workload* workload) { return workload->object->position; });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace unwedge::kubernetes
