#include "commands/scan/questions/wiring.h"

namespace unwedge::kubernetes {

std::string the_node(SpecBuilder& builder) {
  const auto [node, is_new] = builder.instance({.role = Part::Role::Node});
  builder.import("kubernetes/pod");
  if (is_new) builder.line("{} = Node()", node);
  return node;
}

std::string pod_arguments(const Workload& workload) {
  constexpr std::array kOwners = {"ReplicaSet", "DaemonSet", "StatefulSet", "Custom", "Nobody"};
  std::string arguments = fmt::format("owner: {}", kOwners[static_cast<std::size_t>(workload.kind)]);
  // Every deletion of such a pod is a force deletion.
  if (workload.spec()["terminationGracePeriodSeconds"].integer() == 0) arguments += ", grace: 0s";
  return arguments;
}

std::string wire_use(SpecBuilder& builder, const PluginUse& use, const Workload& consumer,
                     const std::string& pod, const std::string& provider) {
  using Role = Part::Role;
  const Object* agent = use.provider->object;
  const std::string& tag = agent->name;
  if (use.kind == PluginUse::Kind::Claim) {
    builder.import("kubernetes/dra");
    const auto [plugin, is_new] = builder.instance({Role::Plugin, agent, "DRA"});
    if (is_new) builder.line("{} = DraPlugin({})", plugin, provider);
    std::string claim = builder.name({Role::Claim, consumer.object, tag});
    builder.line("{} = Claim({}, {})", claim, pod, plugin);
    return claim;
  }
  if (use.kind == PluginUse::Kind::Network) {
    builder.import("kubernetes/cni");
    const auto [plugin, is_new] = builder.instance({Role::Plugin, agent, "CNI"});
    if (is_new) builder.line("{} = CniPlugin({}, calls_agent: true)", plugin, provider);
    std::string sandbox = builder.name({Role::Sandbox, consumer.object, tag});
    builder.line("{} = Sandbox({}, network: {}.works)", sandbox, pod, plugin);
    return sandbox;
  }
  builder.import("kubernetes/csi");
  std::string volume = builder.name({Role::Volume, consumer.object, tag});
  if (use.kind == PluginUse::Kind::Attachment) {
    builder.line("{} = Volume({}, controller: {})", volume, pod, provider);
  } else {
    builder.line("{} = Volume({}, node_plugin: {}.running, attach_required: false)", volume, pod, provider);
  }
  return volume;
}

std::string wire_webhook(SpecBuilder& builder, const Webhook& webhook, const std::string& configuration,
                         const std::string& backend_up) {
  builder.import("kubernetes/admission");
  const auto [name, is_new] = builder.instance({Part::Role::Webhook, webhook.configuration, webhook.name()});
  if (is_new) builder.line("{} = Webhook({}, backend_up: {})", name, configuration, backend_up);
  return name + ".admits";
}

std::string wire_lasting_webhook(SpecBuilder& builder, const Webhook& webhook,
                                 const std::string& backend_up) {
  const auto [configuration, is_new] = builder.instance({Part::Role::Object, webhook.configuration});
  if (is_new) builder.line("{} = ApiObject()", configuration);
  return wire_webhook(builder, webhook, configuration, backend_up);
}

bool serves(const Workload& workload, const Webhook& webhook) {
  return std::ranges::count(webhook.backend.workloads, &workload) > 0;
}

}  // namespace unwedge::kubernetes
