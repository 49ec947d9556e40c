#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kubernetes/objects/inventory.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/relations/selector.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

/// Where the scheduler may put a workload's pods.
struct Placement {
  bool tolerates_cordon = false;
  bool pinned = false;        ///< To one node.
  bool one_per_node = false;  ///< By required anti-affinity, or a host port.
  bool together = false;      ///< By required affinity for its own pods.
  int max_skew = 0;           ///< Of a hard spread that counts cordoned nodes. 0 if there is none.
};

/// The pods of one Deployment, DaemonSet, StatefulSet or Job, or one Pod that none of those in the input
/// owns.
struct Workload {
  enum class Kind { Deployment, DaemonSet, StatefulSet, Job, Pod };

  const Object* object = nullptr;
  Kind kind = Kind::Deployment;
  const Node* pod = nullptr;  ///< The pod template, or the Pod.
  Labels labels;
  std::string service_account;
  int replicas = 1;
  bool critical = false;  ///< Its priority puts it in the last group of a graceful shutdown.
  bool host_network = false;
  Placement placement;

  const Node& spec() const { return (*pod)["spec"]; }
  const std::string& namespace_name() const { return object->namespace_name; }
  bool is_replicated() const { return kind == Kind::Deployment || kind == Kind::StatefulSet; }
  /// Init containers too.
  std::vector<const Node*> containers() const;
  /// The commands and arguments of all its containers. It may hold secrets, and is never shown.
  std::string command_line() const;
  /// The volume that mounts a host folder with this in its path, or null.
  const Node* host_mount(std::string_view part) const;
  /// Finds its pods for kubectl.
  Selector pod_selector() const;
};

class Workloads {
 public:
  explicit Workloads(const Inventory& inventory);

  const std::deque<Workload>& all() const { return all_; }
  /// Null if the object is no workload, or is part of one.
  const Workload* of(const Object& object) const;
  /// Those that run for as long as the release is installed, in input order.
  std::vector<const Workload*> selected(const std::string& namespace_name, const Selector& selector) const;

  const Workload& add(const Object& object);

 private:
  std::deque<Workload> all_;
  std::unordered_map<const Object*, Workload*> by_object_;
  /// By namespace, and by namespace and label term.
  std::unordered_map<std::string, std::vector<const Workload*>> by_term_;
};

/// Whether it is a ReplicaSet, Job or Pod that belongs to a workload of the input.
bool is_part_of_workload(const Object& object);

}  // namespace unwedge::kubernetes
