#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "system/system.h"

namespace unwedge {

/// Members that may be interchangeable, such as the elements of an array. A member may span several
/// arrays that are wired together by index, as `nodes[i]` and `pods[i]` are.
struct Group {
  /// A reference or a lock whose value can name a member, and changes with it.
  struct Pointer {
    VariableId variable;
    std::vector<std::vector<Value>> values;  ///< By member, the values that name it or a part of it.
  };

  std::string name;
  std::vector<std::vector<VariableId>> variables;  ///< By member, in matching order.
  std::vector<Pointer> pointers;

  std::size_t size() const { return variables.size(); }
};

/// For each member, the paths of its instances or array elements.
using MemberPaths = std::vector<std::vector<QualifiedName>>;

/// Nothing unless the members' variables match in name and type. Whether they behave alike is not looked at.
std::optional<Group> make_group(const System& system, const std::string& name, const MemberPaths& members);

/// What a rearrangement of a group's members does to a state.
struct Renaming {
  std::map<VariableId, VariableId> variables;
  std::map<VariableId, std::vector<Value>> values;  ///< By pointer, each value's new value.
};

/// Member `order[n]` takes the place of member n.
Renaming renaming_for(const System& system, const Group& group, std::span<const std::uint32_t> order);

}  // namespace unwedge
