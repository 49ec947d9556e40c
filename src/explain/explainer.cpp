#include "explain/explainer.h"

#include <algorithm>
#include <set>

#include "base/phrases.h"
#include "engines/explicit/engine.h"
#include "engines/tuning.h"
#include "explain/blame.h"
#include "explain/end_explanation.h"
#include "explain/narrate.h"
#include "explain/no_return.h"
#include "explain/tuning.h"
#include "explain/workarounds.h"
#include "system/describe.h"
#include "system/replay.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

bool is_hang(const Finding& finding) {
  return finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock;
}

}  // namespace

Explainer::Explainer(Engine& engine, Outcome outcome, unsigned threads, Depth depth,
                     std::vector<Warning>& warnings)
    : engine_(engine),
      outcome_(std::move(outcome)),
      system_(engine.system()),
      threads_(threads),
      depth_(depth),
      warnings_(warnings),
      writes_(system_),
      own_steps_(without_faults(system_)) {}

Explainer::Explainer(Exploration& exploration, unsigned threads, Depth depth, std::vector<Warning>& warnings)
    : Explainer(std::make_unique<ExplicitEngine>(exploration, threads), outcome_of(exploration), threads,
                depth, warnings) {}

Explainer::Explainer(std::unique_ptr<Engine> engine, Outcome outcome, unsigned threads, Depth depth,
                     std::vector<Warning>& warnings)
    : Explainer(*engine, std::move(outcome), threads, depth, warnings) {
  own_engine_ = std::move(engine);
}

bool Explainer::has_graph() const {
  return outcome_.exploration && outcome_.exploration->reductions() == Reductions();
}

std::uint64_t Explainer::work_allowed() const {
  return outcome_.exploration
             ? Work::kUnlimited
             : explain_limits::kLeastWorkPerPart + explain_limits::kChecksPerPart * outcome_.work;
}

Engine& Explainer::faultless_engine() {
  if (!faultless_engine_) faultless_engine_ = engine_.for_variant(own_steps_);
  return *faultless_engine_;
}

GoodEndReachability& Explainer::reachability() {
  if (reachability_) return *reachability_;
  return has_graph() ? reachability_.emplace(*outcome_.exploration)
                     : reachability_.emplace(faultless_engine(), work_allowed());
}

void Explainer::warn_of_more_ends() {
  warn("ends-not-compared",
       "There are many ways to hang, and only the nearest were compared for their causes.");
}

void Explainer::warn(std::string code, std::string message) {
  if (std::ranges::count(warnings_, code, &Warning::code) == 0) {
    warnings_.push_back({std::move(code), std::move(message)});
  }
}

Explanation Explainer::explain(const Finding& finding) {
  Explanation reported = narrate(system_, finding);
  try {
    if (finding.verdict == Verdict::Unreachable) reported.unmet = reported.property->condition;
    if (finding.verdict == Verdict::Violation) explain_violation(finding, reported);
    if (finding.verdict == Verdict::Starvation) explain_starvation(finding, reported);
    if (is_hang(finding)) explain_end(finding, reported);
    if (depth_ == Depth::Full && finding.path && finding.verdict != Verdict::Invalid &&
        finding.path->steps.size() <= explain_limits::kLongestTraceWithCauses)
      reported.blame = find_blame(system_, *finding.path, reported);
  } catch (const LimitReached&) {
    reachability_.reset();
    const Warning warning = explanation_cut_short();
    warn(warning.code, warning.message);
  }
  return reported;
}

void Explainer::explain_violation(const Finding& finding, Explanation& reported) {
  const State last = replay(system_, *finding.path).back();
  const ExprId part =
      false_parts(system_.expressions, system_.properties[*finding.property].condition, last).front();
  reported.unmet = describe_condition(system_, system_.expressions, part);
  reported.unmet_mentions = names_in(system_, system_.expressions, part);
}

void Explainer::explain_starvation(const Finding& finding, Explanation& reported) {
  explain_violation(finding, reported);
  const auto is_new = [&](StepId step) {
    return system_.steps[step].kind != Step::Kind::Branch && std::ranges::count(finding.loop, step) == 0;
  };
  std::vector<StepId> way_out;
  if (Exploration* exploration = outcome_.exploration.get()) {
    // Slicing may have forgotten values that the real state still has, so the loop is entered as it was
    // found.
    const State start = replay(exploration->model()->system(), *finding.path).back();
    const auto walk = exploration->graph().shortest_walk(
        exploration->state_space()->find(start), [](StateId) { return true; },
        [&](const Edge& edge) { return exploration->ends()->is_good(edge.to) && is_new(edge.step); });
    for (const Edge& edge : walk.value_or(std::vector<Edge>())) way_out.push_back(edge.step);
  } else if (const State start = replay(system_, *finding.path).back(); reachability().can_end_well(start)) {
    way_out = reachability().lucky_walk(start);
  }
  if (const auto step = std::ranges::find_if(way_out, is_new); step != way_out.end())
    reported.needs_luck = {system_.steps[*step].name};
}

const std::shared_ptr<const CompiledSystem>& Explainer::plain_model() {
  if (!plain_model_)
    plain_model_ = std::make_shared<const CompiledSystem>(own_steps_, Reductions(), engine_.budget());
  return plain_model_;
}

Hang Explainer::hang_apart(const Finding& finding) {
  const State entry = replay(system_, *finding.path).back();
  if (!outcome_.exploration && finding.end_size > explain_limits::kLargestListedEnd)
    return {own_steps_, finding, entry, engine_.budget(), explain_limits::kWorkForLargeEnd};
  return {plain_model(), entry, threads_, engine_.budget()};
}

Hang Explainer::hang_of(const Finding& finding) {
  if (!has_graph()) return hang_apart(finding);
  const State entry = replay(system_, *finding.path).back();
  Exploration& exploration = *outcome_.exploration;
  const StateId id = exploration.state_space()->find(entry);
  const Ends& ends = *exploration.ends();
  return {exploration,
          *std::ranges::find_if(ends.all(), [&](const End& end) { return ends.members(end).front() == id; })};
}

template <class Visit>
bool Explainer::for_each_cause(const Outcome& outcome, Visit visit) {
  const auto cause_of = [&](const Finding& finding) { return hang_apart(finding).cause(writes_); };
  Exploration* const exploration = outcome.exploration.get();
  if (exploration == nullptr) {
    for (const Finding& finding : outcome.findings) {
      if (is_hang(finding) && !visit(cause_of(finding), [&] { return finding; })) return true;
    }
    return !outcome.has_more_ends;
  }
  const bool is_reduced = exploration->reductions() != Reductions();
  std::size_t count = 0;
  for (const End& end : exploration->bad_ends()) {
    if (is_reduced && ++count > tuning::kMostReducedEnds) return false;
    const auto make_finding = [&] { return exploration->finding_in(end); };
    if (!visit(is_reduced ? cause_of(make_finding()) : Hang(*exploration, end).cause(writes_), make_finding))
      break;
  }
  return true;
}

void Explainer::explain_end(const Finding& finding, Explanation& reported) {
  const Hang hang = hang_of(finding);
  explain_waits_and_repeats(system_, hang, *finding.path, writes_, reported);
  if (hang.verdict() == Verdict::Deadlock && finding.path->steps.empty()) {
    warn("stuck-from-the-start",
         "The system is stuck from the start. If the goal counts on a fault, such as a reboot, note that a "
         "fault may never happen: make the trigger a step of the scenario instead.");
  }
  if (depth_ == Depth::Waits ||
      (outcome_.exploration ? !outcome_.coverage.is_exhaustive : outcome_.limit.has_value()))
    return;

  if (outcome_.can_end_well == false) {
    reported.point_of_no_return.emplace();
  } else if (!is_affordable([&] {
               reported.point_of_no_return = find_point_of_no_return(system_, *finding.path, reachability());
             })) {
    const Warning warning = no_return_not_sought();
    warn(warning.code, warning.message);
  }
  if (!is_affordable([&] { reported.certainty = certainty(hang, *finding.path); }))
    warn("certainty-not-sought",
         "There are too many states to tell whether this always happens, or needs a fault.");
  Workarounds workarounds = find_workarounds(engine_, outcome_, hang, threads_);
  reported.workarounds = std::move(workarounds.found);
  reported.remedies_tried = workarounds.has_remedies && workarounds.all_tried;
  if (!workarounds.all_tried)
    warn("remedies-not-tried", "Some remedies were not tried: the search was too large.");
}

Certainty Explainer::certainty(const Hang& hang, const Path& path) {
  FollowUps follow_ups(work_allowed());
  const auto by_ends = [](const Outcome& faultless) {
    return faultless.can_end_well.value_or(false) ? Certainty::SomeOrderings : Certainty::Always;
  };
  if (system_.fault_budgets.empty() && outcome_.can_end_well) return by_ends(outcome_);
  if (std::ranges::any_of(path.steps, [&](StepId step) { return !system_.steps[step].is_own(); })) {
    // This way to the hang has a fault in it, but a longer one may not.
    const Outcome faultless = follow_ups.require(faultless_engine(), {.aim = Query::Aim::EveryFinding});
    const std::string cause = hang.cause(writes_);
    bool needs_fault = true;
    if (!for_each_cause(faultless,
                        [&](const std::string& other, const auto&) { return needs_fault = other != cause; }))
      warn_of_more_ends();
    // Runs list one hang at most, which says too little of those that need no fault.
    if (needs_fault && faultless.engine == EngineKind::Runs) throw LimitReached(Limit::Effort);
    if (needs_fault) return Certainty::AfterFault;
    if (faultless.can_end_well) return by_ends(faultless);
  }
  return by_ends(follow_ups.require(faultless_engine(), {.aim = Query::Aim::GoodEnd, .with_trace = false}));
}

std::vector<Finding> Explainer::distinct_findings() {
  if (outcome_.findings.empty()) return {};
  const Finding& worst = outcome_.findings.front();
  if (worst.verdict == Verdict::Invalid) return {worst};
  const Exploration* const exploration = outcome_.exploration.get();
  const auto listed = [&](Verdict verdict) {
    std::vector<Finding> found = outcome_.findings;
    std::erase_if(found, [&](const Finding& finding) { return finding.verdict != verdict; });
    return found;
  };

  std::vector<Finding> findings;
  std::set<std::string> causes;
  try {
    for (Finding& violation :
         exploration != nullptr ? exploration->violations() : listed(Verdict::Violation)) {
      if (causes.insert("invariant " + system_.properties[*violation.property].path.text(IndexStyle::Dropped))
              .second)
        findings.push_back(std::move(violation));
    }
    const bool has_all = for_each_cause(outcome_, [&](const std::string& cause, const auto& make_finding) {
      if (causes.insert(cause).second) findings.push_back(make_finding());
      return true;
    });
    if (!has_all) warn_of_more_ends();
  } catch (const LimitReached&) {
    warn("findings-cut-short", "A limit cut the list of findings short.");
  }
  if (findings.empty() || worst.verdict == Verdict::Starvation) findings = {worst};
  if (!outcome_.coverage.is_exhaustive) return findings;
  if (worst.verdict == Verdict::Unreachable) findings.clear();
  for (Finding& unreached : exploration != nullptr ? exploration->unreached() : listed(Verdict::Unreachable))
    findings.push_back(std::move(unreached));
  return findings;
}

}  // namespace unwedge
