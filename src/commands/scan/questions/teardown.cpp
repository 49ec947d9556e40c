#include "commands/scan/questions/teardown.h"

#include "commands/scan/questions/wiring.h"

namespace unwedge::kubernetes {
namespace {

using Role = Part::Role;

constexpr int kLongestOwnerChain = 4;
/// Past this many objects, the finalizers of those that the question is not about are left out.
constexpr std::size_t kMostObjects = 10;

}  // namespace

bool Removal::lists(const Object& object) const {
  if (circumstances.scenario == Scenario::Delete) return object.origin == Object::Origin::Input;
  return circumstances.scenario == Scenario::HelmUninstall && object.is_in_release();
}

bool Removal::removes_namespace(const std::string& name) const {
  if (name.empty()) return false;
  const bool is_protected = name == "default" || name == "kube-system" || name == "kube-public";
  if (circumstances.scenario == Scenario::DeleteNamespace) return name == namespace_name;
  const Object* object = cluster.inventory.find("Namespace", "", name);
  return object != nullptr && lists(*object) && !is_protected;
}

bool Removal::removes(const Object& object, int depth) const {
  if (object.is("Namespace")) return removes_namespace(object.name);
  if (lists(object) || removes_namespace(object.namespace_name)) return true;
  if (circumstances.scenario == Scenario::HelmUninstall) {
    for (const std::vector<Hook>* hooks : {&cluster.pre_delete, &cluster.post_delete}) {
      for (const Hook& hook : *hooks) {
        const auto action = hook.action_on(object, cluster.access);
        if (action && action->permitted && action->verb == HookAction::Verb::Delete) return true;
      }
    }
  }
  const Object* definition = cluster.inventory.definition_of(object);
  return depth < kLongestOwnerChain && ((definition != nullptr && removes(*definition, depth + 1)) ||
                                        (object.owner != nullptr && removes(*object.owner, depth + 1)));
}

bool Removal::removes(const Backend& backend) const {
  return removes(*backend.service) || std::ranges::all_of(backend.workloads, [&](const Workload* workload) {
           return removes(*workload->object);
         });
}

std::string Teardown::object(const Object& object) {
  std::string name = name_of(object);
  if (std::ranges::count(objects_, &object) > 0) return name;
  objects_.push_back(&object);
  builder_.import("kubernetes/finalizer");
  if (!removal_.removes(object)) return name;
  namespace_name(object.namespace_name);
  const Object* definition = removal_.cluster.inventory.definition_of(object);
  if (definition != nullptr && removal_.removes(*definition)) {
    const std::string server = builder_.name({Role::Definition, &object});
    // One finalizer stands for the API server's, whichever resources of the definition are here.
    if (finalized_.insert(definition).second) {
      add_arguments({Role::Object, definition}, ", finalizers: 1");
      builder_.line("{} = CustomResources({}, [{}])", server, this->object(*definition), name);
    }
  }
  if (const Object* owner = object.owner; owner != nullptr && removal_.removes(*owner)) {
    const std::string collector = builder_.name({Role::Dependents, &object, "owner"});
    if (owner->is("Namespace")) {
      builder_.line("/// The garbage collector deletes {}, whose owner is gone.", name);
      builder_.line("step {} when {} is Gone && {} is Present {{ {}.delete() }}", collector,
                    namespace_name(owner->name), name, name);
    } else {
      builder_.line("{} = Dependents({}, objects: [{}])", collector, this->object(*owner), name);
    }
  }
  // A finalizer on what others rely on may be what keeps it there for them.
  const Finalizer* finalizer = removal_.cluster.finalizer_of(object);
  const bool is_asked_about = &object == question_.subject && question_.use == nullptr;
  if (finalizer != nullptr && !finalizer->on_pods && finalizer->assumption.empty() && !is_asked_about &&
      objects_.size() < kMostObjects && !finalized_.contains(&object)) {
    finalize(object, controller_works(*finalizer));
  }
  return name;
}

Part Teardown::pods_part(const Workload& workload) const {
  const bool is_pod = on_node_.contains(&workload) || workload.object->is("Pod");
  return {is_pod ? Role::Pod : Role::Pods, workload.object};
}

std::string Teardown::pods(const Workload& workload) {
  if (std::ranges::count(workloads_, &workload) == 0) {
    workloads_.push_back(&workload);
    if (workload.object->origin != Object::Origin::Assumed) object(*workload.object);
  }
  return builder_.name(pods_part(workload));
}

std::string Teardown::exists(const Object& object) {
  return removal_.removes(object) ? this->object(object) + ".exists" : "true";
}

std::string Teardown::running(const Workload& workload) {
  return removal_.removes(*workload.object) ? pods(workload) + ".running" : "true";
}

std::string Teardown::backend_up(const Backend& backend) {
  std::vector<std::string> ready;
  ready.reserve(backend.workloads.size());
  for (const Workload* workload : backend.workloads) {
    ready.push_back(removal_.removes(*workload->object) ? pods(*workload) + ".ready" : "true");
  }
  return all_of({exists(*backend.service), any_of(ready)});
}

std::string Teardown::admits(const Webhook& webhook) {
  const std::string configuration = object(*webhook.configuration);
  return wire_webhook(builder_, webhook, configuration, backend_up(webhook.backend));
}

std::string Teardown::controller_works(const Finalizer& finalizer) {
  constexpr std::size_t kMostGrants = 2;
  const Cluster& cluster = removal_.cluster;
  if (finalizer.controllers.empty()) return finalizer.orphaned ? "false" : "true";
  std::vector<std::string> working;
  for (const Workload* controller : finalizer.controllers) {
    std::vector<std::string> granted;
    for (const Grant& grant : cluster.access.grants(*controller, finalizer.right)) {
      const bool lasts =
          !removal_.removes(*grant.binding) && (grant.role == nullptr || !removal_.removes(*grant.role));
      if (granted.size() >= kMostGrants && !lasts) continue;
      granted.push_back(
          all_of({exists(*grant.binding), grant.role != nullptr ? exists(*grant.role) : "true"}));
    }
    const Object* service_account =
        cluster.inventory.find("ServiceAccount", controller->namespace_name(), controller->service_account);
    const std::string authorized =
        all_of({service_account != nullptr ? exists(*service_account) : "true", any_of(granted)});
    if (authorized == "true") {
      working.push_back(running(*controller));
      continue;
    }
    const auto [rights, is_new] =
        builder_.instance({Role::Rights, controller->object, finalizer.right.resource});
    if (is_new) builder_.line("def {} = {}", rights, authorized);
    working.push_back(all_of({running(*controller), rights}));
  }
  return any_of(working);
}

void Teardown::finalize(const Object& object, const std::string& works, std::vector<std::string> cleaned_up) {
  if (!finalized_.insert(&object).second) return;
  add_arguments({Role::Object, &object}, ", finalizers: 1");
  std::vector<std::string> deletes;
  for (const Object* created : removal_.cluster.created_for(object)) {
    const Workload* workload = removal_.cluster.workloads.of(*created);
    if (workload == nullptr) continue;
    if (created->behaviour.deleted_by_finalizer) deletes.push_back(this->object(*created));
    if (created->behaviour.awaited) cleaned_up.push_back(fmt::format("!{}.exists", pods(*workload)));
  }
  std::string arguments;
  if (works != "true") arguments += ", running: " + works;
  if (!deletes.empty()) arguments += ", deletes: " + list_of(deletes);
  if (all_of(cleaned_up) != "true") arguments += ", cleaned_up: " + all_of(cleaned_up);
  const Finalizer& finalizer = *removal_.cluster.finalizer_of(object);
  const std::string controller =
      finalizer.controllers.empty() ? "" : finalizer.controllers[0]->object->title();
  const std::string name = builder_.name({Role::Controller, &object, controller});
  builder_.line("{} = FinalizerController({}{})", name, this->object(object), arguments);
}

std::string Teardown::namespace_name(const std::string& name) {
  // A Namespace whose own deletion is in question is an ApiObject, so that admission can refuse it.
  const bool is_asked_about = question_.subject->is("Namespace") && question_.subject->name == name;
  if (!removal_.removes_namespace(name) || is_asked_about) return "";
  if (std::ranges::count(spaces_, name) == 0) spaces_.push_back(name);
  return builder_.name({Role::Namespace, removal_.cluster.inventory.find("Namespace", "", name), name});
}

void Teardown::declare_pods(const Workload& workload) {
  const Object& owner = *workload.object;
  const Part part = pods_part(workload);
  const std::string name = builder_.name(part);
  if (part.role == Role::Pods) {
    builder_.import("kubernetes/workload");
    const std::string home = namespace_name(owner.namespace_name);
    builder_.line("{} = Workload({}{}{})", name, name_of(owner), home.empty() ? "" : ", " + home,
                  arguments_[name]);
    return;
  }
  const std::string node = the_node(builder_);
  if (owner.origin == Object::Origin::Assumed) {
    builder_.line("{} = Pod({})", name, node);
    builder_.line("/// Sooner or later, {} is deleted.", name);
    builder_.line("step delete_user when {0}.exists && !{0}.terminating {{ {0}.delete() }}", name);
    return;
  }
  const std::string collector = builder_.name({Role::Dependents, &owner});
  builder_.line("{} = Pod({}, {}{})", name, node, pod_arguments(workload), arguments_[name]);
  if (owner.is("Pod")) {
    builder_.line("/// The API server marks {} as terminating.", name);
    builder_.line("step {0} when !{1}.exists && {2}.exists && !{2}.terminating {{ {2}.delete() }}", collector,
                  name_of(owner), name);
  } else {
    builder_.line("{} = Dependents({}, pods: [{}])", collector, name_of(owner), name);
  }
}

void Teardown::declare_spaces() {
  for (const std::string& name : spaces_) {
    std::vector<std::string> pods;
    std::vector<std::string> objects;
    for (const Workload* workload : workloads_) {
      if (workload->namespace_name() == name && pods_part(*workload).role == Role::Pod)
        pods.push_back(this->pods(*workload));
    }
    for (const Object* object : objects_) {
      if (object->namespace_name == name) objects.push_back(name_of(*object));
    }
    builder_.import("kubernetes/namespace");
    builder_.line("{} = Namespace(pods: {}, objects: {})", namespace_name(name), list_of(pods),
                  list_of(objects));
  }
}

void Teardown::declare_objects() {
  const Scenario scenario = removal_.circumstances.scenario;
  // Helm orders the kinds that it does not know by name.
  std::ranges::sort(objects_, {}, [&](const Object* object) {
    return std::pair(scenario == Scenario::HelmUninstall ? object->kind : "", object->position);
  });
  for (const Object* object : objects_) {
    const std::string name = name_of(*object);
    // A kind's name matters only to Helm. Leaving it out elsewhere lets more checks be shared.
    const std::string arguments =
        (scenario == Scenario::HelmUninstall ? fmt::format(", kind: \"{}\"", object->kind) : "") +
        arguments_[name];
    builder_.line("{} = ApiObject({})", name,
                  std::string_view(arguments).substr(std::min<std::size_t>(2, arguments.size())));
  }
}

void Teardown::finish() {
  const Scenario scenario = removal_.circumstances.scenario;
  builder_.at_top([&] {
    declare_objects();
    for (const Workload* workload : workloads_) declare_pods(*workload);
    declare_spaces();
  });
  if (scenario == Scenario::Delete) return write_kubectl();
  if (scenario == Scenario::HelmUninstall) return write_helm();
  const std::string deleted = namespace_name(removal_.namespace_name);
  builder_.line("/// kubectl deletes the namespace {}.", deleted);
  builder_.line("step delete_namespace when {0} is Active {{ {0}.delete() }}", deleted);
}

}  // namespace unwedge::kubernetes
