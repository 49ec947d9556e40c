#include "system/lower/fields.h"

#include <vector>

#include "system/lower/objects.h"

namespace unwedge::lower {

CachedObject& cached_object(Controller& controller, const StoredObject& object) {
  return controller.cache.try_emplace(object.name, CachedObject{object}).first->second;
}

ExprId FieldRewriter::operator()(ExprId id, bool is_old) {
  const auto known = done_.find({id, is_old});
  return known != done_.end() ? known->second : done_[{id, is_old}] = rewrite(id, is_old);
}

ExprId FieldRewriter::rewrite(ExprId id, bool is_old) {
  draft_.errors.charge(controller_.symbol->span());
  const Expr expr = draft_.pool()[id];
  if (expr.op == Op::Constant) return id;
  if (expr.op == Op::Variable) {
    const Variable& variable = draft_.system.variables[expr.variable()];
    const Symbol& owner = *draft_.variable_owners[expr.variable()];
    const bool is_stored = variable.role == Variable::Role::Data || variable.role == Variable::Role::State;
    if (!is_stored || owner.controller == &controller_) return id;
    return field(object_holding(owner, controller_), {id, variable.path, variable.type}, is_old);
  }
  if (expr.op == Op::Named) {
    const DefinitionId definition = expr.definition();
    if (definition == kLive) return id;
    if (definition == kOld) return (*this)(expr.operands[0], true);
    Block& home = *draft_.definition_owners[definition]->block;
    // A field is worked out at every event, so it can have neither arguments nor a way to fail.
    if (expr.can_fail || draft_.system.definitions[definition].path.has_arguments() ||
        action_of(draft_, home, kUpdateAction) == nullptr || controller_.symbol->path().is_within(home.path))
      return (*this)(expr.operands[0], is_old);
    return field(stored_object(home),
                 {id, draft_.system.definitions[definition].path, draft_.definition_types[definition]},
                 is_old);
  }
  std::vector<ExprId> operands = expr.operands;
  for (ExprId& operand : operands) operand = (*this)(operand, is_old);
  return draft_.pool().apply(expr.op, operands);
}

ExprId FieldRewriter::field(const StoredObject& stored, const CachedObject::Field& wanted, bool is_old) {
  CachedObject& object = cached_object(controller_, stored);
  return reader_(object, object.fields.try_emplace(wanted.live, wanted).first->second, is_old);
}

}  // namespace unwedge::lower
