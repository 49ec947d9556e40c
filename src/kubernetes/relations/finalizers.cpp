#include "kubernetes/relations/finalizers.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace unwedge::kubernetes {
namespace {

Right right_to_clear(const Object& object) {
  return Right::on(object, {"update", "patch"});
}

/// The first finalizer that Kubernetes itself does not clear, or null.
const Node* foreign_finalizer(const Node& metadata, bool is_custom) {
  for (const Node& finalizer : metadata["finalizers"].items()) {
    const std::string domain = "." + finalizer.text.substr(0, finalizer.text.find('/'));
    const bool is_kubernetes = !is_custom &&
                               (domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io")) &&
                               !domain.starts_with(".kmm.") && !domain.starts_with(".snapshot.");
    if (!is_kubernetes && domain != ".kubernetes" && domain != ".orphan" && domain != ".foregroundDeletion") {
      return &finalizer;
    }
  }
  return nullptr;
}

bool has_named_right(const Rbac& access, const Finalizer& finalizer) {
  return !finalizer.controllers.empty() &&
         std::ranges::count(access.grants(*finalizer.controllers[0], finalizer.right), false,
                            &Grant::by_wildcard) > 0;
}

/// One resource for each controller, of the kind that is likeliest to have a finalizer.
void assume_resources(Inventory& inventory, const Workloads& workloads, const Rbac& access,
                      const Profiles& profiles) {
  std::set<const Object*> has_resource;
  for (const Object& object : inventory.objects()) has_resource.insert(inventory.definition_of(object));
  std::unordered_map<const Workload*, std::pair<int, Object>> best;
  std::set<const Workload*> busy;
  for (const Object& definition : inventory.objects()) {
    if (!definition.is("CustomResourceDefinition")) continue;
    const Node& spec = definition.spec();
    Object resource{.group = spec["group"].text,
                    .kind = spec.at("names.kind").text,
                    .name = "any",
                    .resource = spec.at("names.plural").text,
                    .origin = Object::Origin::Assumed,
                    .location = definition.location,
                    .source = definition.source};
    Finalizer finalizer{.right = right_to_clear(resource)};
    finalizer.controllers = access.holders(finalizer.right);
    const Profile* profile = profiles.find(resource.group, resource.kind);
    if (!has_named_right(access, finalizer) || (profile != nullptr && profile->finalizer().empty())) continue;
    const Workload& controller = *finalizer.controllers[0];
    if (has_resource.contains(&definition)) busy.insert(&controller);
    resource.namespace_name = controller.namespace_name();
    resource.namespace_is_known = controller.object->namespace_is_known;
    finalizer.right.resource += "/finalizers";
    const int rank = 1 + (access.grants(controller, finalizer.right).empty() ? 0 : 2) +
                     (spec["scope"].text == "Cluster" ? 0 : 1);
    if (rank > best[&controller].first) best[&controller] = {rank, std::move(resource)};
  }
  for (const Workload& workload : workloads.all()) {
    if (best.contains(&workload) && !busy.contains(&workload))
      inventory.add(std::move(best[&workload].second));
  }
}

std::optional<Finalizer> finalizer_of(const Object& object, const Workload* workload, const Rbac& access,
                                      const Profile* profile) {
  Finalizer finalizer{.location = object.location, .right = right_to_clear(object)};
  const Node* written =
      object.is("Pod") ? nullptr : foreign_finalizer(object.body["metadata"], object.is_custom());
  if (written == nullptr && workload != nullptr) {
    written = foreign_finalizer((*workload->pod)["metadata"], false);
    finalizer.on_pods = true;
    finalizer.right = {{"update", "patch"}, "", "pods", object.namespace_name};
  }
  // An object that was read from a cluster shows every finalizer that it has.
  const bool may_gain_one = object.is_custom() && !object.body.at("metadata.uid");
  if (written == nullptr && (!may_gain_one || (profile != nullptr && profile->finalizer().empty())))
    return std::nullopt;
  finalizer.controllers = access.holders(finalizer.right);
  if (profile != nullptr) {
    finalizer.name = profile->finalizer();
    finalizer.cleanup_service_account = filled_in(profile->body["cleanup_account"].text, object);
  }
  if (written != nullptr) {
    finalizer.name = written->text;
    finalizer.location = object.place(*written);
  }
  const bool is_named = has_named_right(access, finalizer);
  if (object.origin == Object::Origin::Assumed) {
    finalizer.assumption = fmt::format(
        "the cluster has a {}, or another resource of {}, with a finalizer", object.kind,
        finalizer.controllers.empty() ? "this operator" : finalizer.controllers[0]->object->title());
  } else if (finalizer.name.empty()) {
    if (!is_named) return std::nullopt;
    finalizer.assumption = fmt::format("{} adds a finalizer to {} at run time",
                                       finalizer.controllers[0]->object->title(), object.title());
  } else if (!finalizer.controllers.empty() && !is_named) {
    finalizer.assumption = fmt::format("{}, which may write anything, is what clears {}",
                                       finalizer.controllers[0]->object->title(), finalizer.name);
  }
  return finalizer;
}

}  // namespace

Finalizers find_finalizers(Inventory& inventory, const Workloads& workloads, const Rbac& access,
                           const Profiles& profiles) {
  assume_resources(inventory, workloads, access, profiles);
  Finalizers finalizers;
  for (const Object& object : inventory.objects()) {
    if (is_part_of_workload(object)) continue;
    const Profile* profile = object.is_custom() ? profiles.find(object.group, object.kind) : nullptr;
    std::optional<Finalizer> finalizer = finalizer_of(object, workloads.of(object), access, profile);
    if (!finalizer) continue;
    if (finalizer->controllers.empty()) {
      // Whoever ships a definition with workloads usually ships its controller too.
      finalizer->orphaned =
          inventory.definition_of(object) != nullptr && !workloads.all().empty() && profile == nullptr;
      if (finalizer->orphaned) {
        finalizer->assumption = fmt::format("nothing outside the input clears {}", finalizer->name);
      } else {
        inventory.gaps.push_back(
            {"unseen-controller",
             fmt::format("No workload in the input may clear the finalizer {} of {}. Its "
                         "controller is taken to outlive it.",
                         finalizer->name, object.title()),
             finalizer->location});
      }
    }
    finalizers.emplace(&object, std::move(*finalizer));
  }
  return finalizers;
}

}  // namespace unwedge::kubernetes
