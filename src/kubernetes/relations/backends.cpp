#include "kubernetes/relations/backends.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace unwedge::kubernetes {
namespace {

constexpr std::string_view kNameLabel = "kubernetes.io/metadata.name";
constexpr std::size_t kMostBackends = 3;

std::optional<Backend> backend_of(const Node& reference, const std::string& client, const Location& where,
                                  Inventory& inventory, const Workloads& workloads) {
  const std::string namespace_name = reference["namespace"].text_or("default");
  const Object* service = inventory.find("Service", namespace_name, reference["name"].text);
  Backend backend{service};
  // A Service with no selector selects nothing.
  if (service != nullptr && !service->spec()["selector"].entries().empty()) {
    backend.workloads = workloads.selected(namespace_name, Selector::from_pairs(service->spec()["selector"]));
    std::erase_if(backend.workloads,
                  [](const Workload* workload) { return workload->kind == Workload::Kind::Job; });
    backend.workloads.resize(std::min(backend.workloads.size(), kMostBackends));
  }
  if (!backend.workloads.empty()) return backend;
  const std::string reason = !reference           ? "it is called by URL"
                             : service == nullptr ? fmt::format("Service {}/{} is not in the input",
                                                                namespace_name, reference["name"].text)
                                                  : service->title() + " selects no pod in the input";
  inventory.gaps.push_back(
      {"unseen-backend", fmt::format("{} is taken to be always up: {}.", client, reason), where});
  return std::nullopt;
}

bool names_resource(const Node& resources, std::string_view wanted) {
  const auto parts = [](std::string_view text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    return std::pair(text.substr(0, slash), text.substr(std::min(slash + 1, text.size())));
  };
  return std::ranges::any_of(resources.items(), [&](const Node& item) {
    const auto [resource, subresource] = parts(item.text);
    return (resource == "*" || resource == parts(wanted).first) &&
           (subresource == "*" || subresource == parts(wanted).second);
  });
}

bool rule_matches(const Node& rule, const Request& request) {
  const std::string scope = rule["scope"].text_or("*");
  return (rule["operations"].lists(request.operation) || rule["operations"].lists("*")) &&
         (rule["apiGroups"].lists(request.group) || rule["apiGroups"].lists("*")) &&
         names_resource(rule["resources"], request.resource) &&
         (scope == "*" || (scope == "Cluster") == request.namespace_name.empty());
}

bool is_for_namespace(const Request& request) {
  return request.group.empty() && request.resource == "namespaces";
}

/// CEL is not evaluated. A condition that negates and quotes a part of the request is taken to exempt it.
bool seems_to_exempt(const std::string& expression, const Request& request) {
  if (expression.find('!') == std::string::npos) return false;
  for (const std::string& word : {request.resource, request.group, request.namespace_name}) {
    for (const char quote : {'"', '\''}) {
      if (!word.empty() && expression.find(quote + word + quote) != std::string::npos) return true;
    }
  }
  return false;
}

}  // namespace

Request Request::on(const Object& object, std::string_view operation) {
  return {operation, object.group, object.resource, object.namespace_name, object.name, object.labels};
}

Request Request::on_pods(const Workload& workload, std::string_view operation, std::string resource) {
  // The object of an eviction is the Eviction, which has no labels.
  Labels labels = resource == "pods/eviction" ? Labels() : workload.labels;
  return {operation, "", std::move(resource), workload.namespace_name(), "", std::move(labels)};
}

Request Request::lease_renewal() {
  return {"UPDATE", "coordination.k8s.io", "leases", "kube-system", "kube-controller-manager"};
}

Backends::Backends(Inventory& inventory, const Workloads& workloads) : inventory_(inventory) {
  for (const Object& object : inventory.objects()) {
    if (object.is("APIService") && object.spec()["service"]) {
      if (auto backend =
              backend_of(object.spec()["service"], object.title(), object.location, inventory, workloads)) {
        apis_.push_back({&object, std::move(*backend)});
      }
    }
    if (!object.is("ValidatingWebhookConfiguration") && !object.is("MutatingWebhookConfiguration")) continue;
    const bool is_beta = object.body["apiVersion"].text.ends_with("v1beta1");
    for (const Node& entry : object.body["webhooks"].items()) {
      if (entry["failurePolicy"].text_or(is_beta ? "Ignore" : "Fail") != "Fail") continue;
      const std::string title = "Webhook " + entry["name"].text;
      auto backend =
          backend_of(entry.at("clientConfig.service"), title, object.place(entry), inventory, workloads);
      if (!backend) continue;
      if (!entry["matchConditions"].items().empty()) {
        inventory.gaps.push_back({"cel", title + " has matchConditions, which are not evaluated.",
                                  object.place(entry["matchConditions"])});
      }
      webhooks_.push_back({&object, &entry, std::move(*backend), Selector::from(entry["namespaceSelector"]),
                           Selector::from(entry["objectSelector"])});
      index(webhooks_.size() - 1);
    }
  }
}

void Backends::index(std::size_t position) {
  const Webhook& webhook = webhooks_[position];
  std::set<std::string> anchors;
  for (const std::string& term : webhook.objects.anchors()) anchors.insert("object " + term);
  if (anchors.empty()) {
    const std::vector<std::string> namespaces = webhook.namespaces.anchors();
    for (const std::string& term : namespaces) anchors.insert("namespace " + term);
    for (const Node& rule : (*webhook.entry)["rules"].items()) {
      for (const Node& group : rule["apiGroups"].items()) {
        for (const Node& resource : rule["resources"].items()) {
          // A namespaceSelector never holds a webhook back from a cluster-scoped object.
          anchors.insert(fmt::format("{} {} {}", namespaces.empty() ? "any" : "cluster", group.text,
                                     resource.text.substr(0, resource.text.find('/'))));
        }
      }
    }
  }
  for (const std::string& anchor : anchors) by_anchor_[anchor].push_back(position);
}

Labels Backends::namespace_labels(const Request& request) const {
  const std::string& name = is_for_namespace(request) ? request.name : request.namespace_name;
  const Object* namespace_name = inventory_.find("Namespace", "", name);
  Labels labels = namespace_name != nullptr ? namespace_name->labels : Labels();
  labels[std::string(kNameLabel)] = name;
  return labels;
}

std::vector<Interception> Backends::intercepting(const Request& request) const {
  if (webhooks_.empty()) return {};
  std::set<std::size_t> candidates;
  const auto consider = [&](const std::string& anchor) {
    const auto found = by_anchor_.find(anchor);
    if (found != by_anchor_.end()) candidates.insert(found->second.begin(), found->second.end());
  };
  for (const std::string& term : label_terms(request.labels)) consider("object " + term);
  for (const std::string& term : label_terms(namespace_labels(request))) consider("namespace " + term);
  for (const std::string& group : {request.group, std::string("*")}) {
    for (const std::string& resource :
         {request.resource.substr(0, request.resource.find('/')), std::string("*")}) {
      consider(fmt::format("any {} {}", group, resource));
      if (request.namespace_name.empty() && !is_for_namespace(request))
        consider(fmt::format("cluster {} {}", group, resource));
    }
  }
  std::vector<Interception> found;
  for (const std::size_t position : candidates) {
    if (auto interception = intercepts(webhooks_[position], request))
      found.push_back(std::move(*interception));
  }
  return found;
}

std::optional<Interception> Backends::intercepts(const Webhook& webhook, const Request& request) const {
  const Node& entry = *webhook.entry;
  const bool has_namespace = !request.namespace_name.empty() || is_for_namespace(request);
  if (request.group == "admissionregistration.k8s.io" ||
      std::ranges::none_of(entry["rules"].items(),
                           [&](const Node& rule) { return rule_matches(rule, request); }) ||
      !webhook.objects.matches(request.labels) ||
      (has_namespace && !webhook.namespaces.matches(namespace_labels(request)))) {
    return std::nullopt;
  }
  Interception interception{&webhook};
  // Whoever installs a webhook is often told to label its namespace, so that it is exempt.
  if (request.namespace_name == webhook.backend.service->namespace_name &&
      inventory_.find("Namespace", "", request.namespace_name) == nullptr) {
    for (const Selector::Requirement& requirement : webhook.namespaces.requirements) {
      if (requirement.key == kNameLabel) continue;
      interception.assumption = fmt::format("namespace {}, which is not in the input, has no label {}",
                                            request.namespace_name, requirement.key);
    }
  }
  for (const Node& condition : entry["matchConditions"].items()) {
    if (seems_to_exempt(condition["expression"].text, request)) return std::nullopt;
    interception.assumption =
        fmt::format("the matchConditions of webhook {} hold for the request", webhook.name());
  }
  return interception;
}

}  // namespace unwedge::kubernetes
