#include "engines/runs/walker.h"

#include "engines/simulate/random.h"

namespace unwedge::runs {
namespace {

Fingerprint share_of(VariableId variable, Value value) {
  return simulate::scrambled(simulate::scrambled(variable.index + 1) + static_cast<std::uint64_t>(value));
}

}  // namespace

Fingerprint fingerprint_of(const State& state) {
  Fingerprint sum = 0;
  for (const VariableId variable : state.ids()) sum += share_of(variable, state[variable]);
  return sum;
}

Walker::Walker(const System& system)
    : system_(system),
      plan_(system, std::numeric_limits<std::size_t>::max(),
            [](const Step& step) { return step.is_explored(); }),
      machine_(plan_),
      places_(system.steps.size()) {
  for (const Step& step : system.steps) kinds_.add(step.kind);
}

void Walker::start(const State& state, Work& work) {
  work.spend(4 + plan_.circuit.cells.size() / 32);
  machine_.start(state);
  idle_.clear();
  while (!choices_.empty()) offer(choices_.back(), false);
  alarms_.clear();
  for (std::size_t watch = 0; watch < system_.steps.size() + system_.properties.size(); ++watch)
    review(simulate::WatchId(watch));
  fingerprint_ = fingerprint_of(state);
  path_ = {state};
  along_ = {fingerprint_};
  visited_ = {{fingerprint_, 0}};
  steps_taken_ = 0;
}

void Walker::review(simulate::WatchId watch) {
  bool is_alarm = false;
  if (watch.index >= kinds_.size()) {
    const PropertyId id(watch.index - kinds_.size());
    const Value value = network().value(plan_.properties[id]);
    is_alarm = value == simulate::kFailed ||
               (value == 0 && system_.properties[id].kind == Property::Kind::Invariant);
  } else if (const StepId step(watch.index);
             plan_.steps[step].guard != simulate::kNoCell && kinds_[step] != Step::Kind::Timeout) {
    const Value value = network().value(plan_.steps[step].guard);
    is_alarm = value == simulate::kFailed;
    offer(step, value == 1 && kinds_[step] != Step::Kind::Fault);
  }
  if (is_alarm) alarms_.insert(watch);
  if (!is_alarm && !alarms_.empty()) alarms_.erase(watch);
}

void Walker::offer(StepId step, bool is_offered) {
  if (is_offered == (places_[step] != 0)) return;
  if (is_offered) {
    choices_.push_back(step);
    places_[step] = static_cast<std::uint32_t>(choices_.size());
    return;
  }
  places_[choices_.back()] = places_[step];
  choices_[places_[step] - 1] = choices_.back();
  choices_.pop_back();
  places_[step] = 0;
}

Walker::Result Walker::take(StepId step, Work& work) {
  ++steps_taken_;
  if (!machine_.take(step)) return Result::Failed;
  const Fingerprint before = fingerprint_;
  const std::span<const simulate::IncrementalInterpreter::Write> writes = machine_.overwritten();
  for (auto write = writes.begin(); write != writes.end(); ++write) {
    // Only a variable's first write has its value from before the step.
    if (std::ranges::find(writes.begin(), write, write->variable,
                          &simulate::IncrementalInterpreter::Write::variable) == write)
      fingerprint_ += share_of(write->variable, machine_.value(write->variable)) -
                      share_of(write->variable, write->value);
  }
  std::vector<simulate::WatchId>& noticed = machine_.network().noticed();
  work.spend(1 + noticed.size() / 12);
  if (fingerprint_ == before) {
    noticed.clear();
    offer(idle_.emplace_back(step), false);
    return Result::Revisit;
  }
  for (const StepId idle : idle_) noticed.emplace_back(idle.index);
  idle_.clear();
  for (const simulate::WatchId watch : noticed) review(watch);
  noticed.clear();
  return record(step);
}

Walker::Result Walker::record(StepId step) {
  const auto [visit, is_new] = visited_.try_emplace(fingerprint_, along_.size());
  if (visit->second < along_.size() && along_[visit->second] == fingerprint_) {
    along_.resize(visit->second + 1);
    path_.steps.resize(visit->second);
  } else {
    visit->second = along_.size();
    along_.push_back(fingerprint_);
    path_.steps.push_back(step);
  }
  return is_new ? Result::New : Result::Revisit;
}

}  // namespace unwedge::runs
