#include "explore/exploration.h"

#include <algorithm>

#include "explore/timeouts.h"
#include "language/diagnostic.h"

namespace unwedge {
namespace {

/// The kernel only says that something is wrong in a state. The interpreter says what.
Finding diagnose_alarm(const StateSpace& space, StateId id, bool keep_going) {
  const System& system = space.system;
  const State state = space.state(id);
  Finding finding{.verdict = Verdict::Invalid, .path = space.path_to(id)};
  try {
    std::optional<PropertyId> broken;
    for (const PropertyId property : system.properties.ids()) {
      finding.property = property;
      const bool value = holds(system, system.properties[property].condition, state);
      if (!value && !broken && system.properties[property].kind == Property::Kind::Invariant)
        broken = property;
    }
    if (broken && !keep_going) return {Verdict::Violation, broken, finding.path};
    finding.property.reset();
    const bool is_quiet = space.quiet != nullptr && space.quiet->find(space.store[id]) != kNoState;
    for (const StepId step_id : system.steps.ids()) {
      const Step& step = system.steps[step_id];
      if (!step.is_explored() || (step.kind == Step::Kind::Timeout && !is_quiet)) continue;
      finding.failing_step = step_id;
      if (guard_holds(system, step, state)) successor(system, step, state);
    }
  } catch (const EvaluationError&) {
    return finding;
  }
  throw InternalError("the kernel raised an alarm in a state where the interpreter finds nothing wrong");
}

}  // namespace

Exploration::Exploration(const System& system, const ExploreOptions& options, Budget& budget)
    : system_(system), budget_(budget), layout_(system) {
  within_limits([&] { explore(options); });
  if (!space_) return;
  if (space_->alarm) {
    finding_ = diagnose_alarm(*space_, *space_->alarm, options.keep_going);
    decided_ = true;
    return;
  }
  if (auto found = violations(); !found.empty()) finding_ = std::move(found.front());
  if (within_limits([&] { find_in_ends(); }) && exhaustive_) {
    decided_ = within_limits([&] { find_in_whole_graph(); });
  }
}

Verdict Exploration::verdict() const {
  if (!decided_ || limit_) return Verdict::Incomplete;
  return finding_ ? finding_->verdict : Verdict::Ok;
}

template <class Work>
bool Exploration::within_limits(Work work) {
  Limit reached = Limit::Memory;
  try {
    work();
    return true;
  } catch (const LimitReached& error) {
    reached = error.limit;
  } catch (const std::bad_alloc&) {
    reached = Limit::Memory;
  }
  if (!limit_) limit_ = reached;
  if (reached == Limit::Time || reached == Limit::Interrupt) budget_.start_grace_period();
  return false;
}

std::unique_ptr<StateSpace> Exploration::starting_space(const ExploreOptions& options) {
  auto space = std::make_unique<StateSpace>(system_, layout_, *kernel_, quiet_.get(), budget_);
  const auto add = [&](const State& state) {
    space->store.add(layout_.pack(state).data());
    if (space->size() % 4096 == 0) budget_.check_time();
    return true;
  };
  for (const State& start : options.starts) add(start);
  if (options.starts.empty()) for_each_initial_state(system_, add);
  return space;
}

void Exploration::explore(const ExploreOptions& options) {
  kernel_.emplace(system_, layout_, budget_);
  const SearchOptions search_options{.threads = options.threads,
                                     .stop_at = options.keep_going ? kernel_->fails : kernel_->alarm,
                                     .prepare_for_ends = has_end_property(system_),
                                     .most_lanes = options.most_lanes,
                                     .on_progress = options.on_progress};
  if (has_timeouts(system_)) {
    auto quiet = std::make_unique<StateStore>(layout_.words(), budget_);
    within_limits([&] { collect_quiet_states(*starting_space(options), search_options, *quiet); });
    quiet_is_complete_ = !limit_;
    quiet_ = std::move(quiet);
  }
  space_ = starting_space(options);
  search(*space_, search_options);
  exhaustive_ = !limit_ && !space_->alarm;
}

StateGraph& Exploration::graph() {
  if (!graph_) graph_.emplace(*space_);
  return *graph_;
}

void Exploration::find_in_ends() {
  // A timeout that was never tried might be the way out of what looks like an end.
  if (!has_end_property(system_) || !quiet_is_complete_) return;
  ends_.emplace(graph());
  if (!finding_ && !ends_->all().empty() && ends_->all().front().verdict != Verdict::Ok) {
    finding_ = finding_in(ends_->all().front());
  }
}

void Exploration::find_in_whole_graph() {
  if (finding_) return;
  if (system_.weak_fairness && has_end_property(system_)) {
    if (const auto loop = find_starving_loop(graph())) {
      finding_ = finding_in(*loop);
      return;
    }
  }
  if (auto found = unreached(); !found.empty()) finding_ = std::move(found.front());
}

std::vector<Finding> Exploration::violations() const {
  std::vector<std::pair<StateId, PropertyId>> broken;
  for (const PropertyId property : system_.properties.ids()) {
    const StateId state = space_->seen[property].first_false;
    if (system_.properties[property].kind == Property::Kind::Invariant && state != kNoState) {
      broken.emplace_back(state, property);
    }
  }
  std::ranges::sort(broken);
  std::vector<Finding> findings;
  findings.reserve(broken.size());
  for (const auto& [state, property] : broken) {
    findings.push_back({Verdict::Violation, property, space_->path_to(state)});
  }
  return findings;
}

std::vector<Finding> Exploration::unreached() const {
  std::vector<Finding> findings;
  for (const PropertyId property : system_.properties.ids()) {
    if (system_.properties[property].kind == Property::Kind::Reachable &&
        space_->seen[property].first_true == kNoState) {
      findings.push_back({Verdict::Unreachable, property});
    }
  }
  return findings;
}

Finding Exploration::finding_in(const End& end) const {
  return {.verdict = end.verdict,
          .property = end.property,
          .path = space_->path_to(ends_->members(end).front()),
          .end_size = end.size};
}

Finding Exploration::finding_in(const FairLoop& loop) const {
  return {.verdict = Verdict::Starvation,
          .property = loop.property,
          .path = space_->path_to(loop.start),
          .loop = loop.steps};
}

}  // namespace unwedge
