#include "explain/refusals.h"

#include <algorithm>
#include <set>

#include "explain/narrate.h"
#include "explain/plain_words.h"
#include "explain/tuning.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

/// Whether nothing but rules holds the step back, and this one does.
bool is_refused(const System& system, const ClaimedWait& wait, const State& state) {
  return std::ranges::all_of(system.steps[wait.step].guard, [&](const Conjunct& part) {
    const bool holds = is_true(system.expressions, part.condition, state);
    return part.rule == wait.rule ? !holds : holds || part.rule;
  });
}

/// The writer's own step for the error, or else the attempt, which changes nothing.
TraceStep refusal_at(const System& system, const ClaimedWait& wait, const State& state) {
  const Step& attempt = system.steps[wait.step];
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    if (step.refused_by && step.span == attempt.span && step.process == attempt.process &&
        step.refused_by == wait.rule && try_step(system, id, state))
      return narrate(system, Path{state, {id}}).front();
  }
  TraceStep refusal{refer_to(system, wait.step), TraceStep::Kind::Refusal};
  refusal.description = system.rules[*wait.rule].description;
  refusal.refusal = refusal_phrase(system, attempt, *wait.rule);
  return refusal;
}

}  // namespace

std::vector<TraceStep> way_to_refusal(const System& system, const State& last, const Waits& waits) {
  std::vector<ClaimedWait> chain = waits.lead_in;
  chain.insert(chain.end(), waits.cycle.begin(), waits.cycle.end());
  const auto wait =
      std::ranges::find_if(chain, [](const ClaimedWait& each) { return each.rule.has_value(); });
  if (wait == chain.end()) return {};
  std::vector<std::pair<State, std::vector<StepId>>> ways = {{last, {}}};
  std::set<State> seen = {last};
  for (std::size_t at = 0;
       at < ways.size() && at * system.steps.size() < explain_limits::kMostTriesForRefusal; ++at) {
    const auto [state, steps] = ways[at];
    if (is_refused(system, *wait, state)) {
      std::vector<TraceStep> trace = narrate(system, Path{last, steps});
      trace.push_back(refusal_at(system, *wait, state));
      return trace;
    }
    for (const StepId id : system.steps.ids()) {
      if (!system.steps[id].is_own() || system.steps[id].kind == Step::Kind::Timeout) continue;
      const std::optional<State> next = try_step(system, id, state);
      if (next && seen.insert(*next).second) ways.emplace_back(*next, steps).second.push_back(id);
    }
  }
  return {};
}

}  // namespace unwedge
