#include "system/lower/controller_writes.h"

#include <fmt/core.h>

#include "system/lower/effects.h"
#include "system/lower/functions.h"
#include "system/lower/informers.h"
#include "system/lower/objects.h"
#include "system/lower/variables.h"

namespace unwedge::lower {
namespace {

Step failure_of(const Step& attempt, const QualifiedName& name, std::string description,
                const std::vector<Effect>& effects) {
  Step failure = attempt;
  static_cast<Declared&>(failure) = declared_as(name, std::move(description), attempt.span);
  failure.effects = effects;
  failure.from_scenario = false;
  return failure;
}

}  // namespace

bool add_host_request(Draft& draft, ProcessVariables& key, Step& step) {
  const Controller& controller = *key.controller();
  bool is_request = false;
  for_each_effect(step, [&](const Effect& effect) {
    if (is_mark(effect) ||
        (effect.target && draft.variable_owners[*effect.target]->controller != &controller))
      is_request = true;
  });
  if (!is_request) return false;
  for_each_effect(step, [&](const Effect& effect) {
    if (!has_mark(draft.pool(), effect.expr, kLive)) return;
    draft.errors.report(
        effect.span, "misplaced", "a step that writes cannot also read with 'live', which is another request",
        "test it in an 'if' before the step, or let an earlier step keep it in a local variable");
  });
  if (controller.host == nullptr) return true;
  std::vector<Effect> request;
  add_request(draft, *controller.host, kRequestAction, step.span, &key, request);
  step.effects.insert(step.effects.begin() + 1, request.begin(), request.end());
  return true;
}

Step failed_write(const Step& attempt, const QualifiedName& name, const std::vector<Effect>& effects) {
  Step fault = failure_of(attempt, name, fmt::format("The write of {} fails.", attempt.name), effects);
  fault.kind = Step::Kind::DormantFault;
  fault.delay.reset();
  std::erase_if(fault.guard, [](const Conjunct& part) { return part.rule.has_value(); });
  return fault;
}

std::vector<Step> conflicts_of(Draft& draft, ProcessVariables& key, const ObjectWrites& writes, Step& attempt,
                               const std::vector<Effect>& effects) {
  Expressions& pool = draft.pool();
  std::vector<Step> conflicts;
  for (const auto& [name, write] : writes) {
    if (write.updates.empty()) continue;
    const ExprId is_stale =
        pool.all({pool.any(write.updates), read(draft, stale_flag(draft, key, *write.object))});
    Step& conflict = conflicts.emplace_back(failure_of(
        attempt, attempt.path.member("conflict"),
        fmt::format("The update of {} fails with a conflict: it has changed since it was read.", name.text()),
        effects));
    conflict.role = StepRole::Conflict;
    // A writer could lose every race in a model, but a real one does not.
    conflict.is_transient = true;
    conflict.guard.push_back({Conjunct::Origin::When, is_stale, attempt.span});
    attempt.guard.push_back({Conjunct::Origin::Branch, pool.negation(is_stale), attempt.span});
  }
  return conflicts;
}

}  // namespace unwedge::lower
