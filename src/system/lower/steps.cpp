#include "system/lower/steps.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/limits.h"
#include "system/lower/access.h"
#include "system/lower/delays.h"
#include "system/lower/effects.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/remedy_text.h"
#include "system/lower/requests.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Visit = std::function<void(const Scope&, const Labels&)>;

void bind_from(Draft& draft, const std::vector<syntax::Binder>& binders, std::size_t first,
               const Scope& scope, const Labels& labels, const Visit& visit) {
  if (first == binders.size()) return visit(scope, labels);
  const syntax::Binder& binder = binders[first];
  const ErrorLog::DepthGuard depth_guard(draft.errors, binder.name.span);
  std::size_t index = 0;
  for (const Term& element : elements_of(draft, evaluate(draft, binder.domain, scope), binder.domain.span)) {
    bind_from(draft, binders, first + 1, scope.with(binder.name.text, element),
              add_label(draft, labels, element, index++), visit);
  }
}

/// The `state` of the instance in which the step is written.
Term own_state(Draft& draft, const Scope& scope, Span span) {
  Symbol* symbol = find_in(draft, *scope.block->instance, "state");
  const Term state = symbol != nullptr ? value_of(draft, *symbol, span) : Term{};
  if (state.kind != Term::Kind::Enumeration || !state.variable || state.read_only) {
    draft.errors.fail(span, "no-states", "this step moves between states, but none are declared here",
                      "add a line such as 'states Idle, Busy'");
  }
  return state;
}

/// Works on a part of a step that its guard so far may have made dead.
void attempt_under(Draft& draft, const Step& step, const std::function<void()>& work) {
  const bool is_dead = std::ranges::any_of(step.guard, [&](const Conjunct& conjunct) {
    return draft.pool().constant_value(conjunct.condition) == 0;
  });
  if (is_dead) {
    draft.errors.attempt_dead(work);
  } else {
    draft.errors.attempt(work);
  }
}

}  // namespace

void for_each_binding(Draft& draft, const std::vector<syntax::Binder>& binders, const Scope& scope,
                      const Labels& labels, const Visit& visit) {
  bind_from(draft, binders, 0, scope, labels, visit);
}

Step::Kind kind_of(const syntax::Step& written) {
  switch (written.kind) {
    case syntax::Step::Kind::Fault:
      return Step::Kind::DormantFault;
    case syntax::Step::Kind::Remedy:
      return Step::Kind::Remedy;
    case syntax::Step::Kind::Timeout:
      return Step::Kind::Timeout;
    case syntax::Step::Kind::Step:
      break;
  }
  return Step::Kind::Ordinary;
}

void add_guard(Draft& draft, const syntax::Step& written, const Scope& scope, Step& step) {
  draft.errors.attempt([&] {
    if (written.from.empty()) return;
    const Span span{written.from[0].span.file, written.from[0].span.begin, written.from.back().span.end};
    const Term state = own_state(draft, scope, written.from[0].span);
    std::vector<ExprId> matches;
    matches.reserve(written.from.size());
    for (const syntax::Expr& from : written.from) {
      matches.push_back(
          draft.pool().binary(Op::Equal, state.expr, evaluate_like(draft, from, scope, state).expr));
    }
    step.guard.push_back({Conjunct::Origin::From, draft.pool().any(matches), span});
  });
  if (!written.when) return;
  attempt_under(draft, step,
                [&] { add_conjuncts(draft, *written.when, scope, Conjunct::Origin::When, step.guard); });
}

void add_body(Draft& draft, const syntax::Step& written, const Scope& scope, ProcessVariables* running,
              Step& step) {
  add_guard(draft, written, scope, step);
  draft.errors.attempt([&] {
    if (!written.to) return;
    const Term state =
        own_state(draft, scope, written.from.empty() ? written.to->span : written.from[0].span);
    const ExprId next = evaluate_like(draft, *written.to, scope, state).expr;
    step.effects.push_back({.target = state.variable, .expr = next, .span = written.to->span});
  });
  if (written.delay) draft.errors.attempt([&] { step.delay = delay_of(draft, *written.delay, scope); });
  attempt_under(draft, step, [&] { add_effects(draft, written.effects, scope, running, step.effects); });
}

StepId add_step(Draft& draft, Step step, Block& block, const std::string& key) {
  if (draft.system.steps.size() >= limits::kSteps) draft.errors.refuse(step.span, "steps", limits::kSteps);
  draft.errors.charge(step.span, 2 + step.guard.size() + step.name.size() / kBytesPerTerm);
  step.instance = block.id;
  const StepId id = draft.system.steps.add(std::move(step));
  if (!key.empty()) block.steps[key].push_back(id);
  return id;
}

std::vector<Step> refusals_of(Draft& draft, const Step& attempt, const QualifiedName& name,
                              const std::vector<Effect>& effects) {
  std::vector<Step> refusals;
  for (auto rule = attempt.guard.begin(); rule != attempt.guard.end(); ++rule) {
    if (!rule->rule) continue;
    Step& refusal = refusals.emplace_back(
        Step{declared_as(name, draft.system.rules[*rule->rule].description, attempt.span), attempt.kind,
             StepRole::Refusal, attempt.process});
    refusal.refused_by = rule->rule;
    // The first rule that refuses is the one that answers.
    refusal.guard.assign(attempt.guard.begin(), rule);
    refusal.guard.push_back({Conjunct::Origin::When, draft.pool().negation(rule->condition), rule->span});
    refusal.effects = effects;
    refusal.delay = attempt.delay;
  }
  return refusals;
}

void lower_free_step(Draft& draft, const ScopedMember& scoped) {
  const syntax::Member& member = *scoped.member;
  const auto& written = *member.as<syntax::Step>();
  Block& block = *scoped.scope->block;
  const auto add = [&](const Scope& scope, const Labels& labels) {
    Step step{declared_as(labelled(block.path.member(member.name.text), labels),
                          (written.kind == syntax::Step::Kind::Remedy ? describe_remedy : describe)(
                              draft, member.description, scope),
                          member.name.span),
              kind_of(written)};
    step.from_scenario = scoped.from_scenario;
    add_body(draft, written, scope, nullptr, step);
    settle_requests(draft, step);
    const StepId id = add_step(draft, step, block, member.name.text);
    for (const syntax::Step::Failure& handler : written.failures) {
      std::vector<Effect> effects;
      attempt_under(draft, step, [&] { add_unrefused_effects(draft, handler.effects, scope, effects); });
      const QualifiedName name = handler.name.text.empty()
                                     ? step.path.member("refused")
                                     : labelled(block.path.member(handler.name.text), labels);
      for (Step& refusal : refusals_of(draft, step, name, effects))
        draft.refusals[id].push_back(add_step(draft, std::move(refusal), block, handler.name.text));
    }
  };
  for_each_binding(draft, written.binders, *scoped.scope, scoped.labels, add);
}

void lower_cache_sync(Draft& draft, const ScopedMember& scoped, const Symbol& cache) {
  const std::string key = cache.name() + ".sync";
  Block& block = *cache.block;
  Step step{declared_as(cache.path().member("sync"), describe(draft, scoped.member->description, block.scope),
                        cache.span())};
  step.role = StepRole::Sync;
  if (step.description.empty())
    step.description = fmt::format("The cache {} catches up.", cache.path().text());
  step.from_scenario = scoped.from_scenario;
  std::vector<ExprId> differences;
  for (const std::size_t index : draft.caches_of[&cache]) {
    const Draft::Tracked& field = draft.caches[index];
    differences.push_back(
        draft.pool().negation(draft.pool().binary(Op::Equal, read(draft, field.variable), field.source)));
    step.effects.push_back({.target = field.variable, .expr = field.source, .span = field.span});
  }
  step.guard.push_back({Conjunct::Origin::When, draft.pool().any(differences), cache.span()});
  if (const auto& delay = scoped.member->as<syntax::Cache>()->delay)
    step.delay = delay_of(draft, *delay, block.scope);
  add_step(draft, std::move(step), block, key);
}

}  // namespace unwedge::lower
