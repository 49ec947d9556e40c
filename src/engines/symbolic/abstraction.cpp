#include "engines/symbolic/abstraction.h"

#include <algorithm>

#include "engines/symbolic/diagrams/saturation.h"
#include "engines/symbolic/ordering.h"
#include "engines/tuning.h"
#include "system/end_verdict.h"
#include "system/tolerant.h"

namespace unwedge::symbolic {
namespace {

bool might_fail(const System& system, const Step& step) {
  const auto can_fail = [&](ExprId id) { return system.expressions[id].can_fail; };
  bool fails = std::ranges::any_of(step.guard, can_fail, &Conjunct::condition) ||
               std::ranges::any_of(step.wakeups, can_fail, &Wakeup::watched);
  for_each_effect(step, [&](const Effect& effect) {
    fails = fails || can_fail(effect.expr) ||
            (effect.target &&
             !system.variables[*effect.target].range.contains(system.expressions[effect.expr].range));
  });
  return fails;
}

}  // namespace

Abstraction::Abstraction(const System& system, const PossibleValues& possible, Budget& budget)
    : system_(system),
      domains_(first_domains(system, possible, {})),
      work_(budget, Work::kUnlimited),
      relations_(system.steps.size()) {}

bool Abstraction::encode() {
  // An open domain does not list every state, so nothing can be proved over it.
  if (work_.done() == 0 && std::ranges::none_of(domains_, &Domain::is_open)) {
    work_.spend();
    work_.attempt(tuning::kWorkToAbstract, [&] {
      encoding_.emplace(system_, domains_, order_by_element(system_, domains_), work_, Levels::Sharing::None);
    });
  }
  return encoding_.has_value();
}

bool Abstraction::covers(std::span<const State> starts) const {
  return std::ranges::all_of(
      starts, [&](const State& start) { return encoding_->levels.point_of(start).has_value(); });
}

bool Abstraction::is_safe(std::span<const State> starts) {
  const auto is_at_risk = [&](const Property& property) {
    return property.kind == Property::Kind::Invariant || system_.expressions[property.condition].can_fail;
  };
  if (std::ranges::none_of(system_.properties, is_at_risk) &&
      std::ranges::none_of(system_.steps,
                           [&](const Step& step) { return step.is_explored() && might_fail(system_, step); }))
    return true;
  if (!encode() || !covers(starts)) return false;
  bool is_safe = false;
  work_.attempt(tuning::kWorkForAbstractSafety, [&] {
    std::vector<Function> alarms;
    for (const Update& update : encoding_->updates) alarms.push_back(update.fails);
    for (const Property& property : system_.properties) {
      if (is_at_risk(property))
        alarms.push_back(encoding_->has_value(property.condition, Functions::kFailure));
      if (property.kind == Property::Kind::Invariant)
        alarms.push_back(encoding_->has_value(property.condition, 0));
    }
    std::erase(alarms, Functions::kFalse);
    is_safe = alarms.empty() || never_hold(alarms, encoding_->starts(starts));
  });
  return is_safe;
}

bool Abstraction::is_hopeless(std::span<const State> starts) {
  if (starts.empty() || !encode() || !covers(starts)) return false;
  std::vector<ExprId> parts;
  for (const Property& property : system_.properties) {
    if (judge_end(property.kind, {}) != Verdict::Ok)
      std::ranges::copy(false_parts(system_.expressions, property.condition, starts.front()),
                        std::back_inserter(parts));
  }
  parts.resize(std::min(parts.size(), tuning::kMostGoalParts));
  const Set from = encoding_->starts(starts);
  bool is_hopeless = false;
  for (std::size_t at = 0; at < parts.size() && !is_hopeless; ++at)
    work_.attempt(tuning::kWorkForEachGoalPart,
                  [&] { is_hopeless = never_hold({encoding_->has_value(parts[at], 1)}, from); });
  return is_hopeless;
}

void Abstraction::watch(Function function, Watched& watched) {
  for (const Level level : encoding_->functions.levels_in(function)) watched[level] = true;
}

std::vector<StepId> Abstraction::steps_writing(const Watched& watched) const {
  std::vector<StepId> steps;
  for (const StepId id : system_.steps.ids()) {
    const auto is_watched = [&](const auto& assigned) {
      return watched[encoding_->levels.level_of(assigned.first)];
    };
    if (std::ranges::any_of(encoding_->updates[id].assigned, is_watched)) steps.push_back(id);
  }
  return steps;
}

bool Abstraction::never_hold(const std::vector<Function>& conditions, const Set& starts) {
  Encoding& encoding = *encoding_;
  Watched watched(encoding.levels.sizes().size());
  for (const Function condition : conditions) watch(condition, watched);
  for (int refinements = 0;; ++refinements) {
    const std::vector<StepId> steps = steps_writing(watched);
    work_.spend(system_.steps.size() / 8);
    std::vector<Relation> projected;
    std::unordered_map<Relation, Relation> known;
    for (const StepId step : steps) {
      if (!relations_[step]) relations_[step] = encoding.relation_of(step, encoding.updates[step].enabled);
      projected.push_back(encoding.relations.project(*relations_[step], watched, known));
    }
    const Set reached = Saturation(encoding.sets, encoding.relations, projected).closure(starts);
    if (std::ranges::count(encoding.hold_somewhere(reached, conditions), true) == 0) return true;
    if (refinements == tuning::kMostRefinements) return false;

    const Watched before = watched;
    for (const StepId step : steps) {
      watch(encoding.updates[step].enabled, watched);
      for (const auto& [variable, value] : encoding.updates[step].assigned) {
        if (before[encoding.levels.level_of(variable)]) watch(value, watched);
      }
    }
    if (watched == before) return false;
  }
}

}  // namespace unwedge::symbolic
