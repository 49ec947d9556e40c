#include "system/lower/informers.h"

#include <fmt/core.h>

#include "system/lower/fields.h"
#include "system/lower/objects.h"
#include "system/lower/steps.h"
#include "system/lower/variables.h"

namespace unwedge::lower {
namespace {

using Field = CachedObject::Field;

VariableId add_like_field(Draft& draft, const Symbol& owner, const QualifiedName& prefix, Variable::Role role,
                          const Field& field) {
  const Range range = field.type == kBooleanType ? Range{0, 1} : draft.pool()[field.live].range;
  return add_variable(
      draft, owner,
      {declared_as(field.name.moved({}, prefix), "", owner.span()), role, field.type, range, {range.low}});
}

VariableId add_flag(Draft& draft, const Symbol& owner, const QualifiedName& name, Value initial) {
  return add_variable(
      draft, owner,
      {declared_as(name, "", owner.span()), Variable::Role::Copy, kBooleanType, {0, 1}, {initial}});
}

QualifiedName cache_name(const Controller& controller) {
  return controller.symbol->path().member("cache");
}

Step sync_step(Draft& draft, const Controller& controller, const CachedObject& object) {
  Expressions& pool = draft.pool();
  const Span span = controller.symbol->span();
  const QualifiedName path = controller.symbol->path();
  Step step{declared_as(path.member("sync").with_arguments({object.name}),
                        fmt::format("The cache of {} catches up with {}.", path.text(), object.name.text()),
                        span)};
  step.role = StepRole::Sync;
  for (const CachedObject::Handler& handler : object.handlers) {
    const Effect enqueue = assignment(draft, handler.queued, 1, handler.span);
    step.effects.push_back(pool.constant_value(handler.condition) == 1
                               ? enqueue
                               : Effect{std::nullopt, handler.condition, {enqueue}, {}, handler.span});
  }
  std::vector<ExprId> differences;
  for (const auto& [live, field] : object.fields) {
    if (!field.cached) continue;
    differences.push_back(pool.negation(pool.binary(Op::Equal, read(draft, *field.cached), live)));
    step.effects.push_back({.target = field.cached, .expr = live, .span = span});
  }
  if (object.behind) {
    differences.push_back(read(draft, *object.behind));
    step.effects.push_back(assignment(draft, *object.behind, 0, span));
  }
  step.guard = {{Conjunct::Origin::When, read(draft, controller.running), span},
                {Conjunct::Origin::When, pool.any(differences), span}};
  return step;
}

}  // namespace

ExprId read_from_copy(Draft& draft, ProcessVariables& key, ExprId expr) {
  return FieldRewriter(draft, *key.controller(), [&](CachedObject&, const Field& field, bool) {
    const auto [copy, is_new] = key.copies.try_emplace(field.live);
    if (is_new)
      copy->second =
          add_like_field(draft, *key.symbol, key.locals->path.member("copy"), Variable::Role::Copy, field);
    return read(draft, copy->second);
  })(expr);
}

void add_copy_update(Draft& draft, ProcessVariables& key, VariableId variable, const syntax::Expr& target,
                     std::vector<Effect>& effects) {
  const Controller& controller = *key.controller();
  const Symbol& owner = *draft.variable_owners[variable];
  if (owner.controller == &controller) return;
  if (object_holding(owner, controller).instance == nullptr) {
    draft.errors.fail(target.span, "ambiguous-variable",
                      fmt::format("a controller assigns '{}', so it must say where it is kept", owner.name()),
                      fmt::format("write 'var {0} of OBJECT' for a field in the API, or 'var {0} of {1}' for "
                                  "memory that a restart empties",
                                  owner.name(), controller.symbol->name()));
  }
  const ExprId live = read(draft, variable);
  const VariableId copy = draft.pool()[read_from_copy(draft, key, live)].variable();
  effects.push_back({.target = copy, .expr = live, .span = target.span});
}

VariableId cached_variable(Draft& draft, Controller& controller, Field& field) {
  if (!field.cached) {
    field.cached =
        add_like_field(draft, *controller.symbol, cache_name(controller), Variable::Role::Cached, field);
    draft.system.variables[*field.cached].name_in_subject = field.name.member(controller.symbol->name());
  }
  return *field.cached;
}

VariableId behind_flag(Draft& draft, Controller& controller, CachedObject& object) {
  if (!object.behind) {
    object.behind = add_flag(draft, *controller.symbol,
                             object.name.moved({}, cache_name(controller)).member("is_behind"), 0);
    draft.system.variables[*object.behind].name_in_subject = object.name.member(controller.symbol->name());
  }
  return *object.behind;
}

VariableId stale_flag(Draft& draft, ProcessVariables& key, Block& object) {
  cached_object(*key.controller(), stored_object(object));
  const auto [flag, is_new] = key.stale.try_emplace(object.path);
  if (is_new) {
    const QualifiedName copy = object.path.moved({}, key.locals->path.member("copy"));
    flag->second = add_flag(draft, *key.symbol, copy.member("is_stale"), 1);
  }
  return flag->second;
}

void add_sync_steps(Draft& draft, Controller& controller) {
  const Span span = controller.symbol->span();
  for (const auto& [name, object] : controller.cache) {
    std::vector<VariableId> flags;
    if (object.behind) flags.push_back(*object.behind);
    for (const ProcessVariables* key : controller.keys) {
      const auto stale = key->stale.find(name);
      if (stale != key->stale.end() && !draft.stand_ins.contains(stale->second))
        flags.push_back(stale->second);
    }
    for (const VariableId variable : stored_variables(object)) {
      for (const VariableId flag : flags) draft.watches.push_back({flag, read(draft, variable), span});
    }
    Step step = sync_step(draft, controller, object);
    if (step.effects.empty()) continue;
    const StepId id =
        add_step(draft, std::move(step), *controller.symbol->block, controller.symbol->name() + ".sync");
    draft.system.steps[id].instance = controller.id;
  }
}

}  // namespace unwedge::lower
