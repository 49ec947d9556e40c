#include "system/lower/effects.h"

#include <fmt/core.h>

#include "system/lower/access.h"
#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/evaluate.h"
#include "system/lower/informers.h"
#include "system/lower/inner_state.h"
#include "system/lower/names.h"
#include "system/lower/objects.h"
#include "system/lower/requests.h"
#include "system/lower/rules.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

#include <algorithm>
#include <iterator>

namespace unwedge::lower {
namespace {

using Kind = Term::Kind;
using Effects = std::vector<Effect>;

void append(Effects& flat, Effects more) {
  std::ranges::move(more, std::back_inserter(flat));
}

/// Lowers one written effect.
struct EffectWriter {
  Draft& draft;
  const syntax::Effect& effect;
  const Scope& scope;
  ProcessVariables* running;
  bool is_in_action = false;
  bool skips_refused = false;  ///< Its step goes on whatever the rules say.

  /// An action stands for the API server's work, so it reads the live state even for a controller.
  bool reads_copy() const { return is_controllers() && !is_in_action; }
  bool is_controllers() const { return running != nullptr && running->controller() != nullptr; }
  ExprId as_read(ExprId expr) const { return reads_copy() ? read_from_copy(draft, *running, expr) : expr; }

  /// The same for the references and indexes that pick a thing.
  Term as_read(Term term) const {
    if (term.kind != Kind::Choice || !reads_copy()) return term;
    std::vector<Term> items = term.list->items;
    for (Term& item : items) {
      if (!item.variable) item = as_read(item);
    }
    return {.kind = Kind::Choice,
            .expr = as_read(term.expr),
            .list = make_list(draft, std::move(items), effect.span),
            .read_only = term.read_only};
  }

  Term argument_as_read(Term term) const {
    if (term.is_scalar()) term.expr = as_read(term.expr);
    if (term.kind != Kind::List || !term.list->sample.is_scalar()) return as_read(term);
    std::vector<Term> items = term.list->items;
    for (Term& item : items) item = argument_as_read(item);
    return read_only(list_term(draft, std::move(items), effect.span));
  }

  Effects write() const {
    const ErrorLog::DepthGuard depth_guard(draft.errors, effect.span);
    switch (effect.kind) {
      case syntax::Effect::Kind::Assign:
        return as_request(assign());
      case syntax::Effect::Kind::If:
        return branch();
      case syntax::Effect::Kind::For:
        return on_pick(effect.subject, &EffectWriter::repeat);
      case syntax::Effect::Kind::Restart:
        return on_pick(effect.subject, &EffectWriter::restart);
      case syntax::Effect::Kind::Call:
        return as_request(on_pick(effect.subject.operands[0], &EffectWriter::perform));
      case syntax::Effect::Kind::Requeue:
        if (running != nullptr && running->queued)
          return {assignment(draft, *running->queued, 1, effect.span)};
        draft.errors.fail(effect.span, "misplaced",
                          "'requeue' can only stand in a step of a reconciler or a controller");
    }
    throw InternalError("an effect of no kind");
  }

  Effects as_request(Effects effects) const {
    return skips_refused ? unless_refused(draft, std::move(effects), effect.span) : std::move(effects);
  }

  Effects on_pick(const syntax::Expr& path, Effects (EffectWriter::*act)(const Term&) const) const {
    return act_on_choice(draft, as_read(locate(draft, path, scope)), effect.span,
                         [&](const Term& picked) { return (this->*act)(picked); });
  }

  Effects block(const std::vector<syntax::Effect>& effects, const Scope& inner) const {
    Effects flat;
    for (const syntax::Effect& each : effects) {
      draft.errors.attempt([&] {
        append(flat, EffectWriter{draft, each, inner, running, is_in_action, skips_refused}.write());
      });
    }
    return flat;
  }

  Effects assign() const {
    const Term target = locate(draft, effect.subject, scope);
    if (target.variable || target.kind != Kind::Choice) return assign_variable(target);
    return act_on_choice(draft, as_read(target), effect.span,
                         [&](const Term& picked) { return assign_variable(picked); });
  }

  Effects assign_variable(const Term& target) const {
    if (!target.variable || target.read_only || target.kind == Kind::Mutex) {
      const bool is_array = target.kind == Kind::List && !target.read_only;
      draft.errors.fail(effect.subject.span, "read-only",
                        fmt::format("'{}' cannot be assigned", path_text(draft, effect.subject)),
                        is_array ? "assign its elements one by one"
                                 : "only a variable can be: not a parameter, an option, a def or a cache");
    }
    const Term value = evaluate_like(draft, effect.value, scope, target);
    const ExprId flat =
        target.kind == Kind::Choice ? index_among(draft, *target.list, value, effect.value.span) : value.expr;
    note_inner_write(draft, effect, *target.variable);
    Effects effects;
    // To change an object's field from outside is a request.
    if (Block* keeper = draft.variable_owners[*target.variable]->keeper) {
      const QualifiedName& writer = scope.block->instance->path;
      if (reads_copy() || (writer != keeper->path && !writer.is_within(keeper->path)))
        add_request(draft, *keeper, kUpdateAction, effect.span, running, effects);
    }
    effects.push_back({.target = target.variable, .expr = as_read(flat), .span = effect.span});
    if (reads_copy()) add_copy_update(draft, *running, *target.variable, effect.subject, effects);
    return effects;
  }

  Effects branch() const {
    const ExprId condition = as_read(condition_of(draft, effect.subject, scope));
    if (const auto value = draft.pool().constant_value(condition)) {
      return block(*value != 0 ? effect.body : effect.otherwise, scope);
    }
    Effects test(1);
    test[0] = {std::nullopt, condition, block(effect.body, scope), block(effect.otherwise, scope),
               effect.span};
    return test;
  }

  Effects repeat(const Term& array) const {
    Effects flat;
    for (const Term& element : elements_of(draft, array, effect.subject.span)) {
      append(flat, block(effect.body, scope.with(effect.binder.text, element)));
    }
    return flat;
  }

  Effects restart(const Term& process) const {
    if (process.kind != Kind::Process) fail_type(draft, effect.subject.span, "a process", process);
    // All that a controller loses follows from this: see controllers.h.
    if (const Controller* controller = process.symbol->controller)
      return {assignment(draft, controller->running, 0, effect.span)};
    return restart_effects(draft, *process.symbol->process_vars, effect.span);
  }

  Effects perform(const Term& callee) const {
    if (!is_action(callee)) fail_type(draft, effect.subject.operands[0].span, "an action", callee);
    Symbol& symbol = *callee.symbol;
    const auto& action = *symbol.declaration.as<syntax::Action>();
    Arguments arguments(draft, symbol, action.parameters, effect.subject, scope);
    if (reads_copy()) arguments.change([&](const Term& term) { return argument_as_read(term); });
    const CycleGuard cycle_guard(draft, symbol, effect.span);
    Effects flat;
    if (is_controllers() && (symbol.name() == kUpdateAction || symbol.name() == kCreateAction)) {
      // Within the object's own actions, `update` only takes the rules.
      const bool is_update =
          symbol.name() == kUpdateAction && (reads_copy() || scope.block->instance != symbol.block);
      flat.push_back(mark_of(draft, {.object = symbol.block, .is_update = is_update}, effect.span));
    }
    const ExprId applies =
        action.when ? condition_of(draft, *action.when, arguments.scope()) : draft.pool().constant(1);
    if (is_controllers() && action.error)
      flat.push_back(mark_of(draft, {error_of(draft, symbol, applies)}, effect.span));
    if (draft.pool().constant_value(applies) == 0) return flat;
    Effects body;
    if (const auto rules = draft.rules.find(&symbol); rules != draft.rules.end()) {
      for (const Draft::Refusal& refusal : rules->second)
        body.push_back(mark_of(draft, {refusal}, effect.span));
    }
    append(body, EffectWriter{draft, effect, scope, running, true}.block(action.effects, arguments.scope()));
    if (!draft.pool().constant_value(applies) && !body.empty())
      body = {{std::nullopt, applies, body, {}, action.when->span}};
    append(flat, std::move(body));
    return flat;
  }
};

}  // namespace

void add_effects(Draft& draft, const std::vector<syntax::Effect>& effects, const Scope& scope,
                 ProcessVariables* running, std::vector<Effect>& flat) {
  for (const syntax::Effect& effect : effects)
    draft.errors.attempt([&] { append(flat, EffectWriter{draft, effect, scope, running}.write()); });
}

void add_unrefused_effects(Draft& draft, const std::vector<syntax::Effect>& effects, const Scope& scope,
                           std::vector<Effect>& flat) {
  for (const syntax::Effect& effect : effects)
    draft.errors.attempt(
        [&] { append(flat, EffectWriter{draft, effect, scope, nullptr, false, true}.write()); });
}

void add_request(Draft& draft, Block& instance, std::string_view name, Span span, ProcessVariables* running,
                 std::vector<Effect>& flat) {
  Symbol* action = action_of(draft, instance, name);
  // An object's `update` may itself assign one of its fields.
  if (action == nullptr || action->is_open) return;
  const syntax::Effect call{.kind = syntax::Effect::Kind::Call, .span = span, .subject = {.span = span}};
  append(flat,
         EffectWriter{draft, call, instance.scope, running, true}.perform(value_of(draft, *action, span)));
}

std::vector<Effect> restart_effects(Draft& draft, const ProcessVariables& process_vars, Span span) {
  Effects flat = {assignment(draft, process_vars.position, 0, span)};
  if (process_vars.queued) flat.push_back(assignment(draft, *process_vars.queued, 1, span));
  add_resets(draft, process_vars.all_locals, span, flat);
  for (const auto& [mutex, holder] : process_vars.holder_of)
    flat.push_back(
        {std::nullopt, equals(draft, mutex, holder), {assignment(draft, mutex, 0, span)}, {}, span});
  return flat;
}

void add_resets(Draft& draft, const std::vector<VariableId>& variables, Span span,
                std::vector<Effect>& flat) {
  for (const VariableId variable : variables) {
    flat.push_back(assignment(draft, variable, draft.system.variables[variable].initial[0], span));
  }
}

}  // namespace unwedge::lower
