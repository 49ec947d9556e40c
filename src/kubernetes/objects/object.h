#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/source.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

using Labels = std::map<std::string, std::string>;

Labels labels_of(const Node& mapping);

/// What a profile says of an object that an operator creates.
struct OperatorBehaviour {
  bool deleted_by_finalizer = false;  ///< If not, the garbage collector deletes it after its owner.
  bool awaited = false;               ///< The owner's finalizer stays until its pods are gone.
  bool leaves_cordoned_node = false;
  std::string starts_after;  ///< The name of a sibling that its init container waits for.
  std::string dra_driver;
};

/// A Kubernetes object.
struct Object {
  enum class Origin { Input, Profile, Assumed };

  std::string group;
  std::string kind;
  std::string name;
  std::string namespace_name;  ///< Its namespace. Empty if it is cluster-scoped.
  std::string resource;        ///< Its plural, as RBAC and webhooks name it.
  bool namespace_is_known = true;
  Labels labels;
  Node body;

  Origin origin = Origin::Input;
  Location location;
  std::string source;        ///< The Helm template that it came from.
  std::size_t position = 0;  ///< In the whole input.
  std::size_t stage = 0;     ///< Which of the given paths it came from.
  const Object* owner = nullptr;
  OperatorBehaviour behaviour;

  bool is(std::string_view built_in_kind) const { return kind == built_in_kind && !is_custom(); }
  bool is_custom() const;
  const Node& spec() const { return body["spec"]; }
  const std::string& annotation(std::string_view key) const {
    return body.at("metadata.annotations")[key].text;
  }
  /// Where a part of its body is.
  Location place(const Node& part) const;
  /// "Deployment web"
  std::string title() const { return kind + " " + name; }
  /// "widgets.example.com", as kubectl takes it.
  std::string qualified_resource() const { return group.empty() ? resource : resource + "." + group; }

  bool is_hook() const { return !annotation("helm.sh/hook").empty(); }
  bool is_hook_for(std::string_view event) const;
  /// Whether helm uninstall deletes it.
  bool is_in_release() const;
};

/// Something that the scan could not see or did not model.
struct CoverageGap {
  std::string code;
  std::string message;
  Location location;
};

bool is_built_in_group(std::string_view group);

}  // namespace unwedge::kubernetes
