#pragma once

// A spec in the making. Its instances are numbered, as in _3_, and get their names last. So the specs of two
// groups of objects that differ only in names are the same text, and share one check.

#include <fmt/core.h>

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kubernetes/objects/object.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

/// What an instance stands for.
struct Part {
  enum class Role {
    Object,
    Pods,
    Pod,
    Dependents,
    Definition,
    Controller,
    Rights,
    Namespace,
    Webhook,
    Api,
    Budget,
    Hook,
    Plugin,
    Claim,
    Volume,
    Sandbox,
    Node
  };

  Role role = Role::Object;
  const Object* object = nullptr;
  std::string label;  ///< Tells apart the parts of one object, or names a part that has no object.

  friend bool operator==(const Part&, const Part&) = default;
};

class SpecBuilder {
 public:
  /// The instance's stand-in name, and whether this is the first time that it is asked for.
  std::pair<std::string, bool> instance(Part part);
  std::string name(Part part) { return instance(std::move(part)).first; }
  void import(std::string_view file) { imports_.emplace(file); }

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    body_ += fmt::format(format, std::forward<Arguments>(arguments)...);
    body_ += '\n';
  }

  /// Runs `write`, and moves the lines that it adds to the top, where a reader looks for declarations.
  template <class Write>
  void at_top(Write write) {
    const std::string rest = std::exchange(body_, "");
    write();
    body_ += rest;
  }

  const std::set<std::string>& imports() const { return imports_; }
  const std::string& body() const { return body_; }
  const std::vector<Part>& parts() const { return parts_; }
  /// A whole spec, with the stand-in names.
  std::string text() const;

 private:
  std::set<std::string> imports_;
  std::string body_;
  std::vector<Part> parts_;
};

std::string import_lines(const std::set<std::string>& imports);
/// "[a, b]"
std::string list_of(const std::vector<std::string>& items);
/// "a || b", or "false" for none.
std::string any_of(const std::vector<std::string>& conditions);
/// "a && b", or "true" for none.
std::string all_of(const std::vector<std::string>& conditions);

}  // namespace unwedge::kubernetes
