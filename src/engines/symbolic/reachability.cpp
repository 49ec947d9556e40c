#include "engines/symbolic/reachability.h"

#include <algorithm>

#include "engines/symbolic/ends.h"
#include "engines/symbolic/shortest_path.h"

namespace unwedge::symbolic {
namespace {

/// Adds the value, and as many more beyond it as the domain had. A counter then needs few fresh starts.
void widen(Domain& domain, Value value, Range range) {
  std::set<Value> values(domain.values.begin(), domain.values.end());
  const auto distance = [&](Value other) { return std::abs(other - value); };
  const Value stride = value - std::ranges::min(domain.values, {}, distance);
  for (std::size_t added = 0; added < domain.values.size() && range.contains(value); ++added, value += stride)
    values.insert(value);
  domain.values.assign(values.begin(), values.end());
}

}  // namespace

Reachability::Reachability(Encoding& encoding, const Set& starts)
    : encoding_(encoding),
      starts_(starts),
      own_steps_(encoding, encoding.own_steps(), quiet_),
      faults_(encoding, encoding.faults, quiet_) {
  if (!encoding.timeouts.empty()) prompt_steps_.emplace(encoding, encoding.prompt_steps, quiet_);
}

bool Reachability::add_stage() {
  const Set seed = stages_.empty() ? starts_ : faults_.successors(stages_.back().states);
  if ((seed - states_).empty()) return false;
  const Set states = close(seed);
  widen_domains_if_left(states, encoding_.faults);
  states_ = states_ | states;
  stages_.push_back({seed, states});
  return true;
}

Set Reachability::close(const Set& seed) {
  Transitions& prompt = prompt_steps_ ? *prompt_steps_ : own_steps_;
  std::vector<Function> may_time_out;
  for (const StepId step : encoding_.timeouts) {
    const Update& update = encoding_.updates[step];
    may_time_out.insert(may_time_out.end(), {update.enabled, update.fails});
    for (const Update::Escape& escape : update.escapes) may_time_out.push_back(escape.when);
  }
  const auto has_timeout_in = [&](const Set& set) {
    return std::ranges::count(encoding_.hold_somewhere(set, may_time_out), true) > 0;
  };

  Set states;
  for (Set next = seed; !next.empty();) {
    const Set added = prompt.forward(next);
    widen_domains_if_left(added, encoding_.prompt_steps);
    states = states | added;
    if (!has_timeout_in(added)) break;
    const Set calm = analyse(added).calm;
    if (!has_timeout_in(calm)) break;
    quiet_ = quiet_ | encoding_.with_any_fault_counts(ends_within(encoding_, prompt, calm));
    widen_domains_if_left(added & quiet_, encoding_.timeouts);
    next = own_steps_.successors(added & quiet_) - states;
  }
  return states;
}

void Reachability::widen_domains_if_left(const Set& states, std::span<const StepId> steps) {
  std::optional<Domains> wider;
  Functions& functions = encoding_.functions;
  for (const StepId step : steps) {
    for (const Update::Escape& escape : encoding_.updates[step].escapes) {
      const Set leaving = encoding_.where(states, escape.when);
      if (leaving.empty()) continue;
      if (!wider) wider = encoding_.levels.domains();
      Domain& domain = (*wider)[escape.variable];
      const Value value = functions.value_at(escape.value, encoding_.sets.first(leaving));
      if (!domain.index_of(value)) widen(domain, value, encoding_.system.variables[escape.variable].range);
    }
  }
  if (wider) throw WiderDomains{std::move(*wider)};
}

const Reachability::Analysis& Reachability::analyse(const Set& states) {
  if (const auto known = std::ranges::find(analyses_, states.node(),
                                           [](const Analysis& each) { return each.states.node(); });
      known != analyses_.end())
    return *known;
  if (!cycles_) facts_everywhere_ = cycles_.emplace(encoding_).facts();
  const Set closed = encoding_.without_fault_counts(states);
  cycles_->go_back_to(facts_everywhere_);
  cycles_->confine_to(closed);
  const Set calm = calm_states(encoding_, *cycles_, prompt_steps_ ? *prompt_steps_ : own_steps_, closed);
  return analyses_.emplace_back(Analysis{states, cycles_->facts(), calm});
}

Cycles& Reachability::cycles_in(std::size_t stage) {
  const Analysis& analysis = analyse(stages_[stage].states);
  cycles_->go_back_to(analysis.cycles);
  return *cycles_;
}

const Set& Reachability::settling(std::size_t stage) {
  std::optional<Set>& settling = stages_[stage].settling;
  if (!settling) {
    const Set calm = analyse(stages_[stage].states).calm;
    settling = prompt_steps_ && !quiet_.empty() ? own_steps_.forward(calm) : calm;
  }
  return *settling;
}

Path Reachability::path_to(const Set& target) {
  std::vector<StepId> steps = encoding_.own_steps();
  steps.insert(steps.end(), encoding_.faults.begin(), encoding_.faults.end());
  Transitions all(encoding_, steps, quiet_);
  if (auto path = try_shortest_path(encoding_, all, starts_, states_, target)) return std::move(*path);
  const auto stage =
      std::ranges::find_if(stages_, [&](const Stage& each) { return !(each.states & target).empty(); });
  return any_path_to(encoding_.state_in(stage->states & target));
}

Path Reachability::any_path_to(const State& target) {
  const auto stage = std::ranges::find_if(
      stages_, [&](const Stage& each) { return encoding_.contains(each.states, target); });
  Path last = own_steps_.path(stage->seed, std::nullopt, target);
  if (stage == stages_.begin()) return last;
  const State source =
      encoding_.state_in(faults_.predecessors(encoding_.only(last.start), std::prev(stage)->states));
  Path first = any_path_to(source);
  first.steps.push_back(faults_.step_between(source, last.start));
  return joined(std::move(first), last);
}

}  // namespace unwedge::symbolic
