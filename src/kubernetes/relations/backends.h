#pragma once

// What the API server calls: admission webhooks and aggregated APIs, and the pods behind them.

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kubernetes/objects/inventory.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/relations/selector.h"
#include "kubernetes/relations/workloads.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

struct Backend {
  const Object* service = nullptr;
  std::vector<const Workload*> workloads;  ///< Never empty.
};

/// A webhook that fails closed. One that fails open can block nothing.
struct Webhook {
  const Object* configuration = nullptr;
  const Node* entry = nullptr;
  Backend backend;
  Selector namespaces;
  Selector objects;

  const std::string& name() const { return (*entry)["name"].text; }
};

struct AggregatedApi {
  const Object* object = nullptr;
  Backend backend;
};

struct Request {
  std::string_view operation;
  std::string group;
  std::string resource;  ///< With its subresource, as in "pods/eviction".
  std::string namespace_name;
  std::string name;
  Labels labels;

  static Request on(const Object& object, std::string_view operation);
  static Request on_pods(const Workload& workload, std::string_view operation, std::string resource = "pods");
  /// How kube-controller-manager stays the leader.
  static Request lease_renewal();
};

struct Interception {
  const Webhook* webhook = nullptr;
  std::string assumption;  ///< Empty if the webhook is certain to be called.
};

class Backends {
 public:
  Backends(Inventory& inventory, const Workloads& workloads);

  const std::deque<Webhook>& webhooks() const { return webhooks_; }
  const std::vector<AggregatedApi>& apis() const { return apis_; }

  /// The webhooks that the request is sent to, in input order.
  std::vector<Interception> intercepting(const Request& request) const;
  std::optional<Interception> intercepts(const Webhook& webhook, const Request& request) const;

 private:
  Labels namespace_labels(const Request& request) const;
  void index(std::size_t position);

  const Inventory& inventory_;
  std::deque<Webhook> webhooks_;
  std::vector<AggregatedApi> apis_;
  /// Each webhook, under something that every request it matches must have.
  std::unordered_map<std::string, std::vector<std::size_t>> by_anchor_;
};

}  // namespace unwedge::kubernetes
