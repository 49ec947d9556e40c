#include "engines/simulate/run.h"

#include <algorithm>

namespace unwedge::simulate {

Run::Run(const CompiledSimulation& plan, std::size_t most_logged)
    : plan_(plan), most_logged_(most_logged), machine_(plan), clocks_(plan) {}

void Run::start(std::uint64_t seed, std::uint64_t index) {
  const System& system = plan_.system;
  Random random(seed, index);
  choices_.clear();
  for (const VariableId variable : plan_.open_starts) {
    const std::vector<Value>& values = system.variables[variable].initial;
    choices_.push_back(values[random.below(static_cast<std::uint32_t>(values.size()))]);
  }
  machine_.start(choices_);
  clocks_.reset(random);
  now_ = goals_met_ = {};
  failure_.reset();
  log_.assign(1, Event());
  last_changed_ = Table<VariableId, EventId>(system.processes.empty() ? 0 : system.variables.size());
  has_fired_ = Table<StepId, bool>(system.processes.empty() ? 0 : system.steps.size());

  properties_ = Table<PropertyId, PropertyHistory>(system.properties.size());
  unmet_goals_ = std::ranges::count(system.properties, Property::Kind::Goal, &Property::kind);
  for (const PropertyId property : properties_.ids()) look_at_property(property);
  for (const StepId step : plan_.steps.ids()) {
    if (plan_.steps[step].guard != kNoCell) look_at_step(step);
  }
  for (const GateId gate : plan_.gates.ids())
    clocks_.set_gate(gate, machine_.network().value(plan_.gates[gate].condition) != 0, now_);
}

[[gnu::flatten]] bool Run::advance(std::uint64_t count, Time horizon) {
  for (; count > 0 && !failure_; --count) {
    const Clocks::Timer* timer = clocks_.next();
    if (timer == nullptr || timer->due > horizon) return false;
    take(*timer);
  }
  return !failure_;
}

inline void Run::take(Clocks::Timer timer) {
  now_.time = timer.due;
  if (const std::optional<StepId> hint = clocks_.take_hint()) {
    const InstanceData& instance = plan_.instances[plan_.steps[*hint].instance];
    instance.actions.prefetch(plan_.actions);
    machine_.network().prefetch(instance);
    instance.steps.prefetch(plan_.steps);
    clocks_.prefetch(instance);
  }
  if (!machine_.take(timer.step)) {
    fail({.verdict = Verdict::Invalid, .failing_step = timer.step});
    return;
  }
  ++now_.event.index;
  if (log_.size() <= most_logged_) {
    log_.push_back({timer.due, timer.step, timer.cause});
    if (!last_changed_.empty()) note_polling(log_.back());
  }

  CircuitEvaluator& network = machine_.network();
  const std::size_t first_gate = plan_.steps.size() + properties_.size();
  // Gates go first, so that no leader is drawn for a group that this step closes.
  for (const WatchId watch : network.noticed()) {
    if (watch.index < first_gate) continue;
    const GateId gate(watch.index - first_gate);
    clocks_.set_gate(gate, network.value(plan_.gates[gate].condition) != 0, now_);
  }
  clocks_.fire(timer.step);
  look_at_step(timer.step);
  for (const WatchId watch : network.noticed()) {
    if (watch.index < plan_.steps.size()) {
      look_at_step(StepId(watch.index));
    } else if (watch.index < first_gate) {
      look_at_property(PropertyId(watch.index - plan_.steps.size()));
    }
  }
  network.noticed().clear();
}

void Run::note_polling(Event& event) {
  for (const VariableId variable : plan_.polled[event.step])
    event.news = std::max(event.news, last_changed_[variable]);
  event.is_polling = has_fired_[event.step];
  has_fired_[event.step] = plan_.steps[event.step].in_process;
  for (const IncrementalInterpreter::Write& write : machine_.overwritten()) {
    last_changed_[write.variable] = now_.event;
    if (plan_.system.variables[write.variable].role != Variable::Role::Position) event.is_polling = false;
  }
}

inline void Run::look_at_step(StepId step) {
  const Value guard = machine_.network().value(plan_.steps[step].guard);
  if (guard == kFailed) fail({.verdict = Verdict::Invalid, .failing_step = step});
  clocks_.set_ready(step, guard == 1, now_);
}

void Run::look_at_property(PropertyId property) {
  const Value value = machine_.network().value(plan_.properties[property]);
  const Property::Kind kind = plan_.system.properties[property].kind;
  if (value == kFailed) fail({Verdict::Invalid, property});
  if (value == 0 && kind == Property::Kind::Invariant) fail({Verdict::Violation, property});
  PropertyHistory& followed = properties_[property];
  if (followed.holds == (value == 1)) return;
  followed.holds = value == 1;
  if (!followed.holds) {
    followed.last_held = now_.time;
    ++followed.losses;
  }
  if (kind != Property::Kind::Goal) return;
  unmet_goals_ = followed.holds ? unmet_goals_ - 1 : unmet_goals_ + 1;
  goals_met_ = now_;
}

/// Of several in one state, the worst and then the first declared.
void Run::fail(Finding finding) {
  const auto order = [](const Finding& found) {
    return std::tuple(found.verdict, found.failing_step, found.property);
  };
  if (!failure_ || order(finding) < order(*failure_)) failure_ = std::move(finding);
}

}  // namespace unwedge::simulate
