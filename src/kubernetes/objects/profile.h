#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kubernetes/objects/inventory.h"
#include "kubernetes/objects/object.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

/// What an operator does at run time for one kind of custom resource. docs/scan.md has the format.
struct Profile {
  std::string file;
  Node body;

  const std::string& name() const { return body["profile"].text; }
  /// Empty if the operator adds none.
  const std::string& finalizer() const { return body["finalizer"].text; }
};

class Profiles {
 public:
  /// The built-in ones, and those in these files and folders, which win. Throws InputError.
  explicit Profiles(const std::vector<std::string>& paths);

  /// Null if there is none.
  const Profile* find(const std::string& group, const std::string& kind) const;
  /// Adds the objects that operators would create. Throws InputError.
  void apply(Inventory& inventory) const;

 private:
  void read(const std::string& file, std::string bytes);

  std::vector<Profile> profiles_;
};

/// The text with each ${path} replaced by that field of the object. ${path:-text} has a default.
std::string filled_in(std::string_view text, const Object& object);

/// Throws InputError unless this is a mapping with no other keys than these.
void require_keys(const Node& mapping, const std::string& file, const std::vector<std::string>& known);

}  // namespace unwedge::kubernetes
