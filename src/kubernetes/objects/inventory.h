#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kubernetes/objects/manifests.h"
#include "kubernetes/objects/object.h"

namespace unwedge::kubernetes {

/// The objects as the API server would hold them: each in its namespace, once, and linked to its owner.
/// An object's address never changes.
class Inventory {
 public:
  /// `namespace_name` is the namespace for objects that name none. Without it, the references to them decide.
  Inventory(Manifests manifests, const std::optional<std::string>& namespace_name);

  const std::deque<Object>& objects() const { return objects_; }
  /// Null if there is none. Only for built-in kinds.
  const Object* find(std::string_view kind, std::string_view namespace_name, std::string_view name) const;
  /// The CustomResourceDefinition, or null.
  const Object* definition_of(const Object& resource) const;

  /// For what the input lacks. If an object of that name is there already, that one is returned.
  const Object& add(Object object);

  std::vector<CoverageGap> gaps;

 private:
  void note_definition(const Object& object);
  void settle(Object& object) const;

  std::deque<Object> objects_;
  std::unordered_map<std::string, Object*> by_name_;
  std::unordered_map<std::string, const Object*> definitions_;  ///< By group and kind.
  std::optional<std::string> default_namespace_;
};

}  // namespace unwedge::kubernetes
