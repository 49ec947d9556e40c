#pragma once

// The node plugins that a pod needs in order to start and to end.

#include <unordered_map>

#include "kubernetes/relations/access.h"

namespace unwedge::kubernetes {

struct Use {
  /// Attachment is a CSI driver's controller, which runs on any node.
  enum class Kind { Claim, Volume, Attachment, Network, Device };

  Kind kind = Kind::Claim;
  const Workload* provider = nullptr;
  std::string driver;
  Location location;       ///< Where the consumer asks for it.
  std::string assumption;  ///< Empty if the input shows it.
};

using Uses = std::unordered_map<const Workload*, std::vector<Use>>;

/// A DRA or CSI plugin that nothing in the input uses is given an assumed consumer.
Uses find_uses(Inventory& inventory, Workloads& workloads, const Access& access);

}  // namespace unwedge::kubernetes
