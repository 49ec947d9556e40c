#pragma once

// The lines that the specs of several scenarios share.

#include <string>

#include "commands/scan/questions/question.h"
#include "commands/scan/questions/spec_builder.h"
#include "kubernetes/relations/backends.h"
#include "kubernetes/relations/plugins.h"
#include "kubernetes/relations/workloads.h"

namespace unwedge::kubernetes {

/// The one node of a spec about pods and their plugins.
std::string the_node(SpecBuilder& builder);
/// "owner: DaemonSet", and so on.
std::string pod_arguments(const Workload& workload);

/// Makes `pod` need `provider`, which is a Pod, or for an Attachment a condition. Returns the instance of the
/// claim, volume or sandbox. Not for a Device, which is an argument of the pod.
std::string wire_use(SpecBuilder& builder, const PluginUse& use, const Workload& consumer,
                     const std::string& pod, const std::string& provider);

/// Declares the webhook, whose configuration is the instance given. Returns the condition that it admits.
std::string wire_webhook(SpecBuilder& builder, const Webhook& webhook, const std::string& configuration,
                         const std::string& backend_up);
/// The same, with a configuration that nothing deletes.
std::string wire_lasting_webhook(SpecBuilder& builder, const Webhook& webhook, const std::string& backend_up);

bool serves(const Workload& workload, const Webhook& webhook);

}  // namespace unwedge::kubernetes
