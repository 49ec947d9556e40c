// The part of Teardown that writes kubectl delete and helm uninstall.

#include "commands/scan/questions/teardown.h"

namespace unwedge::kubernetes {

void Teardown::write_kubectl() {
  struct Stage {
    std::vector<const Object*> objects;
    std::vector<const Object*> namespaces;
  };
  const bool ordered = removal_.circumstances.ordered;
  std::map<std::size_t, Stage> stages;
  for (const Object* object : objects_) {
    if (removal_.lists(*object)) stages[ordered ? object->stage : 0].objects.push_back(object);
  }
  for (const std::string& name : spaces_) {
    const Object* object = removal_.cluster.inventory.find("Namespace", "", name);
    stages[ordered ? object->stage : 0].namespaces.push_back(object);
  }
  builder_.import("kubernetes/kubectl-delete");
  std::string previous;
  std::size_t number = 0;
  for (const auto& [index, stage] : stages) {
    std::vector<std::string> objects;
    std::vector<std::string> namespaces;
    objects.reserve(stage.objects.size());
    namespaces.reserve(stage.namespaces.size());
    for (const Object* object : stage.objects) objects.push_back(name_of(*object));
    for (const Object* object : stage.namespaces) namespaces.push_back(namespace_name(object->name));
    std::string arguments;
    if (!namespaces.empty()) {
      const std::size_t first = std::ranges::min(stage.namespaces, {}, &Object::position)->position;
      arguments += fmt::format(", {}, namespaces_at: {}", list_of(namespaces),
                               std::ranges::count_if(stage.objects, [&](const Object* object) {
                                 return object->position < first;
                               }));
    }
    if (ordered) arguments += ", cascade: Foreground";
    if (!previous.empty()) arguments += fmt::format(", start: {}.done", previous);
    previous = ++number == stages.size() ? "kubectl" : fmt::format("kubectl_{}", number);
    builder_.line("{} = KubectlDelete({}{})", previous, list_of(objects), arguments);
    for (const Workload* workload : workloads_) {
      if (workload->object->is("Pod") && std::ranges::count(stage.objects, workload->object) > 0) {
        builder_.line("{}.wait needs !{}.exists", previous, pods(*workload));
      }
    }
  }
}

std::vector<std::string> Teardown::declare_hooks(const std::vector<Hook>& hooks) {
  std::vector<std::string> names;
  for (const Hook& hook : hooks) {
    const Part part{Part::Role::Hook, hook.job().object,
                    &hooks == &removal_.cluster.pre_delete ? "pre-delete" : "post-delete"};
    std::vector<std::string> deletes;
    std::vector<std::string> done;
    for (const Object* object : objects_) {
      const auto action = hook.action_on(*object, removal_.cluster.access);
      if (!action || !action->permitted) continue;
      const std::string target = name_of(*object);
      const std::string job = builder_.name(part);
      if (action->verb == HookAction::Verb::StripFinalizers) {
        if (!finalized_.contains(object)) continue;
        builder_.line("/// {} removes the finalizers of {}.", job, target);
        builder_.line("step strip when {0}.running && {1}.finalizer[0] {{ {1}.remove_finalizer() }}", job,
                      target);
        done.push_back(fmt::format("!{}.finalizer[0]", target));
      } else if (action->waits) {
        deletes.push_back(target);
      } else {
        builder_.line("/// {} deletes {}, and does not wait for it to go.", job, target);
        builder_.line("step delete_unawaited when {0}.running && {1} is Present {{ {1}.delete() }}", job,
                      target);
        done.push_back(target + " is not Present");
      }
      const Workload* workload = removal_.cluster.workloads.of(*object);
      if (std::ranges::count(workloads_, workload) > 0 &&
          (action->waits_for_pods || (action->waits && object->is("Pod")))) {
        done.push_back(fmt::format("!{}.exists", pods(*workload)));
      }
    }
    const auto included = included_hooks_.find(&hook);
    if (deletes.empty() && done.empty() && included == included_hooks_.end()) continue;
    names.push_back(builder_.name(part));
    builder_.line("{} = HookJob({}{}{})", names.back(), list_of(deletes),
                  done.empty() ? "" : ", work_done: " + all_of(done),
                  included == included_hooks_.end() ? "" : included->second);
  }
  return names;
}

void Teardown::write_helm() {
  builder_.import("helm/uninstall");
  std::vector<std::string> objects;
  std::vector<std::string> namespaces;
  for (const Object* object : objects_) {
    if (removal_.lists(*object)) objects.push_back(name_of(*object));
  }
  namespaces.reserve(spaces_.size());
  for (const std::string& name : spaces_) namespaces.push_back(namespace_name(name));
  const std::vector<std::string> before = declare_hooks(removal_.cluster.pre_delete);
  const std::vector<std::string> after = declare_hooks(removal_.cluster.post_delete);
  builder_.line("helm = HelmUninstall({}{}{}{})", list_of(objects),
                namespaces.empty() ? "" : ", " + list_of(namespaces),
                before.empty() ? "" : ", pre_delete: " + list_of(before),
                after.empty() ? "" : ", post_delete: " + list_of(after));
}

}  // namespace unwedge::kubernetes
