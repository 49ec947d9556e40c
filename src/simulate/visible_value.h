#pragma once

#include <optional>

#include "report/result.h"
#include "system/describe.h"

namespace unwedge {

inline std::optional<report::Binding> visible_value(const System& system, VariableId id, Value value) {
  using Role = Variable::Role;
  const Variable& variable = system.variables[id];
  if (variable.role != Role::Data && variable.role != Role::State && variable.role != Role::Lock) return {};
  if (system.types[variable.type].kind == Type::Kind::Boolean) return {{variable.name, value != 0}};
  if (system.types[variable.type].kind == Type::Kind::Integer) return {{variable.name, value}};
  return {{variable.name, describe_value(system, id, value)}};
}

}  // namespace unwedge
