#include "commands/scan/questions/wiring.h"

namespace unwedge::kubernetes {

std::string the_node(Sketch& sketch) {
  const auto [node, is_new] = sketch.instance({.role = Part::Role::Node});
  sketch.import("kubernetes/pod");
  if (is_new) sketch.line("{} = Node()", node);
  return node;
}

std::string pod_arguments(const Workload& workload) {
  constexpr std::array kOwners = {"ReplicaSet", "DaemonSet", "StatefulSet", "Custom", "Nobody"};
  std::string arguments = fmt::format("owner: {}", kOwners[static_cast<std::size_t>(workload.kind)]);
  // Every deletion of such a pod is a force deletion.
  if (workload.spec()["terminationGracePeriodSeconds"].integer() == 0) arguments += ", grace: 0s";
  return arguments;
}

std::string wire_use(Sketch& sketch, const Use& use, const Workload& consumer, const std::string& pod,
                     const std::string& provider) {
  using Role = Part::Role;
  const Object* agent = use.provider->object;
  const std::string& tag = agent->name;
  if (use.kind == Use::Kind::Claim) {
    sketch.import("kubernetes/dra");
    const auto [plugin, is_new] = sketch.instance({Role::Plugin, agent, "DRA"});
    if (is_new) sketch.line("{} = DraPlugin({})", plugin, provider);
    std::string claim = sketch.name({Role::Claim, consumer.object, tag});
    sketch.line("{} = Claim({}, {})", claim, pod, plugin);
    return claim;
  }
  if (use.kind == Use::Kind::Network) {
    sketch.import("kubernetes/cni");
    const auto [plugin, is_new] = sketch.instance({Role::Plugin, agent, "CNI"});
    if (is_new) sketch.line("{} = CniPlugin({}, calls_agent: true)", plugin, provider);
    std::string sandbox = sketch.name({Role::Sandbox, consumer.object, tag});
    sketch.line("{} = Sandbox({}, network: {}.works)", sandbox, pod, plugin);
    return sandbox;
  }
  sketch.import("kubernetes/csi");
  std::string volume = sketch.name({Role::Volume, consumer.object, tag});
  if (use.kind == Use::Kind::Attachment) {
    sketch.line("{} = Volume({}, controller: {})", volume, pod, provider);
  } else {
    sketch.line("{} = Volume({}, node_plugin: {}.running, attach_required: false)", volume, pod, provider);
  }
  return volume;
}

std::string wire_webhook(Sketch& sketch, const Webhook& webhook, const std::string& configuration,
                         const std::string& backend_up) {
  sketch.import("kubernetes/admission");
  const auto [name, is_new] = sketch.instance({Part::Role::Webhook, webhook.configuration, webhook.name()});
  if (is_new) sketch.line("{} = Webhook({}, backend_up: {})", name, configuration, backend_up);
  return name + ".admits";
}

std::string wire_lasting_webhook(Sketch& sketch, const Webhook& webhook, const std::string& backend_up) {
  const auto [configuration, is_new] = sketch.instance({Part::Role::Object, webhook.configuration});
  if (is_new) sketch.line("{} = ApiObject()", configuration);
  return wire_webhook(sketch, webhook, configuration, backend_up);
}

bool serves(const Workload& workload, const Webhook& webhook) {
  return std::ranges::count(webhook.backend.workloads, &workload) > 0;
}

}  // namespace unwedge::kubernetes
