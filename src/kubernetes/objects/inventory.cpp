#include "kubernetes/objects/inventory.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/lower_case.h"

namespace unwedge::kubernetes {
namespace {

std::string key_of(std::string_view group, std::string_view kind, std::string_view namespace_name,
                   std::string_view name) {
  return fmt::format("{} {} {} {}", is_built_in_group(group) ? "" : group, kind, namespace_name, name);
}

std::string key_of(const Object& object) {
  return key_of(object.group, object.kind, object.namespace_name, object.name);
}

bool is_cluster_scoped(const std::string& built_in_kind) {
  static const std::set<std::string_view> kKinds = {"APIService",
                                                    "CSIDriver",
                                                    "CSINode",
                                                    "CertificateSigningRequest",
                                                    "ClusterRole",
                                                    "ClusterRoleBinding",
                                                    "CustomResourceDefinition",
                                                    "DeviceClass",
                                                    "FlowSchema",
                                                    "IngressClass",
                                                    "MutatingAdmissionPolicy",
                                                    "MutatingAdmissionPolicyBinding",
                                                    "MutatingWebhookConfiguration",
                                                    "Namespace",
                                                    "Node",
                                                    "PersistentVolume",
                                                    "PodSecurityPolicy",
                                                    "PriorityClass",
                                                    "PriorityLevelConfiguration",
                                                    "ResourceSlice",
                                                    "RuntimeClass",
                                                    "StorageClass",
                                                    "ValidatingAdmissionPolicy",
                                                    "ValidatingAdmissionPolicyBinding",
                                                    "ValidatingWebhookConfiguration",
                                                    "VolumeAttachment",
                                                    "VolumeAttributesClass"};
  return kKinds.contains(built_in_kind);
}

std::string plural_of(std::string kind) {
  kind = lower_case(kind);
  if (kind == "endpoints") return kind;
  if (kind.ends_with('s') || kind.ends_with('x') || kind.ends_with("ch") || kind.ends_with("sh"))
    return kind + "es";
  const bool ends_in_y = kind.size() > 1 && kind.ends_with('y') &&
                         std::string_view("aeiou").find(kind[kind.size() - 2]) == std::string_view::npos;
  return ends_in_y ? kind.substr(0, kind.size() - 1) + "ies" : kind + "s";
}

/// `helm template -n NAME` often leaves the namespace off the objects, and puts it in references to them.
std::optional<std::string> referenced_namespace(const std::vector<Object>& objects) {
  std::set<std::string> homeless;
  for (const Object& object : objects) {
    if (object.namespace_name.empty()) homeless.insert(object.title());
  }
  std::optional<std::string> found;
  const auto consider = [&](const std::string& kind, const Node& reference) {
    if (!found && !reference["namespace"].text.empty() &&
        homeless.contains(kind + " " + reference["name"].text)) {
      found = reference["namespace"].text;
    }
  };
  for (const Object& object : objects) {
    for (const Node& webhook : object.body["webhooks"].items())
      consider("Service", webhook.at("clientConfig.service"));
    for (const Node& subject : object.body["subjects"].items()) consider(subject["kind"].text, subject);
    if (object.is("APIService")) consider("Service", object.spec()["service"]);
  }
  return found;
}

}  // namespace

Inventory::Inventory(Manifests manifests, const std::optional<std::string>& namespace_name)
    : gaps(std::move(manifests.gaps)),
      default_namespace_(namespace_name ? namespace_name : referenced_namespace(manifests.objects)) {
  // Definitions say which custom resources have a namespace.
  for (const Object& object : manifests.objects) note_definition(object);
  for (Object& object : manifests.objects) settle(object);
  definitions_.clear();
  for (Object& object : manifests.objects) {
    Object*& slot = by_name_[key_of(object)];
    const bool is_generated = !object.body.at("metadata.name");
    if (slot == nullptr || is_generated || slot->is_hook() || object.is_hook()) {
      object.position = objects_.size();
      Object& added = objects_.emplace_back(std::move(object));
      if (slot == nullptr || !added.is_hook() || added.is_hook_for("-delete")) slot = &added;
      continue;
    }
    gaps.push_back({"repeated-object",
                    fmt::format("{} is given more than once; the last counts.", object.title()),
                    object.location});
    object.position = slot->position;
    *slot = std::move(object);
  }
  for (Object& object : objects_) {
    note_definition(object);
    for (const Node& reference : object.body.at("metadata.ownerReferences").items()) {
      const std::string& version = reference["apiVersion"].text;
      for (const std::string& home : {object.namespace_name, std::string()}) {
        const auto owner = by_name_.find(key_of(version.substr(0, version.find('/')), reference["kind"].text,
                                                home, reference["name"].text));
        if (owner == by_name_.end() || owner->second == &object) continue;
        if (object.owner == nullptr || reference["controller"].boolean() == true)
          object.owner = owner->second;
      }
    }
  }
}

void Inventory::note_definition(const Object& object) {
  if (!object.is("CustomResourceDefinition")) return;
  definitions_[object.spec()["group"].text + " " + object.spec().at("names.kind").text] = &object;
}

void Inventory::settle(Object& object) const {
  const Object* definition = definition_of(object);
  object.resource = plural_of(object.kind);
  if (definition != nullptr) object.resource = definition->spec().at("names.plural").text_or(object.resource);
  const bool cluster_scoped = !object.is_custom()     ? is_cluster_scoped(object.kind)
                              : definition != nullptr ? definition->spec()["scope"].text == "Cluster"
                                                      : object.namespace_name.empty() &&
                                                            object.kind.find("Cluster") != std::string::npos;
  if (cluster_scoped) {
    object.namespace_name.clear();
  } else if (object.namespace_name.empty()) {
    object.namespace_name = default_namespace_.value_or("default");
    object.namespace_is_known = default_namespace_.has_value();
  }
}

const Object* Inventory::find(std::string_view kind, std::string_view namespace_name,
                              std::string_view name) const {
  const auto found = by_name_.find(key_of("", kind, namespace_name, name));
  return found == by_name_.end() ? nullptr : found->second;
}

const Object* Inventory::definition_of(const Object& resource) const {
  if (!resource.is_custom()) return nullptr;
  const auto found = definitions_.find(resource.group + " " + resource.kind);
  return found == definitions_.end() ? nullptr : found->second;
}

const Object& Inventory::add(Object object) {
  settle(object);
  Object*& slot = by_name_[key_of(object)];
  if (slot == nullptr) {
    object.position = objects_.size();
    slot = &objects_.emplace_back(std::move(object));
  }
  return *slot;
}

}  // namespace unwedge::kubernetes
