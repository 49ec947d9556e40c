#include "kubernetes/objects/object.h"

#include <set>

namespace unwedge::kubernetes {

Labels labels_of(const Node& mapping) {
  Labels labels;
  for (const Node& entry : mapping.entries()) labels[entry.key] = entry.text;
  return labels;
}

bool is_built_in_group(std::string_view group) {
  static const std::set<std::string_view> kStems = {"admissionregistration",
                                                    "apiextensions",
                                                    "apiregistration",
                                                    "authentication",
                                                    "authorization",
                                                    "certificates",
                                                    "coordination",
                                                    "discovery",
                                                    "events",
                                                    "flowcontrol.apiserver",
                                                    "networking",
                                                    "node",
                                                    "rbac.authorization",
                                                    "resource",
                                                    "scheduling",
                                                    "storage"};
  constexpr std::string_view kSuffix = ".k8s.io";
  // The group of a custom resource must have a dot in it.
  return group.find('.') == std::string_view::npos ||
         (group.ends_with(kSuffix) && kStems.contains(group.substr(0, group.size() - kSuffix.size())));
}

bool Object::is_custom() const {
  return !is_built_in_group(group);
}

Location Object::place(const Node& part) const {
  return origin == Origin::Input && part.line > 0 ? Location{location.file, part.line, part.column}
                                                  : location;
}

bool Object::is_hook_for(std::string_view event) const {
  return annotation("helm.sh/hook").find(event) != std::string::npos;
}

bool Object::is_in_release() const {
  const bool is_in_crds_folder =
      source.find("/crds/") != std::string::npos && source.find("/templates/") == std::string::npos;
  return origin == Origin::Input && !is_hook() && annotation("helm.sh/resource-policy") != "keep" &&
         !is_in_crds_folder;
}

}  // namespace unwedge::kubernetes
