#include "commands/scan/findings/advice.h"

#include "commands/scan/findings/naming.h"

namespace unwedge::kubernetes {
namespace {

using fmt::format;

struct Advice {
  std::string hazard;
  std::string title;
  std::string explanation;
  std::string change;
};

std::string pods_of(const Object& workload) {
  if (workload.origin == Object::Origin::Assumed) return "Pods that use it";
  return workload.is("Pod") ? workload.title() : "The pods of " + workload.title();
}

std::string subject_of(const Question& question) {
  return question.subject->origin == Object::Origin::Assumed ? "A " + question.subject->kind
                                                             : question.subject->title();
}

/// How to have `first` gone while `second` is still there.
std::string order_advice(Scenario scenario, const std::string& first, const std::string& second,
                         bool has_pods) {
  const char* flag = has_pods ? " --cascade=foreground" : "";
  if (scenario == Scenario::HelmUninstall) {
    return format(
        "Add a pre-delete hook: a Job that removes {} with `kubectl delete{}`, which waits, while {} still "
        "runs.",
        first, flag, second);
  }
  if (scenario == Scenario::DeleteNamespace) {
    return format(
        "Keep {} in a namespace apart from {}. A namespace's pods are deleted first, and all at once.",
        second, first);
  }
  return format(
      "Delete {0} first with `kubectl delete{1}`, and only then {2}: keep them in separate files, and check "
      "that "
      "with `unwedge scan --ordered FIRST SECOND`. kubectl does not wait between the objects of one command.",
      first, flag, second);
}

Advice about_lost_plugin(const Question& question, Scenario scenario) {
  const PluginUse& use = *question.use;
  const Object& subject = *question.subject;
  const std::string plugin = question.culprit->title();
  const bool is_assumed = subject.origin == Object::Origin::Assumed;
  const std::string pods = is_assumed ? "Pods that use " + use.driver : pods_of(subject);
  Advice advice{.title = pods + (scenario == Scenario::Drain ? " can hang the drain"
                                                             : " can stay Terminating for ever")};
  if (use.kind == PluginUse::Kind::Claim) {
    advice.hazard = "claim-stranded";
    advice.explanation = format(
        "The kubelet cannot finish a pod until the DRA plugin of {} has unprepared its claim.", use.driver);
  } else if (use.kind == PluginUse::Kind::Volume) {
    advice.hazard = "volume-stranded";
    advice.explanation =
        format("The kubelet cannot remove a pod until the CSI node plugin of {} has unmounted its volume.",
               use.driver);
  } else if (use.kind == PluginUse::Kind::Network) {
    advice.hazard = "network-stranded";
    advice.explanation = "The kubelet cannot finish a pod until the CNI plugin has torn down its network.";
  } else {
    advice.hazard = "device-missing";
    advice.explanation =
        format("The kubelet admits a pod only while the device plugin of {} is registered.", use.driver);
  }
  advice.explanation += format(" That plugin runs in {}, which can be gone first.", plugin);
  const bool is_created = question.culprit->origin == Object::Origin::Profile;
  // What the user would delete, to be rid of the plugin.
  const std::string provider = is_created ? question.culprit->owner->title() : plugin;
  if (is_created) advice.explanation += format(" The operator creates it for {}.", provider);
  if (scenario == Scenario::Drain && is_created) {
    advice.change = format(
        "Have {} tolerate node.kubernetes.io/unschedulable:NoSchedule, or stop the pods that use it "
        "before the node is cordoned.",
        provider);
  } else if (scenario == Scenario::Drain) {
    advice.change = format("Run {} as a DaemonSet, which a drain leaves alone.", question.culprit->name);
  } else if (is_assumed) {
    advice.change = format(
        "Every pod that uses {} must be gone before {} is removed, and before a node loses a label that "
        "it selects. Tell users so; in a chart, a pre-delete hook can refuse to go on while one is left.",
        use.driver, provider);
  } else if (subject.origin == Object::Origin::Profile && subject.owner == question.culprit->owner) {
    advice.change =
        format("Delete {} and wait until it is gone, before the namespace or the operator.", provider);
  } else {
    advice.change = order_advice(scenario, subject.title(), provider, !subject.is("Pod"));
  }
  return advice;
}

Advice about_restart(const Question& question) {
  const std::string title = pods_of(*question.subject) + " may never run again after a reboot";
  const std::string plugin = question.culprit->title();
  if (question.use->kind == PluginUse::Kind::Device) {
    return {"device-missing", title,
            format("After a reboot the kubelet admits its pods in no order, and rejects for good one that "
                   "comes before {} "
                   "has registered {}. Nothing puts a new pod in its place.",
                   plugin, question.use->driver),
            question.subject->is("Pod") ? "Run the pod from a Deployment, StatefulSet or Job, which replaces "
                                          "it; or drain before a reboot."
                                        : "Do not let the plugin wait for the pods that need it."};
  }
  if (question.use->kind == PluginUse::Kind::Network) {
    return {"plugin-needs-itself", title,
            format("{} installs the CNI plugin, and needs that plugin for its own sandbox.", plugin),
            "Set hostNetwork: true on it, or have the CNI binary exempt it."};
  }
  return {"plugin-needs-itself", title,
          format("They cannot start until {} serves {}, and that in turn cannot start without a plugin that "
                 "is not up yet.",
                 plugin, question.use->driver),
          "Give a node plugin no claim or volume of its own driver, or of one that needs it."};
}

Advice about_finalizer(const Question& question, Scenario scenario) {
  const Finalizer& finalizer = *question.finalizer;
  const bool is_assumed = question.subject->origin == Object::Origin::Assumed;
  const std::string object = is_assumed ? "the custom resources" : question.subject->title();
  const std::string name = finalizer.name.empty() ? "its finalizer" : "the finalizer " + finalizer.name;
  Advice advice{"finalizer-stranded",
                (finalizer.on_pods ? pods_of(*question.subject) : subject_of(question)) +
                    " can stay Terminating for ever"};
  if (question.hazard == Hazard::FinalizerCycle) {
    advice.hazard = "finalizer-cycle";
    advice.explanation = format(
        "It keeps {} until the pods of something that it owns are gone, and the garbage collector "
        "deletes those only once the owner is gone.",
        name);
    advice.change = "Have the operator delete what it waits for, or delete with --cascade=foreground.";
  } else if (question.hazard == Hazard::CleanupImpossible) {
    advice.hazard = "cleanup-impossible";
    advice.explanation = format(
        "Before it removes {}, the operator runs a pod in the same namespace, as ServiceAccount {}. "
        "No pod can be created once that account is gone or the namespace is terminating.",
        name, finalizer.cleanup_service_account);
    advice.change = format(
        "Delete {} and wait until it is gone, before its namespace, its ServiceAccount or the operator.",
        object);
  } else if (question.culprit == nullptr) {
    advice.explanation = format("RBAC lets no workload in the input update it, so none can remove {}.", name);
    advice.change =
        format("Give its controller the verb update or patch on {}.", question.subject->qualified_resource());
  } else {
    const std::string controller = question.culprit->title();
    advice.explanation = format(
        "It stays until {} is removed, and RBAC says that {} does that. The controller can be gone, or "
        "have lost its rights, before then. The object then holds up its namespace and its definition.",
        name, controller);
    advice.change = order_advice(scenario, object, controller, finalizer.on_pods);
    if (is_assumed && scenario == Scenario::HelmUninstall)
      advice.change += " Or keep the definitions, in the chart's crds/ folder.";
  }
  return advice;
}

Advice about_webhook(const Question& question, Scenario scenario) {
  const Webhook& webhook = *question.webhook;
  const std::string backend = webhook.backend.workloads[0]->object->title();
  const std::string closed = format("Webhook {} fails closed, and {} serves it.", webhook.name(), backend);
  const std::string exempt = format(
      "Set failurePolicy: Ignore, or exempt the namespace with a namespaceSelector: "
      "kubernetes.io/metadata.name NotIn [{}].",
      question.subject->namespace_name);
  const std::string remove_first =
      scenario == Scenario::HelmUninstall ? "have Helm delete the configuration first, in a pre-delete hook"
      : scenario == Scenario::Delete
          ? "put the configuration before its Service, pods and Namespace in the file"
          : "delete the configuration before the namespace, or give it an ownerReference to the Namespace";
  switch (question.hazard) {
    case Hazard::OwnPodsRefused:
      return {"webhook-blocks-own-pods", pods_of(*question.subject) + " may never come back",
              closed +
                  " It is asked about these pods. Once no pod of its backend is ready, the API server "
                  "refuses the very "
                  "pods that would bring it back.",
              exempt};
    case Hazard::LeasesRefused:
      return {"webhook-blocks-leases",
              format("Webhook {} can stop the control plane for good", webhook.name()),
              closed +
                  " It is asked about the leases in kube-system. Once no pod of its backend is ready, the "
                  "controller "
                  "manager and the scheduler lose their leases, and nothing is left to replace the backend.",
              "Set failurePolicy: Ignore, or exempt kube-system with a namespaceSelector, or leases with a "
              "matchCondition."};
    case Hazard::EvictionRefused:
      return {"eviction-refused", pods_of(*question.subject) + " can hang the drain",
              closed +
                  " It is asked about each eviction. The drain can evict the backend first, and its "
                  "replacement has "
                  "nowhere to run until the drain ends.",
              "Let the backend run on another node, with two replicas and a budget; or leave pods/eviction "
              "out of the rules."};
    case Hazard::UpdateRefused:
      return {
          "update-refused", subject_of(question) + " can stay Terminating for ever",
          closed +
              " Removing a finalizer is an UPDATE, which the API server refuses once the backend is gone.",
          "Exempt objects that have a deletionTimestamp with a matchCondition, or " + remove_first + "."};
    case Hazard::WebhookLeft:
      return {"webhook-left-behind",
              format("Webhook {} can outlive its backend, and block the cluster", webhook.name()),
              format("{} With the backend gone and the configuration still there, the API server refuses {}.",
                     closed, question.detail),
              "Set failurePolicy: Ignore, or " +
                  (scenario == Scenario::HelmUninstall
                       ? "make the configuration an ordinary part of the release: Helm never deletes a hook, "
                         "or what it is told to keep"
                       : remove_first) +
                  "."};
    case Hazard::Hang:
    case Hazard::PluginGone:
    case Hazard::AttacherGone:
    case Hazard::NoRestart:
    case Hazard::ShutdownOrder:
    case Hazard::ControllerGone:
    case Hazard::CleanupImpossible:
    case Hazard::FinalizerCycle:
    case Hazard::DeleteRefused:
    case Hazard::ApiLeft:
    case Hazard::BudgetBlocks:
    case Hazard::BudgetsOverlap:
    case Hazard::HookCannotStart:
    case Hazard::HookForbidden:
      break;
  }
  if (scenario == Scenario::Drain) {
    return {"delete-refused", pods_of(*question.subject) + " can hang the drain",
            closed +
                " It is asked about the kubelet's final deletion of a pod, and the backend cannot come "
                "back until "
                "that is through.",
            exempt};
  }
  return {"delete-refused",
          format("The deletion of {}{} can be refused", question.detail, question.subject->title()),
          closed + " It is asked about this DELETE, which can come after the backend is gone.",
          "Set failurePolicy: Ignore, leave DELETE out of its rules, or " + remove_first + "."};
}

Advice about_budget(const Question& question, const Placement& placement) {
  const DisruptionBudget& disruption_budget = *question.disruption_budget;
  const std::string budget = disruption_budget.budget->title();
  Advice advice{"budget-blocks-drain",
                format("{} keeps a drain from evicting {}", budget, question.subject->title())};
  if (question.hazard == Hazard::BudgetsOverlap) {
    advice.hazard = "budgets-overlap";
    advice.title = format("Two budgets keep a drain from evicting {}", question.subject->title());
    advice.explanation =
        format("{} and {} select the same pods, and the API server refuses to evict such a pod.", budget,
               question.culprit->title());
    advice.change = "Narrow the selectors, so that each pod has one budget.";
  } else if (!*disruption_budget.limit || disruption_budget.lacks_scale) {
    advice.explanation = disruption_budget.lacks_scale
                             ? "maxUnavailable and percentages need the number of replicas, and the owner of "
                               "some of its pods has none. So it allows no disruption."
                             : "It has neither minAvailable nor maxUnavailable, and so allows no disruption.";
    advice.change = "Give it a whole number for minAvailable, below the number of pods.";
  } else if (disruption_budget.disruptions == 0) {
    advice.explanation = format(
        "With {}: {} and {} pod{}, it allows no disruption even when all are healthy. kubectl drain "
        "retries for ever.",
        disruption_budget.limit->key, disruption_budget.limit->text, disruption_budget.pods,
        disruption_budget.pods == 1 ? "" : "s");
    advice.change = disruption_budget.limit->key == "minAvailable"
                        ? "Use maxUnavailable: 1, or run more replicas than minAvailable."
                        : "Set maxUnavailable: 1.";
  } else {
    const char* cause = placement.pinned ? "the pods are pinned to the node that is being drained"
                        : placement.together
                            ? "podAffinity ties it to the pods on the node that is being drained"
                        : placement.one_per_node ? "each node takes only one of these pods"
                        : placement.max_skew > 0 ? "the topology spread still counts the cordoned node"
                                                 : "there is no other node";
    advice.explanation = format(
        "The budget lets more pods go only once a replacement is ready, and none can be scheduled: {}.",
        cause);
    advice.change =
        placement.max_skew > 0 && !placement.pinned
            ? "Set nodeTaintsPolicy: Honor, or whenUnsatisfiable: ScheduleAnyway, on the topology spread."
            : "Let the pods run on another node, or let the budget allow all of one node's pods to go.";
  }
  return advice;
}

Advice about_hook(const Question& question) {
  const std::string title =
      format("helm uninstall waits in vain for its {} hook {}", question.detail, question.subject->name);
  const std::string as_hook =
      format("a {} hook too, with a lower helm.sh/hook-weight than the Job", question.detail);
  if (question.hazard == Hazard::HookCannotStart) {
    return {"hook-cannot-start", title,
            format("Its pod needs {}, which is not there when the hook runs.", question.culprit->title()),
            format("Make {} {}.", question.culprit->title(), as_hook)};
  }
  return {"hook-forbidden", title,
          format("It runs kubectl on {}, and has no right to when it runs.", question.culprit->title()),
          format("Bind its ServiceAccount to a role that allows that on {}. If the role and binding are gone "
                 "or not yet there "
                 "by then, make each {}.",
                 question.culprit->qualified_resource(), as_hook)};
}

Advice advice_of(const Question& question, Scenario scenario) {
  if (question.webhook != nullptr) return about_webhook(question, scenario);
  if (question.finalizer != nullptr) return about_finalizer(question, scenario);
  if (question.disruption_budget != nullptr) return about_budget(question, question.placement);
  switch (question.hazard) {
    case Hazard::PluginGone:
      return about_lost_plugin(question, scenario);
    case Hazard::NoRestart:
      return about_restart(question);
    case Hazard::AttacherGone:
      return {"attachment-stranded", format("Volumes of {} can stay attached for ever", question.use->driver),
              format("A volume is detached after its pod has gone, by {}, which can be gone by then.",
                     question.culprit->title()),
              "Remove the pods that use these volumes first, and wait until `kubectl get volumeattachments` "
              "lists none of them."};
    case Hazard::ShutdownOrder:
      return {
          "shutdown-order",
          format("A graceful shutdown can stop {} before the pods that need it", question.culprit->title()),
          format(
              "The kubelet ends ordinary pods, then critical ones, and in no order within a group. The "
              "plugin of {} is "
              "not in a later group than {}. The shutdown then waits out its period, and the node powers off "
              "with the {}.",
              question.use->driver,
              question.subject->origin == Object::Origin::Assumed ? "its users" : question.subject->title(),
              question.use->kind == PluginUse::Kind::Claim ? "claim still prepared" : "volume still mounted"),
          "Give the plugin priorityClassName: system-node-critical, and the pods that use it a class that is "
          "not critical."};
    case Hazard::ApiLeft:
      return {"apiservice-left-behind",
              question.subject->title() + " can outlive its backend, and block every namespace deletion",
              format("{} serves it. While an APIService is registered and not available, discovery fails, "
                     "and no namespace in "
                     "the cluster can finish terminating.",
                     question.culprit->title()),
              scenario == Scenario::Delete
                  ? "Put the APIService before its Service, pods and Namespace in the file."
              : scenario == Scenario::HelmUninstall ? "Make the APIService an ordinary part of the release: "
                                                      "Helm never deletes a hook, or what it is told to keep."
                                                    : "Delete the APIService before the namespace."};
    case Hazard::HookCannotStart:
    case Hazard::HookForbidden:
      return about_hook(question);
    case Hazard::Hang:
    case Hazard::ControllerGone:
    case Hazard::CleanupImpossible:
    case Hazard::FinalizerCycle:
    case Hazard::DeleteRefused:
    case Hazard::UpdateRefused:
    case Hazard::EvictionRefused:
    case Hazard::OwnPodsRefused:
    case Hazard::LeasesRefused:
    case Hazard::WebhookLeft:
    case Hazard::BudgetBlocks:
    case Hazard::BudgetsOverlap:
      break;
  }
  return {"hang", question.subject->title() + " can hang", "The steps below show how.",
          "Run `unwedge scan --emit-spec FILE`, and then `unwedge check FILE`, for the whole account."};
}

std::vector<ManifestPlace> places_of(const Question& question) {
  std::vector<ManifestPlace> places;
  const auto add = [&](const Object* object, const Location& location, const std::string& part = "") {
    if (object == nullptr || std::ranges::count(places, location, &ManifestPlace::location) > 0) return;
    if (object->origin == Object::Origin::Profile) object = object->owner;
    const std::string title =
        object->origin == Object::Origin::Assumed ? "the definition of " + object->kind : full_title(*object);
    places.push_back({part.empty() ? title : title + ", " + part, location, object->source});
  };
  const Object* subject = question.subject;
  if (question.hazard == Hazard::WebhookLeft || question.hazard == Hazard::LeasesRefused) {
    add(question.webhook->configuration, question.webhook->configuration->place(*question.webhook->entry),
        "webhook " + question.webhook->name());
  }
  if (question.disruption_budget != nullptr)
    add(question.disruption_budget->budget,
        question.disruption_budget->budget->place(*question.disruption_budget->limit));
  if (question.finalizer != nullptr) add(subject, question.finalizer->location);
  if (question.use != nullptr && subject->origin != Object::Origin::Assumed)
    add(subject, question.use->location);
  if (question.use == nullptr && question.finalizer == nullptr && question.hazard != Hazard::WebhookLeft)
    add(subject, subject->location);
  if (question.webhook != nullptr) {
    add(question.webhook->configuration, question.webhook->configuration->place(*question.webhook->entry),
        "webhook " + question.webhook->name());
    const Object* backend = question.webhook->backend.workloads[0]->object;
    add(backend, backend->location);
  } else if (question.culprit != nullptr && (question.disruption_budget == nullptr ||
                                             question.culprit != question.disruption_budget->budget)) {
    add(question.culprit, question.culprit->location);
  }
  return places;
}

}  // namespace

ScanFinding advice_for(const Question& question, Scenario scenario) {
  Advice advice = advice_of(question, scenario);
  const Object& subject = *question.subject;
  const bool is_users_pod = subject.origin == Object::Origin::Assumed && !subject.is_custom();
  const Object& named = is_users_pod ? *question.culprit : subject;
  std::string id = format("{}:{}:{}/{}", name_of(scenario), advice.hazard, named.kind, named.name);
  if (!named.namespace_name.empty() && named.namespace_is_known)
    id.insert(id.size() - named.name.size(), named.namespace_name + "/");
  if (question.webhook != nullptr) {
    id += ":" + question.webhook->name() + (question.detail == "the pods of " ? ":pods" : "");
  } else if (question.culprit != nullptr && !is_users_pod && (question.use != nullptr || subject.is_hook())) {
    id += ":" + question.culprit->name;
  }
  return {.id = std::move(id),
          .hazard = std::move(advice.hazard),
          .title = std::move(advice.title),
          .explanation = std::move(advice.explanation),
          .change = std::move(advice.change),
          .assumptions = question.assumptions,
          .places = places_of(question)};
}

}  // namespace unwedge::kubernetes
