#include "system/system.h"

#include <algorithm>

namespace unwedge {
namespace {

void visit_all(const std::vector<Effect>& effects, const std::function<void(const Effect&)>& visit) {
  for (const Effect& effect : effects) {
    visit(effect);
    visit_all(effect.if_true, visit);
    visit_all(effect.if_false, visit);
  }
}

}  // namespace

void for_each_effect(const Step& step, const std::function<void(const Effect&)>& visit) {
  visit_all(step.effects, visit);
  for (const auto& reaction : step.reactions) visit_all(reaction, visit);
}

std::vector<VariableId> reads_of(const System& system, const Step& step) {
  std::vector<ExprId> roots;
  roots.reserve(step.guard.size());
  for (const Conjunct& conjunct : step.guard) roots.push_back(conjunct.condition);
  for (const Wakeup& wakeup : step.wakeups) roots.push_back(wakeup.watched);
  for_each_effect(step, [&](const Effect& effect) { roots.push_back(effect.expr); });
  return system.expressions.variables_in(std::move(roots));
}

std::vector<VariableId> writes_of(const Step& step) {
  std::vector<VariableId> written;
  for_each_effect(step, [&](const Effect& effect) {
    if (effect.target) written.push_back(*effect.target);
  });
  for (const Wakeup& wakeup : step.wakeups) written.push_back(wakeup.queued);
  std::ranges::sort(written);
  written.erase(std::unique(written.begin(), written.end()), written.end());
  return written;
}

bool has_timeouts(const System& system) {
  return std::ranges::count(system.steps, Step::Kind::Timeout, &Step::kind) > 0;
}

}  // namespace unwedge
