#include "engines/smt/proof_context.h"

#include "engines/smt/houdini.h"
#include "engines/tuning.h"
#include "system/replay.h"

namespace unwedge::smt {

ProofContext::ProofContext(const System& proved, Effort& shared_effort, std::size_t most_depth)
    : system(proved),
      effort(shared_effort),
      depth(most_depth),
      encoding(effort.session(), system, "step"),
      facts{{}, encoding.in_range} {
  effort.allow(tuning::kEffortForLemmas);
  facts = facts_by_guessing(encoding, effort);
  if (!has_timeouts(system)) return;
  effort.allow(tuning::kEffortForQuietStates);
  quiet_states_.emplace(encoding, facts, effort, EndCandidates::Of::QuietStates, nullptr).find_measures();
  facts.quiet = quiet_states_->conditions();
}

std::optional<bool> ProofContext::is_quiet(const State& state) {
  const auto [known, is_new] = is_quiet_.try_emplace(state);
  try {
    if (is_new) known->second = EndFinder(system, effort).is_quiet(state);
  } catch (const EndFinder::TooLarge&) {
    return std::nullopt;
  }
  return known->second;
}

bool ProofContext::timeouts_can_fire(const std::vector<StepId>& steps, const std::vector<State>& states) {
  for (std::size_t at = 0; at < steps.size(); ++at) {
    if (system.steps[steps[at]].kind == Step::Kind::Timeout && !is_surely_quiet(states[at])) return false;
  }
  return true;
}

void ProofContext::shorten_while(Path& path, const std::function<bool(const State&)>& ends_well) {
  const auto stands = [&](const std::vector<StepId>& steps, const std::vector<State>& states) {
    return ends_well(states.back()) && timeouts_can_fire(steps, states);
  };
  shorten(system, path, stands, effort);
}

ProofContext::Timing ProofContext::judge_quiet(const State& state) {
  if (is_surely_quiet(state)) return Timing::Real;
  try {
    const bool is_cleared =
        quiet_states_->clear(state) ||
        (quiet_states_->separate(EndFinder(system, effort).end_from(state, false).entry, state) &&
         quiet_states_->clear(state));
    facts.quiet = quiet_states_->conditions();
    return is_cleared ? Timing::Refuted : Timing::Unknown;
  } catch (const EndFinder::TooLarge&) {
    return Timing::Unknown;
  }
}

ProofContext::Timing ProofContext::judge_timeouts(const Path& path, bool must_end_quiet) {
  if (!quiet_states_) return Timing::Real;
  const std::vector<State> states = replay(system, path);
  for (std::size_t at = 0; at < path.steps.size(); ++at) {
    if (system.steps[path.steps[at]].kind != Step::Kind::Timeout) continue;
    if (const Timing timing = judge_quiet(states[at]); timing != Timing::Real) return timing;
  }
  return must_end_quiet ? judge_quiet(states.back()) : Timing::Real;
}

}  // namespace unwedge::smt
