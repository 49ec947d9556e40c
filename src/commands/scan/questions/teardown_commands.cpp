// The part of Teardown that writes kubectl delete and helm uninstall.

#include "commands/scan/questions/teardown.h"

namespace unwedge::kubernetes {

void Teardown::write_kubectl() {
  struct Stage {
    std::vector<const Object*> objects;
    std::vector<const Object*> spaces;
  };
  const bool ordered = removal_.circumstances.ordered;
  std::map<std::size_t, Stage> stages;
  for (const Object* object : objects_) {
    if (removal_.lists(*object)) stages[ordered ? object->stage : 0].objects.push_back(object);
  }
  for (const std::string& name : spaces_) {
    const Object* object = removal_.cluster.inventory.find("Namespace", "", name);
    stages[ordered ? object->stage : 0].spaces.push_back(object);
  }
  sketch_.import("kubernetes/kubectl-delete");
  std::string previous;
  std::size_t number = 0;
  for (const auto& [index, stage] : stages) {
    std::vector<std::string> objects;
    std::vector<std::string> spaces;
    objects.reserve(stage.objects.size());
    spaces.reserve(stage.spaces.size());
    for (const Object* object : stage.objects) objects.push_back(name_of(*object));
    for (const Object* object : stage.spaces) spaces.push_back(space(object->name));
    std::string arguments;
    if (!spaces.empty()) {
      const std::size_t first = std::ranges::min(stage.spaces, {}, &Object::position)->position;
      arguments += fmt::format(", {}, namespaces_at: {}", list_of(spaces),
                               std::ranges::count_if(stage.objects, [&](const Object* object) {
                                 return object->position < first;
                               }));
    }
    if (ordered) arguments += ", cascade: Foreground";
    if (!previous.empty()) arguments += fmt::format(", start: {}.done", previous);
    previous = ++number == stages.size() ? "kubectl" : fmt::format("kubectl_{}", number);
    sketch_.line("{} = KubectlDelete({}{})", previous, list_of(objects), arguments);
    for (const Workload* workload : workloads_) {
      if (workload->object->is("Pod") && std::ranges::count(stage.objects, workload->object) > 0) {
        sketch_.line("{}.wait needs !{}.exists", previous, pods(*workload));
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
      const std::string job = sketch_.name(part);
      if (action->verb == HookAction::Verb::StripFinalizers) {
        if (!finalized_.contains(object)) continue;
        sketch_.line("/// {} removes the finalizers of {}.", job, target);
        sketch_.line("step strip when {0}.running && {1}.finalizer[0] {{ {1}.remove_finalizer() }}", job,
                     target);
        done.push_back(fmt::format("!{}.finalizer[0]", target));
      } else if (action->waits) {
        deletes.push_back(target);
      } else {
        sketch_.line("/// {} deletes {}, and does not wait for it to go.", job, target);
        sketch_.line("step delete_unawaited when {0}.running && {1} is Present {{ {1}.delete() }}", job,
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
    names.push_back(sketch_.name(part));
    sketch_.line("{} = HookJob({}{}{})", names.back(), list_of(deletes),
                 done.empty() ? "" : ", work_done: " + all_of(done),
                 included == included_hooks_.end() ? "" : included->second);
  }
  return names;
}

void Teardown::write_helm() {
  sketch_.import("helm/uninstall");
  std::vector<std::string> objects;
  std::vector<std::string> spaces;
  for (const Object* object : objects_) {
    if (removal_.lists(*object)) objects.push_back(name_of(*object));
  }
  spaces.reserve(spaces_.size());
  for (const std::string& name : spaces_) spaces.push_back(space(name));
  const std::vector<std::string> before = declare_hooks(removal_.cluster.pre_delete);
  const std::vector<std::string> after = declare_hooks(removal_.cluster.post_delete);
  sketch_.line("helm = HelmUninstall({}{}{}{})", list_of(objects),
               spaces.empty() ? "" : ", " + list_of(spaces),
               before.empty() ? "" : ", pre_delete: " + list_of(before),
               after.empty() ? "" : ", post_delete: " + list_of(after));
}

}  // namespace unwedge::kubernetes
