#include "explain/explainer.h"

#include <algorithm>
#include <set>

#include "explain/end_account.h"
#include "explain/narrate.h"
#include "explain/no_return.h"
#include "explain/workarounds.h"
#include "report/phrases.h"
#include "system/describe.h"
#include "system/replay.h"

namespace unwedge {
namespace {

/// The first part of a false conjunction that is false, looking into `def`s.
ExprId false_part(const Expressions& expressions, ExprId condition, const State& state) {
  const Expr& expr = expressions[condition];
  if (expr.op != Op::And && expr.op != Op::Named) return condition;
  const auto is_false = [&](ExprId part) { return evaluate(expressions, part, state) == 0; };
  return false_part(expressions, *std::ranges::find_if(expr.operands, is_false), state);
}

}  // namespace

Explainer::Explainer(Exploration& exploration, unsigned threads, Depth depth,
                     std::vector<report::Warning>& warnings)
    : exploration_(exploration),
      system_(exploration.system()),
      threads_(threads),
      depth_(depth),
      warnings_(warnings),
      writes_(system_),
      own_steps_(without_faults(system_)) {}

void Explainer::warn(std::string code, std::string message) {
  if (std::ranges::count(warnings_, code, &report::Warning::code) == 0) {
    warnings_.push_back({std::move(code), std::move(message)});
  }
}

report::Finding Explainer::explain(const Finding& finding) {
  report::Finding told = narrate(system_, finding);
  try {
    if (finding.verdict == Verdict::Unreachable) told.unmet = told.property->condition;
    if (finding.verdict == Verdict::Violation) explain_violation(finding, told);
    if (finding.verdict == Verdict::Starvation) explain_starvation(finding, told);
    if (finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock)
      explain_end(finding, told);
  } catch (const LimitReached&) {
    prospects_.reset();
    const report::Warning warning = explanation_cut_short();
    warn(warning.code, warning.message);
  }
  return told;
}

void Explainer::explain_violation(const Finding& finding, report::Finding& told) {
  const State last = replay(system_, *finding.path).back();
  const ExprId part = false_part(system_.expressions, system_.properties[*finding.property].condition, last);
  told.unmet = describe_condition(system_, system_.expressions, part);
}

void Explainer::explain_starvation(const Finding& finding, report::Finding& told) {
  explain_violation(finding, told);
  const auto is_new = [&](const Edge& edge) {
    return system_.steps[edge.step].kind != Step::Kind::Branch &&
           std::ranges::count(finding.loop, edge.step) == 0;
  };
  // Slicing may have forgotten values that the real state still has, so the loop is entered as it was found.
  const System& searched = exploration_.model()->system();
  const auto way_out = exploration_.graph().shortest_walk(
      exploration_.space()->find(replay(searched, *finding.path).back()), [](StateId) { return true; },
      [&](const Edge& edge) { return exploration_.ends()->is_good(edge.to) && is_new(edge); });
  if (way_out) told.needs_luck = {system_.steps[std::ranges::find_if(*way_out, is_new)->step].name};
}

const std::shared_ptr<const Model>& Explainer::plain_model() {
  if (!plain_model_)
    plain_model_ = std::make_shared<const Model>(own_steps_, Reductions(), exploration_.budget());
  return plain_model_;
}

Hang Explainer::hang_of(const Finding& finding) {
  const State entry = replay(system_, *finding.path).back();
  if (exploration_.reductions() != Reductions())
    return {plain_model(), entry, threads_, exploration_.budget()};
  const StateId id = exploration_.space()->find(entry);
  const Ends& ends = *exploration_.ends();
  return {exploration_,
          *std::ranges::find_if(ends.all(), [&](const End& end) { return ends.members(end).front() == id; })};
}

template <class Visit>
void Explainer::for_each_cause(Exploration& exploration, Visit visit) {
  // After reductions, each end takes searches of its own to make whole.
  constexpr std::size_t kMostReducedEnds = 300;
  const bool is_reduced = exploration.reductions() != Reductions();
  std::size_t count = 0;
  for (const End& end : exploration.ends()->all()) {
    if (end.verdict == Verdict::Ok) return;
    if (is_reduced && ++count > kMostReducedEnds) {
      warn("ends-not-compared",
           "There are many ways to hang, and only the nearest were compared for their causes.");
      return;
    }
    const Hang hang = is_reduced ? hang_of(exploration.finding_in(end)) : Hang(exploration, end);
    if (!visit(end, hang.cause(writes_))) return;
  }
}

void Explainer::explain_end(const Finding& finding, report::Finding& told) {
  const Hang hang = hang_of(finding);
  tell_end(system_, hang, *finding.path, writes_, told);
  if (hang.verdict() == Verdict::Deadlock && finding.path->steps.empty()) {
    warn("stuck-from-the-start",
         "The system is stuck from the start. If the goal counts on a fault, such as a reboot, note that a "
         "fault may never happen: make the trigger a step of the scenario instead.");
  }
  if (depth_ == Depth::Waits || !exploration_.is_exhaustive()) return;

  if (!prospects_) prospects_.emplace(exploration_, threads_);
  told.point_of_no_return = find_point_of_no_return(system_, *finding.path, *prospects_);
  told.certainty = certainty(hang, *finding.path);
  Workarounds workarounds = find_workarounds(exploration_, hang, threads_);
  told.workarounds = std::move(workarounds.found);
  told.remedies_tried = workarounds.has_remedies && workarounds.all_tried;
  if (!workarounds.all_tried)
    warn("remedies-not-tried", "Some remedies were not tried: the search was too large.");
}

report::Certainty Explainer::certainty(const Hang& hang, const Path& path) {
  if (system_.allowances.empty()) {
    return has_good_end(*exploration_.ends()) ? report::Certainty::SomeOrderings : report::Certainty::Always;
  }
  Exploration faultless(own_steps_,
                        {.threads = threads_, .reductions = exploration_.reductions(), .keep_going = true},
                        exploration_.budget());
  faultless.require_complete();
  if (std::ranges::any_of(path.steps, [&](StepId step) { return !system_.steps[step].is_own(); })) {
    // This way to the hang has a fault in it, but a longer one may not.
    const std::string cause = hang.cause(writes_);
    bool needs_fault = true;
    for_each_cause(faultless,
                   [&](const End&, const std::string& other) { return needs_fault = other != cause; });
    if (needs_fault) return report::Certainty::AfterFault;
  }
  return has_good_end(*faultless.ends()) ? report::Certainty::SomeOrderings : report::Certainty::Always;
}

std::vector<Finding> Explainer::distinct_findings() {
  const std::optional<Finding>& worst = exploration_.finding();
  if (!worst) return {};
  if (worst->verdict == Verdict::Invalid) return {*worst};

  std::vector<Finding> findings;
  std::set<std::string> causes;
  try {
    for (Finding& violation : exploration_.violations()) {
      if (causes.insert("invariant " + without_indexes(system_.properties[*violation.property].name))
              .second) {
        findings.push_back(std::move(violation));
      }
    }
    if (exploration_.ends() != nullptr) {
      for_each_cause(exploration_, [&](const End& end, const std::string& cause) {
        if (causes.insert(cause).second) findings.push_back(exploration_.finding_in(end));
        return true;
      });
    }
  } catch (const LimitReached&) {
    warn("findings-cut-short", "A limit cut the list of findings short.");
  }
  if (findings.empty() || worst->verdict == Verdict::Starvation) findings = {*worst};
  if (!exploration_.is_exhaustive()) return findings;
  if (worst->verdict == Verdict::Unreachable) findings.clear();
  for (Finding& unreached : exploration_.unreached()) findings.push_back(std::move(unreached));
  return findings;
}

}  // namespace unwedge
