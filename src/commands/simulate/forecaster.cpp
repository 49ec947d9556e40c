#include "commands/simulate/forecaster.h"

#include "engines/simulate/plan.h"

namespace unwedge::simulate {
namespace {

Forecast forecast_from(const Exploration& exploration) {
  Forecast forecast{.may_be_invalid = false};
  for (const StateSpace::Seen& seen : exploration.state_space()->seen)
    forecast.properties.add({seen.first_true != kNoState, seen.first_false != kNoState});
  if (exploration.ends() != nullptr) {
    const End& end = exploration.ends()->all().front();
    if (end.size == exploration.states() && end.verdict == Verdict::Livelock)
      forecast.flapping = end.property;
  }
  return forecast;
}

Forecast forecast_from(const System& system, const PossibleValues& possible) {
  Forecast forecast{.may_be_invalid = possible.might_fail()};
  for (const Property& property : system.properties) {
    forecast.properties.add({possible[property.condition].has(1), possible[property.condition].has(0)});
    if (system.expressions[property.condition].can_fail) forecast.may_be_invalid = true;
  }
  return forecast;
}

}  // namespace

System as_simulated(System system, bool with_faults) {
  for (Step& step : system.steps) {
    if (step.kind == Step::Kind::Timeout) step.kind = Step::Kind::Ordinary;
    if (step.kind == Step::Kind::Fault && !(with_faults && is_simulated(step)))
      step.kind = Step::Kind::DormantFault;
  }
  system.weak_fairness = system.timed = false;
  return system;
}

Forecast Forecaster::rough(const State& state) {
  Known known = recall(state);
  if (!known.rough) {
    known.rough = forecast_from(system_, PossibleValues(analysis(), values_in({&state, 1})));
    remember(state, known);
  }
  return *known.rough;
}

std::optional<Forecast> Forecaster::searched(const State& state, std::uint64_t most_states) {
  Known known = recall(state);
  if (!known.searched && known.states < most_states) {
    Budget budget(limits_);
    const Exploration exploration(
        model(), {.keep_going = true, .starts = {state}, .most_states = most_states, .with_trace = false},
        budget);
    if (exploration.limit() != Limit::States) exploration.require_complete();
    if (exploration.is_exhaustive()) known.searched = forecast_from(exploration);
    known.states = known.searched ? exploration.states() : most_states;
    remember(state, known);
  }
  return known.states < most_states ? known.searched : std::nullopt;
}

Forecaster::Known Forecaster::recall(const State& state) {
  const std::scoped_lock lock(mutex_);
  const auto found = known_.find(state);
  return found == known_.end() ? Known() : found->second;
}

void Forecaster::remember(const State& state, const Known& known) {
  constexpr std::size_t kMostValues = 4'000'000;
  constexpr std::size_t kOverhead = 32;
  const std::scoped_lock lock(mutex_);
  if (known_.size() * (state.size() + kOverhead) > kMostValues) known_.clear();
  known_[state] = known;
}

const PossibleValues& Forecaster::analysis() {
  const std::scoped_lock lock(mutex_);
  if (analysis_) return *analysis_;
  const auto takes_part = [&](const Step& step) { return with_faults_ ? is_simulated(step) : step.is_own(); };
  return analysis_.emplace(system_, all_values_of(system_), takes_part, PossibleValues::Detail::Fine);
}

std::shared_ptr<const CompiledSystem> Forecaster::model() {
  const std::scoped_lock lock(mutex_);
  if (!model_) {
    searched_system_ = as_simulated(system_, with_faults_);
    model_ = std::make_shared<const CompiledSystem>(*searched_system_, Reductions(), model_budget_);
  }
  return model_;
}

}  // namespace unwedge::simulate
