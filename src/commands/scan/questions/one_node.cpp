#include "commands/scan/questions/wiring.h"

namespace unwedge::kubernetes {
namespace {

/// A pod, the plugin that it needs, and whatever that plugin needs in turn.
class NodeSketch {
 public:
  NodeSketch(const Cluster& cluster, Scenario scenario, Question& question)
      : cluster_(cluster),
        scenario_(scenario),
        question_(question),
        builder_(question.builder),
        node_(the_node(builder_)) {}

  /// Returns the pod. `resource` is then the claim or volume of the last use.
  std::string pod(const Workload& workload, std::span<const PluginUse> uses) {
    const auto [name, is_new] = builder_.instance({Part::Role::Pod, workload.object});
    if (!is_new) return name;
    pods_.push_back(name);
    std::string arguments = pod_arguments(workload);
    if (scenario_ == Scenario::Shutdown && workload.critical) arguments += ", priority: 2000000000";
    if (workload.object->behaviour.leaves_cordoned_node && !workload.placement.tolerates_cordon)
      arguments += fmt::format(", selector: !{}.cordoned", node_);
    bool has_device = false;
    for (const PluginUse& use : uses) {
      // A guess about the plugin's own needs would turn a certain finding into a warning.
      if (use.kind == PluginUse::Kind::Attachment || (&use != question_.use && !use.assumption.empty()))
        continue;
      if (pods_.size() >= kMostPods ||
          (use.kind == PluginUse::Kind::Device && std::exchange(has_device, true)))
        continue;
      const std::string provider = pod(*use.provider, cluster_.uses_of(*use.provider));
      if (use.kind == PluginUse::Kind::Device) {
        const auto [plugin, is_first] =
            builder_.instance({Part::Role::Plugin, use.provider->object, "device"});
        if (is_first) builder_.line("{} = DevicePlugin({})", plugin, provider);
        arguments += ", device_plugin: " + plugin;
      } else {
        resource = wire_use(builder_, use, workload, name, provider);
      }
    }
    const Workload* first = predecessor(workload);
    builder_.line("{} = Pod({}, {})", name, node_, arguments);
    if (first != nullptr)
      builder_.line("{}.start needs {}.running", name, pod(*first, cluster_.uses_of(*first)));
    return name;
  }

  const std::string& node() const { return node_; }
  std::string pods() const { return list_of(pods_); }

  std::string resource;

 private:
  static constexpr std::size_t kMostPods = 4;

  const Workload* predecessor(const Workload& workload) const {
    const std::string& name = workload.object->behaviour.starts_after;
    if (name.empty() || pods_.size() >= kMostPods) return nullptr;
    for (const Object* sibling : cluster_.created_for(*workload.object->owner)) {
      if (sibling->name == name && cluster_.workloads.of(*sibling) != nullptr)
        return cluster_.workloads.of(*sibling);
    }
    return nullptr;
  }

  const Cluster& cluster_;
  Scenario scenario_;
  Question& question_;
  SpecBuilder& builder_;
  std::string node_;
  std::vector<std::string> pods_;
};

void write_shutdown(Question& question, NodeSketch& scene, const std::string& pod) {
  SpecBuilder& builder = question.builder;
  builder.import("kubernetes/graceful-shutdown");
  builder.line("{}.schedule needs {} is Up", pod, scene.node());
  if (question.use == nullptr) {
    builder.line("shutdown = GracefulShutdown({}, {})", scene.node(), scene.pods());
    builder.line("goal ended: {} is Off && !{}.running", scene.node(), pod);
    return;
  }
  question.hazard = Hazard::ShutdownOrder;
  const bool is_volume = question.use->kind == PluginUse::Kind::Volume;
  const std::string released =
      is_volume ? fmt::format("!{}.published", scene.resource) : scene.resource + ".unprepared";
  // The kubelet waits for the unmounts of a group before it ends the next.
  builder.line("shutdown = GracefulShutdown({}, {}{})", scene.node(), scene.pods(),
               is_volume ? fmt::format(", also_waits_for: [{} || {}.priority > 0]", released, pod) : "");
  builder.line("invariant released: {} is not Off || {}", scene.node(), released);
}

Question about_pod(const Cluster& cluster, Scenario scenario, const Workload& workload,
                   const PluginUse* use) {
  Question question{.subject = workload.object, .use = use};
  if (use != nullptr) {
    question.hazard = scenario == Scenario::Reboot ? Hazard::NoRestart : Hazard::PluginGone;
    question.culprit = use->provider->object;
    question.assume(use->assumption);
  }
  SpecBuilder& builder = question.builder;
  NodeSketch scene(cluster, scenario, question);
  const std::string pod = scene.pod(workload, std::span(use, use != nullptr ? 1 : 0));
  if (scenario == Scenario::Shutdown) {
    write_shutdown(question, scene, pod);
  } else if (scenario == Scenario::Reboot) {
    builder.line("allow {}.reboot", scene.node());
    builder.line("goal back: {}.running", pod);
  } else {
    builder.import("kubernetes/drain");
    builder.line("drain = Drain({}, {})", scene.node(), scene.pods());
    builder.line("/// The drain has ended, and {} is uncordoned.", scene.node());
    builder.line("step uncordon when drain.done && {0}.cordoned {{ {0}.uncordon() }}", scene.node());
    const bool is_replaced = workload.kind != Workload::Kind::Pod && workload.kind != Workload::Kind::Job;
    builder.line("goal drained: drain.done{}", is_replaced ? " && " + pod + ".running" : "");
  }
  return question;
}

/// A shutdown ends pods with no regard for budgets, and their successors must pass admission.
void ask_about_lost_backend(const Cluster& cluster, const Circumstances& circumstances,
                            const Webhook& webhook, const Ask& ask) {
  const Workload& backend = *webhook.backend.workloads[0];
  const Placement& placement = backend.placement;
  const bool is_daemon = backend.kind == Workload::Kind::DaemonSet;
  const bool on_one_node = circumstances.node_count() == 1 || placement.pinned ||
                           (!is_daemon && (backend.replicas == 1 || placement.together));
  const bool kept_apart = is_daemon || placement.one_per_node ||
                          (placement.max_skew > 0 && placement.max_skew < backend.replicas);
  if (webhook.backend.workloads.size() > 1 || backend.kind == Workload::Kind::Pod ||
      (!on_one_node && kept_apart))
    return;
  for (const Hazard hazard : {Hazard::OwnPodsRefused, Hazard::LeasesRefused}) {
    const bool on_leases = hazard == Hazard::LeasesRefused;
    const auto interception = cluster.backends.intercepts(
        webhook, on_leases ? Request::lease_renewal() : Request::on_pods(backend, "CREATE"));
    if (!interception) continue;
    Question question{
        .hazard = hazard, .subject = backend.object, .culprit = webhook.configuration, .webhook = &webhook};
    question.assume(interception->assumption);
    if (!on_one_node) {
      question.assume(fmt::format("all {} pods of {} are down at once; nothing keeps them on different nodes",
                                  backend.replicas, backend.object->title()));
    }
    SpecBuilder& builder = question.builder;
    builder.import("kubernetes/lease");
    const std::string object = builder.name({Part::Role::Object, backend.object});
    const std::string pods = builder.name({Part::Role::Pods, backend.object});
    const std::string admits = wire_lasting_webhook(builder, webhook, pods + ".ready");
    builder.line("{} = ApiObject()", object);
    builder.line("{} = Workload({}{})", pods, object, on_leases ? "" : ", admits_create: " + admits);
    if (on_leases)
      builder.line("control_plane = ControlPlane(leases_writable: {}, workloads: [{}])", admits, pods);
    builder.line("process shutdown {{");
    builder.line("  /// The node shuts down, and its kubelet ends every pod of {}.", pods);
    builder.line("  step end_pods {{ {}.state = Gone }}", pods);
    builder.line("}}");
    builder.line("goal back: {}.ready", pods);
    ask(std::move(question));
  }
}

bool matters_in(Scenario scenario, const PluginUse& use, const Workload& consumer) {
  if (scenario == Scenario::Shutdown)
    return use.kind == PluginUse::Kind::Claim || use.kind == PluginUse::Kind::Volume;
  // Other pods get their network back once its agent is back.
  if (use.kind == PluginUse::Kind::Network) return scenario == Scenario::Reboot && use.provider == &consumer;
  return use.kind != PluginUse::Kind::Attachment;
}

}  // namespace

void ask_about_node(const Cluster& cluster, const Circumstances& circumstances, const Ask& ask) {
  const Scenario scenario = circumstances.scenario;
  for (const Workload& workload : cluster.workloads.all()) {
    if (workload.replicas == 0 || workload.object->is_hook()) continue;
    const bool runs_once =
        workload.kind == Workload::Kind::Job || workload.spec()["restartPolicy"].text == "Never";
    if (scenario == Scenario::Reboot && runs_once) continue;
    bool has_use = false;
    for (const PluginUse& use : cluster.uses_of(workload)) {
      if (!matters_in(scenario, use, workload)) continue;
      has_use = true;
      ask(about_pod(cluster, scenario, workload, &use));
    }
    const bool is_in_rolling_drain = workload.is_replicated() || workload.kind == Workload::Kind::Pod;
    if (!has_use && (scenario != Scenario::Drain || !is_in_rolling_drain))
      ask(about_pod(cluster, scenario, workload, nullptr));
  }
  if (scenario != Scenario::Shutdown) return;
  for (const Webhook& webhook : cluster.backends.webhooks())
    ask_about_lost_backend(cluster, circumstances, webhook, ask);
}

}  // namespace unwedge::kubernetes
