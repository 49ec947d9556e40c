#include "commands/prove/counterexample.h"

#include <algorithm>

#include "engines/explicit/engine.h"
#include "explain/end_explanation.h"
#include "explain/explainer.h"
#include "explain/narrate.h"
#include "explain/window/window.h"
#include "explain/workarounds.h"
#include "system/replay.h"

namespace unwedge {
namespace {

constexpr std::uint64_t kMostStatesToExplain = 500'000;

class ProofExplainer {
 public:
  ProofExplainer(const System& system, Finding finding, const CheckOptions& options, Budget& budget,
                 std::vector<Warning>& warnings)
      : reported(narrate(system, finding)),
        system_(system),
        finding_(std::move(finding)),
        threads_(options.threads),
        budget_(budget),
        warnings_(warnings) {}

  /// Throws LimitReached, with what it has so far in `reported`.
  void work_out() {
    if (finding_.verdict == Verdict::Invalid) return;
    if (finding_.verdict == Verdict::Deadlock || finding_.verdict == Verdict::Livelock) {
      explain_hang();
    } else {
      // Only the way out of a loop takes a search.
      const bool is_loop = finding_.verdict == Verdict::Starvation;
      Exploration all(system_, search(Reductions(), is_loop ? kMostStatesToExplain : 1), budget_);
      if (!is_loop || is_whole(all)) explain_with(all);
    }
    reported.window = smt::window_of(system_, finding_, budget_);
  }

  Explanation reported;

 private:
  static bool is_whole(const Exploration& exploration) {
    return exploration.is_exhaustive() && !exploration.limit() && exploration.ends() != nullptr;
  }

  ExploreOptions search(Reductions reductions, std::uint64_t most_states,
                        std::vector<State> starts = {}) const {
    return {.threads = threads_,
            .reductions = reductions,
            .keep_going = true,
            .starts = std::move(starts),
            .most_states = most_states,
            .with_trace = false};
  }

  void explain_with(Exploration& exploration) {
    reported = Explainer(exploration, threads_, Explainer::Depth::Full, warnings_).explain(finding_);
  }

  void explain_hang() {
    const System own_steps = without_faults(system_);
    const State last = replay(system_, *finding_.path).back();
    Exploration ahead(own_steps, search(Reductions(), kMostStatesToExplain, {last}), budget_);
    if (!is_whole(ahead)) throw LimitReached(Limit::States);
    const End& end = ahead.ends()->all().front();
    const Path further = ahead.path_to(ahead.ends()->members(end).front());
    finding_.path->steps.insert(finding_.path->steps.end(), further.steps.begin(), further.steps.end());
    finding_ = {
        .verdict = end.verdict, .property = end.property, .path = finding_.path, .end_size = end.size};
    const Hang hang(ahead, end);
    reported = narrate(system_, finding_);
    WriteIndex writes(system_);
    explain_waits_and_repeats(system_, hang, *finding_.path, writes, reported);

    Exploration all(system_, search(Reductions::all(), kMostStatesToExplain), budget_);
    if (!all.model()) all.require_complete();
    if (is_whole(all)) {
      if (all.reductions() == Reductions()) enter_as_explored(all);
      return explain_with(all);
    }
    warnings_.push_back(no_return_not_sought());
    ExplicitEngine engine(all, threads_);
    Workarounds workarounds = find_workarounds(engine, outcome_of(all), hang, threads_);
    reported.workarounds = std::move(workarounds.found);
    reported.remedies_tried = workarounds.has_remedies && workarounds.all_tried;
  }

  /// An unreduced search knows each end by its nearest state, and has a shortest way there.
  void enter_as_explored(const Exploration& all) {
    const StateId entry = all.state_space()->find(replay(system_, *finding_.path).back());
    const Ends& ends = *all.ends();
    const auto end = std::ranges::find_if(
        ends.all(), [&](const End& other) { return std::ranges::binary_search(ends.members(other), entry); });
    if (end == ends.all().end())
      throw InternalError("the explorer does not have the end that the prover found");
    finding_ = all.finding_in(*end);
    finding_.path = all.path_to(ends.members(*end).front());
  }

  const System& system_;
  Finding finding_;
  unsigned threads_;
  Budget& budget_;
  std::vector<Warning>& warnings_;
};

}  // namespace

Explanation explanation_of(const System& system, Finding finding, const CheckOptions& options,
                           std::vector<Warning>& warnings) {
  Limits limits = options.limits;
  limits.max_states = std::min(limits.max_states, kMostStatesToExplain);
  Budget budget(limits);
  ProofExplainer explainer(system, std::move(finding), options, budget, warnings);
  try {
    explainer.work_out();
  } catch (const LimitReached&) {
    warnings.push_back(explanation_cut_short());
  }
  return std::move(explainer.reported);
}

}  // namespace unwedge
