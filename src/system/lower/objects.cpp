#include "system/lower/objects.h"

#include <algorithm>

#include "system/lower/names.h"
#include "system/lower/variables.h"

namespace unwedge::lower {

Symbol* action_of(Draft& draft, Block& instance, std::string_view name) {
  Symbol* symbol = instance.component != nullptr ? find_in(draft, instance, name) : nullptr;
  const auto* action = symbol != nullptr ? symbol->declaration.as<syntax::Action>() : nullptr;
  const auto is_optional = [](const syntax::Parameter& parameter) { return parameter.fallback.has_value(); };
  return action != nullptr && std::ranges::all_of(action->parameters, is_optional) ? symbol : nullptr;
}

StoredObject stored_object(Block& instance) {
  return {instance.path, &instance};
}

StoredObject object_holding(const Symbol& variable, const Controller& controller) {
  if (variable.keeper != nullptr) return stored_object(*variable.keeper);
  Block& home = *variable.block->instance;
  if (home.component != nullptr && !controller.symbol->path().is_within(home.path))
    return stored_object(home);
  return {variable.path(), nullptr, &variable};
}

std::vector<VariableId> stored_variables(const StoredObject& object) {
  std::vector<const Symbol*> symbols = {object.variable};
  if (object.instance != nullptr) {
    symbols = object.instance->fields;
    // A component that does not say which of its variables are stored has all of them stored.
    if (std::ranges::count(symbols, object.instance, &Symbol::block) == 0) {
      for (const auto& [name, symbol] : object.instance->symbols) {
        if (symbol != nullptr && symbol->keeper == nullptr && symbol->controller == nullptr)
          symbols.push_back(symbol);
      }
    }
  }
  std::vector<VariableId> variables;
  for (const Symbol* symbol : symbols) {
    const syntax::Member* member = symbol->declaration.member;
    if (member == nullptr || !member->is<syntax::Var, syntax::States>() ||
        symbol->resolution != Resolution::Finished)
      continue;
    for (const VariableId variable : variables_of(symbol->term)) variables.push_back(variable);
  }
  return variables;
}

ExprId existence_of(Draft& draft, const StoredObject& object, Span span) {
  Symbol* symbol = object.instance != nullptr ? find_in(draft, *object.instance, kExistsMember) : nullptr;
  const Term exists = symbol != nullptr ? value_of(draft, *symbol, span) : Term{};
  return exists.kind == Term::Kind::Boolean ? exists.expr : draft.pool().constant(1);
}

}  // namespace unwedge::lower
