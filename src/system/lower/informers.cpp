#include "system/lower/informers.h"

#include <fmt/core.h>

#include <functional>

#include "system/lower/evaluate.h"
#include "system/lower/objects.h"
#include "system/lower/paths.h"
#include "system/lower/steps.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Field = CachedObject::Field;

CachedObject& cached_object(Controller& controller, const StoredObject& object) {
  return controller.cache.try_emplace(object.name, CachedObject{object}).first->second;
}

/// Rewrites an expression, with whatever `reader` gives in the place of each field of an object.
class FieldRewriter {
 public:
  using Reader = std::function<ExprId(CachedObject&, Field&, bool is_old)>;

  FieldRewriter(Draft& draft, Controller& controller, Reader reader)
      : draft_(draft), controller_(controller), reader_(std::move(reader)) {}

  ExprId operator()(ExprId id, bool is_old = false) {
    const auto known = done_.find({id, is_old});
    return known != done_.end() ? known->second : done_[{id, is_old}] = rewrite(id, is_old);
  }

 private:
  ExprId rewrite(ExprId id, bool is_old) {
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
      if (action_of(draft_, home, kUpdateAction) == nullptr ||
          controller_.symbol->path().is_within(home.path))
        return (*this)(expr.operands[0], is_old);
      return field(stored_object(home),
                   {id, draft_.system.definitions[definition].path, draft_.definition_types[definition]},
                   is_old);
    }
    std::vector<ExprId> operands = expr.operands;
    for (ExprId& operand : operands) operand = (*this)(operand, is_old);
    return draft_.pool().apply(expr.op, operands);
  }

  ExprId field(const StoredObject& stored, const Field& wanted, bool is_old) {
    CachedObject& object = cached_object(controller_, stored);
    return reader_(object, object.fields.try_emplace(wanted.live, wanted).first->second, is_old);
  }

  Draft& draft_;
  Controller& controller_;
  Reader reader_;
  std::map<std::pair<ExprId, bool>, ExprId> done_;
};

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

class WatchReader {
 public:
  WatchReader(Draft& draft, ProcessVariables& key)
      : draft_(draft), pool_(draft.pool()), key_(key), controller_(*key.controller()) {}

  void read_line(const syntax::Watch& line) {
    const Scope& scope = key_.locals->scope;
    for (const syntax::Expr& subject : line.subjects) {
      for (const PathTarget& reached : leaves_at(draft_, subject, scope)) {
        ExprId predicate = pool_.constant(1);
        if (line.predicate) {
          draft_.predicate = line.predicate->span;
          predicate =
              condition_of(draft_, *line.predicate,
                           line.binder.text.empty() ? scope : scope.with(line.binder.text, reached.term));
        }
        watch(reached.term, pool_.all({reached.condition, predicate}), subject.span);
      }
    }
  }

 private:
  ExprId old(ExprId expr) { return pool_.named(kOld, expr); }

  void watch(const Term& subject, ExprId predicate, Span span) {
    if (subject.kind != Term::Kind::Instance && !subject.is_scalar())
      fail_type(draft_, span, "an object or a value to watch", subject);
    if (pool_.constant_value(predicate) == 0) return;
    if (subject.kind == Term::Kind::Instance) {
      CachedObject& object = cached_object(controller_, stored_object(*subject.block));
      if (stored_variables(object).empty()) {
        draft_.errors.fail(span, "type-mismatch",
                           fmt::format("{} has no variables to watch", object.name.text()),
                           "watch the objects that are in it");
      }
      behind_flag(draft_, controller_, object);
      // Of an object that came and went while the watch was broken, nothing is heard.
      const ExprId exists = existence_of(draft_, object, span);
      return add_handler(object, pool_.any({old(exists), exists}), predicate, span);
    }
    std::map<QualifiedName, CachedObject*> objects;
    FieldRewriter(draft_, controller_, [&](CachedObject& object, const Field& field, bool) {
      objects[object.name] = &object;
      return field.live;
    })(subject.expr);
    const ExprId changes = pool_.negation(pool_.binary(Op::Equal, old(subject.expr), subject.expr));
    for (const auto& [name, object] : objects) add_handler(*object, changes, predicate, span);
  }

  void add_handler(CachedObject& object, ExprId is_event, ExprId predicate, Span span) {
    const ExprId condition =
        FieldRewriter(draft_, controller_, [&](CachedObject& other, Field& field, bool is_old) {
          return &other == &object && !is_old ? field.live
                                              : read(draft_, cached_variable(draft_, controller_, field));
        })(pool_.all({is_event, predicate}));
    object.handlers.push_back({condition, *key_.queued, span});

    // A start lists each object as just created, and a predicate about changes lets that through.
    bool reads_old = false;
    const ExprId on_create =
        FieldRewriter(draft_, controller_, [&](CachedObject&, const Field& field, bool is_old) {
          reads_old = reads_old || is_old;
          return field.live;
        })(predicate);
    controller_.queued_at_start[*key_.queued].push_back(
        pool_.all({existence_of(draft_, object, span), reads_old ? pool_.constant(1) : on_create}));
  }

  Draft& draft_;
  Expressions& pool_;
  ProcessVariables& key_;
  Controller& controller_;
};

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

void add_watches(Draft& draft, ProcessVariables& key) {
  Controller& controller = *key.controller();
  bool has_watches = false;
  for (const syntax::Member& member : controller.written().body) {
    const auto* line = member.as<syntax::Watch>();
    if (line == nullptr) continue;
    has_watches = true;
    draft.errors.attempt([&] { WatchReader(draft, key).read_line(*line); });
  }
  if (!has_watches) controller.queued_at_start[*key.queued].push_back(draft.pool().constant(1));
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
