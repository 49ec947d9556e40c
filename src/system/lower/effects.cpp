#include "system/lower/effects.h"

#include <fmt/core.h>

#include "system/lower/access.h"
#include "system/lower/arguments.h"
#include "system/lower/choices.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Kind = Term::Kind;
using Effects = std::vector<Effect>;

/// Lowers one written effect.
struct EffectWriter {
  Draft& draft;
  const syntax::Effect& effect;
  const Scope& scope;
  const ProcessVariables* running;

  Effects write() const {
    const ErrorLog::DepthGuard depth_guard(draft.errors, effect.span);
    switch (effect.kind) {
      case syntax::Effect::Kind::Assign:
        return assign();
      case syntax::Effect::Kind::If:
        return branch();
      case syntax::Effect::Kind::For:
        return on_pick(effect.subject, &EffectWriter::repeat);
      case syntax::Effect::Kind::Restart:
        return on_pick(effect.subject, &EffectWriter::restart);
      case syntax::Effect::Kind::Call:
        return on_pick(effect.subject.operands[0], &EffectWriter::perform);
      case syntax::Effect::Kind::Requeue:
        if (running != nullptr && running->queued)
          return {assignment(draft, *running->queued, 1, effect.span)};
        draft.errors.fail(effect.span, "misplaced", "'requeue' can only stand in a step of a reconciler");
    }
    throw InternalError("an effect of no kind");
  }

  Effects on_pick(const syntax::Expr& path, Effects (EffectWriter::*act)(const Term&) const) const {
    return act_on_choice(draft, locate(draft, path, scope), effect.span,
                         [&](const Term& picked) { return (this->*act)(picked); });
  }

  Effects block(const std::vector<syntax::Effect>& effects, const Scope& inner) const {
    Effects flat;
    add_effects(draft, effects, inner, running, flat);
    return flat;
  }

  Effects assign() const {
    const Term target = locate(draft, effect.subject, scope);
    if (target.variable || target.kind != Kind::Choice) return assign_variable(target);
    return act_on_choice(draft, target, effect.span,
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
    return {Effect{.target = target.variable, .expr = flat, .span = effect.span}};
  }

  Effects branch() const {
    const ExprId condition = condition_of(draft, effect.subject, scope);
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
      add_effects(draft, effect.body, scope.with(effect.binder.text, element), running, flat);
    }
    return flat;
  }

  Effects restart(const Term& process) const {
    if (process.kind != Kind::Process) fail_type(draft, effect.subject.span, "a process", process);
    const ProcessVariables& process_vars = *process.symbol->process_vars;
    Effects flat = {assignment(draft, process_vars.position, 0, effect.span)};
    if (process_vars.queued) flat.push_back(assignment(draft, *process_vars.queued, 1, effect.span));
    add_resets(draft, process_vars.all_locals, effect.span, flat);
    for (const auto& [mutex, holder] : process_vars.holder_of) {
      flat.push_back({std::nullopt,
                      equals(draft, mutex, holder),
                      {assignment(draft, mutex, 0, effect.span)},
                      {},
                      effect.span});
    }
    return flat;
  }

  Effects perform(const Term& callee) const {
    const auto* action =
        callee.kind == Kind::Callable ? callee.symbol->declaration.as<syntax::Action>() : nullptr;
    if (action == nullptr) fail_type(draft, effect.subject.operands[0].span, "an action", callee);
    const Arguments arguments(draft, *callee.symbol, action->parameters, effect.subject, scope);
    const CycleGuard cycle_guard(draft, *callee.symbol, effect.span);
    return block(action->effects, arguments.scope());
  }
};

}  // namespace

void add_effects(Draft& draft, const std::vector<syntax::Effect>& effects, const Scope& scope,
                 const ProcessVariables* running, std::vector<Effect>& flat) {
  for (const syntax::Effect& effect : effects) {
    draft.errors.attempt([&] {
      for (Effect& written : EffectWriter{draft, effect, scope, running}.write())
        flat.push_back(std::move(written));
    });
  }
}

void add_resets(Draft& draft, const std::vector<VariableId>& variables, Span span,
                std::vector<Effect>& flat) {
  for (const VariableId variable : variables) {
    flat.push_back(assignment(draft, variable, draft.system.variables[variable].initial[0], span));
  }
}

}  // namespace unwedge::lower
