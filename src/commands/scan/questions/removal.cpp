#include "base/phrases.h"
#include "commands/scan/questions/teardown.h"
#include "commands/scan/questions/wiring.h"

namespace unwedge::kubernetes {
namespace {

/// The everyday requests that a webhook would refuse with no backend, such as "CREATE of pods". Requests for
/// custom resources do not count: those are of no use without their operator anyway.
std::vector<std::string> refused_requests(const Cluster& cluster, const Webhook& webhook,
                                          Question& question) {
  std::vector<std::string> refused;
  const auto probe = [&](const Request& request, std::string words) {
    const auto interception = cluster.backends.intercepts(webhook, request);
    if (!interception || std::ranges::count(refused, words) > 0) return;
    question.assume(interception->assumption);
    refused.push_back(std::move(words));
  };
  probe(Request::lease_renewal(), "the leases that keep the control plane running");
  for (const Node& rule : (*webhook.entry)["rules"].items()) {
    for (const std::string_view operation : {"CREATE", "UPDATE", "DELETE"}) {
      for (const Node& group : rule["apiGroups"].items()) {
        for (const Node& resource : rule["resources"].items()) {
          if (!is_built_in_group(group.text)) continue;
          const bool is_all = resource.text.starts_with('*');
          const bool has_namespace = resource.text != "namespaces" && rule["scope"].text != "Cluster";
          for (const char* namespace_name : {"default", "kube-system"}) {
            probe({operation, group.text == "*" ? "" : group.text, is_all ? "pods" : resource.text,
                   has_namespace ? namespace_name : "", namespace_name},
                  fmt::format("{} of {}", operation, is_all ? "any resource" : resource.text));
          }
        }
      }
    }
  }
  return refused;
}

/// Whether it stays if its owner hangs, which is a question about the owner.
bool waits_for_owner(const Removal& removal, const Object& object) {
  return object.owner != nullptr && !removal.lists(object) &&
         !removal.removes_namespace(object.namespace_name);
}

class Inquiry {
 public:
  Inquiry(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask)
      : cluster_(cluster), circumstances_(circumstances), ask_(ask) {}

  void run() {
    for (const Object& object : cluster_.inventory.objects()) {
      if (is_part_of_workload(object) || (object.is_hook() && circumstances_.scenario != Scenario::Delete))
        continue;
      const Workload* workload = cluster_.workloads.of(object);
      const std::size_t asked_before = asked_;
      if (workload != nullptr) {
        for (const PluginUse& use : cluster_.uses_of(*workload)) about_use(*workload, use);
        if (object.origin == Object::Origin::Assumed) continue;
      }
      const auto removal = removal_of(object);
      if (!removal || !removal->removes(object)) continue;
      if (const Finalizer* finalizer = cluster_.finalizer_of(object))
        about_finalizer(*removal, object, *finalizer);
      about_refusals(*removal, object, workload);
      if (workload != nullptr && asked_ == asked_before && !waits_for_owner(*removal, object))
        about_plain_workload(*removal, *workload);
    }
    for (const Webhook& webhook : cluster_.backends.webhooks()) about_leftover(webhook);
    for (const AggregatedApi& api : cluster_.backends.apis()) about_leftover(api);
    if (circumstances_.scenario != Scenario::HelmUninstall) return;
    for (const Hook& hook : cluster_.pre_delete) about_hook(hook, "pre-delete");
    for (const Hook& hook : cluster_.post_delete) about_hook(hook, "post-delete");
  }

 private:
  /// delete-namespace deletes the namespace of this object. Absent if that cannot be deleted.
  std::optional<Removal> removal_of(const Object& object) const {
    if (circumstances_.scenario != Scenario::DeleteNamespace) return Removal{cluster_, circumstances_};
    const std::string& namespace_name = object.namespace_name;
    if (namespace_name.empty() || namespace_name == "kube-system" || namespace_name == "kube-public" ||
        (namespace_name == "default" && object.namespace_is_known)) {
      return std::nullopt;
    }
    return Removal{cluster_, circumstances_, namespace_name};
  }

  /// `write` declares what the question is about, and returns the lines that follow the command.
  template <class Write>
  void pose(const Removal& removal, Question question, Write write) {
    if (removal.namespace_name == "default")
      question.assume("the objects that name no namespace are in one that can be deleted");
    Teardown teardown(removal, question);
    const std::string last_lines = write(teardown, question);
    teardown.finish();
    question.builder.line("{}", last_lines);
    ++asked_;
    ask_(std::move(question));
  }

  void about_plain_workload(const Removal& removal, const Workload& workload) {
    pose(removal, {.subject = workload.object}, [&](Teardown& teardown, Question&) {
      return fmt::format("goal gone: !{}.exists", teardown.pods(workload));
    });
  }

  void about_use(const Workload& consumer, const PluginUse& use) {
    const bool is_assumed = consumer.object->origin == Object::Origin::Assumed;
    const auto removal = removal_of(is_assumed ? *use.provider->object : *consumer.object);
    if (use.kind == PluginUse::Kind::Device || !removal || !removal->removes(*use.provider->object) ||
        (!is_assumed && !removal->removes(*consumer.object))) {
      return;
    }
    const bool is_attachment = use.kind == PluginUse::Kind::Attachment;
    const Hazard hazard = is_attachment ? Hazard::AttacherGone : Hazard::PluginGone;
    pose(*removal,
         {.hazard = hazard, .subject = consumer.object, .culprit = use.provider->object, .use = &use},
         [&](Teardown& teardown, Question& question) {
           question.assume(use.assumption);
           const auto has_hook = [](const Node* container) {
             return static_cast<bool>(container->at("lifecycle.preStop"));
           };
           if (!is_attachment && !is_assumed && std::ranges::any_of(use.provider->containers(), has_hook)) {
             question.assume(fmt::format("the preStop hook of {} does not outwait these pods",
                                         use.provider->object->title()));
           }
           teardown.put_on_node(consumer);
           if (!is_attachment) teardown.put_on_node(*use.provider);
           const std::string pod = teardown.pods(consumer);
           const std::string resource =
               wire_use(question.builder, use, consumer, pod,
                        is_attachment ? teardown.running(*use.provider) : teardown.pods(*use.provider));
           return is_attachment ? fmt::format("goal detached: !{}.attached || {}.active", resource, pod)
                                : fmt::format("goal not_stuck: !{}.terminating", pod);
         });
  }

  void about_finalizer(const Removal& removal, const Object& object, const Finalizer& finalizer) {
    const Object* controller = finalizer.controllers.empty() ? nullptr : finalizer.controllers[0]->object;
    const bool awaits_dependent =
        std::ranges::any_of(cluster_.created_for(object), [](const Object* created) {
          return created->behaviour.awaited && !created->behaviour.deleted_by_finalizer;
        });
    Question base{.hazard = awaits_dependent ? Hazard::FinalizerCycle : Hazard::ControllerGone,
                  .subject = &object,
                  .culprit = controller,
                  .finalizer = &finalizer};
    base.assume(finalizer.assumption);
    if (finalizer.on_pods) return about_pod_finalizer(removal, std::move(base));
    const auto not_stuck = [&](Teardown& teardown) {
      const std::string name = teardown.object(object);
      return waits_for_owner(removal, object) ? fmt::format("goal not_stuck: !{}.terminating", name)
                                              : fmt::format("goal gone: !{}.exists", name);
    };
    pose(removal, base, [&](Teardown& teardown, Question&) {
      teardown.finalize(object, teardown.controller_works(finalizer));
      return not_stuck(teardown);
    });
    if (awaits_dependent) return;
    if (!finalizer.cleanup_service_account.empty()) {
      base.hazard = Hazard::CleanupImpossible;
      base.culprit =
          cluster_.inventory.find("ServiceAccount", object.namespace_name, finalizer.cleanup_service_account);
      pose(removal, base, [&](Teardown& teardown, Question& question) {
        const std::string namespace_name = teardown.namespace_name(object.namespace_name);
        if (!namespace_name.empty())
          question.assume("the operator does not refuse the deletion of the namespace");
        teardown.finalize(object, "true",
                          {namespace_name.empty() ? "true" : namespace_name + " is Active",
                           base.culprit != nullptr ? teardown.exists(*base.culprit) : "true"});
        return not_stuck(teardown);
      });
    }
    for (const Interception& interception : cluster_.backends.intercepting(Request::on(object, "UPDATE"))) {
      if (!removal.removes(interception.webhook->backend)) continue;
      base.hazard = Hazard::UpdateRefused;
      base.webhook = interception.webhook;
      base.culprit = base.webhook->configuration;
      pose(removal, base, [&](Teardown& teardown, Question& question) {
        question.assume(interception.assumption);
        teardown.add_arguments({Part::Role::Object, &object},
                               ", admits_update: " + teardown.admits(*base.webhook));
        teardown.finalize(object, "true");
        return not_stuck(teardown);
      });
    }
  }

  void about_pod_finalizer(const Removal& removal, Question base) {
    pose(removal, std::move(base), [&](Teardown& teardown, Question& question) {
      const Workload& workload = *cluster_.workloads.of(*question.subject);
      teardown.put_on_node(workload);
      teardown.add_arguments({Part::Role::Pod, workload.object}, ", has_finalizer: true");
      const std::string pod = teardown.pods(workload);
      return fmt::format(
          "/// The controller removes its finalizer from {0}.\n"
          "step release when {0}.terminating && {0}.finalizer && {1} {{ {0}.remove_finalizer() }}\n"
          "goal not_stuck: !{0}.terminating",
          pod, teardown.controller_works(*question.finalizer));
    });
  }

  void about_refusals(const Removal& removal, const Object& object, const Workload* workload) {
    if (object.origin == Object::Origin::Assumed) return;
    const auto about = [&](const Request& request, const Part& part) {
      for (const Interception& interception : cluster_.backends.intercepting(request)) {
        const Webhook& webhook = *interception.webhook;
        if (!removal.removes(webhook.backend)) continue;
        const bool is_pods = part.role == Part::Role::Pods;
        pose(removal,
             {.hazard = Hazard::DeleteRefused,
              .subject = &object,
              .culprit = webhook.configuration,
              .webhook = &webhook,
              .detail = is_pods ? "the pods of " : ""},
             [&](Teardown& teardown, Question& question) {
               question.assume(interception.assumption);
               const std::string name = is_pods ? teardown.pods(*workload) : teardown.object(object);
               const std::string admits = teardown.admits(webhook);
               teardown.add_arguments(part, ", admits_delete: " + admits);
               return fmt::format("goal gone: !{}.exists{}", name,
                                  waits_for_owner(removal, object) ? " || " + admits : "");
             });
      }
    };
    about(Request::on(object, "DELETE"), {Part::Role::Object, &object});
    if (workload != nullptr && !object.is("Pod"))
      about(Request::on_pods(*workload, "DELETE"), {Part::Role::Pods, &object});
  }

  /// kubectl goes through the file in order, so what comes after the backend depends on its not being
  /// stopped.
  template <class Write>
  void about_leftover(const Backend& backend, const Question& question, Write write) {
    const auto removal = removal_of(*backend.service);
    if (!removal || !removal->removes(backend)) return;
    pose(*removal, question, write);
    if (circumstances_.scenario != Scenario::Delete) return;
    pose(*removal, question, [&](Teardown& teardown, Question& interrupted) {
      interrupted.assume(
          fmt::format("kubectl stops before it gets to the {}; otherwise this lasts only until then",
                      question.subject->kind));
      return "allow kubectl.interrupt\n" + write(teardown, interrupted);
    });
  }

  void about_leftover(const Webhook& webhook) {
    Question question{.hazard = Hazard::WebhookLeft,
                      .subject = webhook.configuration,
                      .culprit = webhook.backend.workloads[0]->object,
                      .webhook = &webhook};
    const std::vector<std::string> refused = refused_requests(cluster_, webhook, question);
    if (refused.empty()) return;
    question.detail = listed(refused, 5);
    about_leftover(webhook.backend, question, [&](Teardown& teardown, Question&) {
      return "goal requests_pass: " + teardown.admits(webhook);
    });
  }

  void about_leftover(const AggregatedApi& api) {
    about_leftover(
        api.backend,
        {.hazard = Hazard::ApiLeft, .subject = api.object, .culprit = api.backend.workloads[0]->object},
        [&](Teardown& teardown, Question& question) {
          question.builder.import("kubernetes/api-service");
          const std::string name = question.builder.name({Part::Role::Api, api.object});
          const std::string object = teardown.object(*api.object);
          return fmt::format(
              "{0} = ApiService({1}, backend_up: {2})\ngoal namespaces_can_go: {0}.discovery_works", name,
              object, teardown.backend_up(api.backend));
        });
  }

  /// The condition that something a hook needs is there when Helm runs it.
  static std::string is_there(Teardown& teardown, const Object& needed, const Hook& hook,
                              std::string_view event) {
    if (!needed.is_hook()) return teardown.exists(needed);
    const bool comes_first =
        std::pair(hook_weight(needed), needed.name) <= std::pair(hook.weight(), hook.job().object->name);
    const bool stays =
        needed.annotation("helm.sh/hook-delete-policy").find("hook-succeeded") == std::string::npos;
    const bool is_made_earlier =
        needed.is_hook_for("-install") || (event == "post-delete" && needed.is_hook_for("pre-delete"));
    return (needed.is_hook_for(event) && comes_first) || (is_made_earlier && stays) ? "true" : "false";
  }

  void about_hook(const Hook& hook, std::string_view event) {
    const Workload& job = hook.job();
    const Removal removal{cluster_, circumstances_};
    const auto about = [&](Hazard hazard, const Object* culprit, const char* parameter,
                           const auto& condition) {
      pose(removal,
           {.hazard = hazard, .subject = job.object, .culprit = culprit, .detail = std::string(event)},
           [&](Teardown& teardown, Question&) {
             teardown.include(hook, fmt::format(", {}: {}", parameter, condition(teardown)));
             return "goal uninstalled: helm.done";
           });
    };
    std::vector<const Object*> needed = {
        cluster_.inventory.find("ServiceAccount", job.namespace_name(), job.service_account)};
    for (const Node& volume : job.spec()["volumes"].items()) {
      if (volume.at("configMap.optional").boolean() == true || volume.at("secret.optional").boolean() == true)
        continue;
      needed.push_back(
          cluster_.inventory.find("ConfigMap", job.namespace_name(), volume.at("configMap.name").text));
      needed.push_back(
          cluster_.inventory.find("Secret", job.namespace_name(), volume.at("secret.secretName").text));
    }
    std::erase(needed, nullptr);
    for (const Object* object : needed) {
      about(Hazard::HookCannotStart, object, "schedulable",
            [&](Teardown& teardown) { return is_there(teardown, *object, hook, event); });
    }
    if (needed.empty()) about(Hazard::Hang, nullptr, "schedulable", [](Teardown&) { return "true"; });
    if (!hook.runs_kubectl() || !hook.minds_errors()) return;
    for (const Object& object : cluster_.inventory.objects()) {
      const auto action = hook.action_on(object, cluster_.access);
      if (!action) continue;
      const auto verb = action->verb == HookAction::Verb::Delete ? "delete" : "patch";
      const std::vector<Grant> grants = cluster_.access.grants(job, Right::on(object, {verb}));
      if (action->permitted && grants.empty()) continue;
      about(Hazard::HookForbidden, &object, "authorized", [&](Teardown& teardown) {
        std::vector<std::string> granted;
        granted.reserve(grants.size());
        for (const Grant& grant : grants) {
          granted.push_back(
              all_of({is_there(teardown, *grant.binding, hook, event),
                      grant.role != nullptr ? is_there(teardown, *grant.role, hook, event) : "true"}));
        }
        return any_of(granted);
      });
    }
  }

  const Cluster& cluster_;
  const Circumstances& circumstances_;
  const Ask& ask_;
  std::size_t asked_ = 0;
};

}  // namespace

void ask_about_removal(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask) {
  Inquiry(cluster, circumstances, ask).run();
}

}  // namespace unwedge::kubernetes
