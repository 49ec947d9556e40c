#include "explain/explainer.h"

#include <algorithm>
#include <set>

#include "explain/narrate.h"
#include "explain/waits.h"
#include "explain/workarounds.h"
#include "report/phrases.h"
#include "system/describe.h"
#include "system/replay.h"

namespace unwedge {
namespace {

template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

std::vector<std::string> names_of(const System& system, const std::vector<StepId>& steps) {
  std::vector<std::string> names;
  for (const StepId step : steps) add_once(names, system.steps[step].name);
  return names;
}

std::vector<report::Wait> told_of(const std::vector<ClaimedWait>& waits) {
  std::vector<report::Wait> told;
  told.reserve(waits.size());
  for (const ClaimedWait& wait : waits) told.push_back(wait.told);
  return told;
}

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
      writes_(system_) {}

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
    warn("explanation-cut-short", "A limit cut the explanation short. The finding and its trace stand.");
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
  const auto way_out = exploration_.graph().shortest_walk(
      exploration_.space()->find(replay(system_, *finding.path).back()), [](StateId) { return true; },
      [&](const Edge& edge) { return exploration_.ends()->is_good(edge.to) && is_new(edge); });
  if (way_out) told.needs_luck = {system_.steps[std::ranges::find_if(*way_out, is_new)->step].name};
}

const End& Explainer::end_entered_by(const Finding& finding) const {
  const StateId entry = exploration_.space()->find(replay(system_, *finding.path).back());
  const Ends& ends = *exploration_.ends();
  return *std::ranges::find_if(ends.all(),
                               [&](const End& end) { return ends.members(end).front() == entry; });
}

void Explainer::explain_end(const Finding& finding, report::Finding& told) {
  const End& end = end_entered_by(finding);
  for (const StepId step : steps_within(end)) told.repeats.push_back(narrate(system_, step));
  if (end.verdict == Verdict::Deadlock) {
    Waits waits =
        explain_waits(*exploration_.space(), exploration_.ends()->members(end), writes_, end.property);
    told.unmet = std::move(waits.unmet);
    told.lead_in = told_of(waits.lead_in);
    told.cycle = told_of(waits.cycle);
    told.dead_end = std::move(waits.dead_end);
    told.also_blocked = told_of(waits.also_blocked);
  } else {
    told.unmet = told.property->condition;
    told.undone_by = names_of(system_, steps_undoing_goal(end));
  }
  if (end.verdict == Verdict::Deadlock && finding.path->steps.empty()) {
    warn("stuck-from-the-start",
         "The system is stuck from the start. If the goal counts on a fault, such as a reboot, note that a "
         "fault may never happen: make the trigger a step of the scenario instead.");
  }
  if (depth_ == Depth::Waits || !exploration_.is_exhaustive()) return;

  if (!prospects_) prospects_.emplace(exploration_.graph(), *exploration_.ends());
  told.point_of_no_return = point_of_no_return(*finding.path);
  told.certainty = certainty(end, *finding.path);
  Workarounds workarounds = find_workarounds(exploration_, end, threads_);
  told.workarounds = std::move(workarounds.found);
  told.remedies_tried = workarounds.has_remedies && workarounds.all_tried;
  if (!workarounds.all_tried)
    warn("remedies-not-tried", "Some remedies were not tried: the search was too large.");
}

std::vector<StepId> Explainer::steps_within(const End& end) {
  std::vector<StepId> steps;
  Table<StepId, bool> listed(system_.steps.size());
  for (const StateId state : exploration_.ends()->members(end)) {
    for (const Edge& edge : exploration_.graph().edges(state)) {
      if (!exploration_.graph().is_own(edge) || listed[edge.step]) continue;
      listed[edge.step] = true;
      steps.push_back(edge.step);
    }
  }
  return steps;
}

std::vector<StepId> Explainer::steps_undoing_goal(const End& end) {
  const std::span<const StateId> members = exploration_.ends()->members(end);
  const std::vector<bool> is_met = exploration_.space()->evaluate(members)[end.property];
  std::set<StepId> steps;
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (!is_met[index]) continue;
    for (const Edge& edge : exploration_.graph().edges(members[index])) {
      if (exploration_.graph().is_own(edge) &&
          !is_met[std::ranges::lower_bound(members, edge.to) - members.begin()]) {
        steps.insert(edge.step);
      }
    }
  }
  return {steps.begin(), steps.end()};
}

report::PointOfNoReturn Explainer::point_of_no_return(const Path& path) {
  const std::vector<State> states = replay(system_, path);
  for (std::size_t index = path.steps.size(); index-- > 0;) {
    const StateId before = exploration_.space()->find(states[index]);
    if (!prospects_->can_end_well(before)) continue;
    const std::span<const Edge> enabled = exploration_.graph().edges(before);
    std::vector<StepId> instead;
    for (const Edge edge : std::vector(enabled.begin(), enabled.end())) {
      if (exploration_.graph().is_own(edge) && edge.to != before && prospects_->can_end_well(edge.to)) {
        instead.push_back(edge.step);
      }
    }
    return {index, names_of(system_, instead),
            narrate(system_, Path{states[index], prospects_->lucky_walk(before)})};
  }
  return {};
}

report::Certainty Explainer::certainty(const End& end, const Path& path) {
  const Ends& ends = *exploration_.ends();
  if (std::ranges::any_of(path.steps, [&](StepId step) { return !system_.steps[step].is_own(); })) {
    // The shortest way to this hang has a fault in it, but a longer one may not.
    const std::vector<bool> reached = reached_without_faults(exploration_.graph());
    const std::string cause = cause_of(end);
    if (std::ranges::none_of(ends.all(), [&](const End& other) {
          return other.verdict == end.verdict && reached[ends.members(other).front().index] &&
                 cause_of(other) == cause;
        })) {
      return report::Certainty::AfterFault;
    }
  }
  for (std::size_t start = 0; start < exploration_.space()->starts(); ++start) {
    if (prospects_->can_end_well(StateId(start))) return report::Certainty::SomeOrderings;
  }
  return report::Certainty::Always;
}

std::string Explainer::cause_of(const End& end) {
  if (end.verdict == Verdict::Deadlock) {
    return explain_waits(*exploration_.space(), exploration_.ends()->members(end), writes_, end.property)
        .cause();
  }
  return "undone by " + without_indexes(system_.steps[steps_undoing_goal(end).front()].name);
}

std::vector<Finding> Explainer::distinct_findings() {
  const std::optional<Finding>& worst = exploration_.finding();
  if (!worst) return {};
  if (worst->verdict == Verdict::Invalid) return {*worst};

  std::vector<Finding> findings;
  std::set<std::string> causes;
  for (Finding& violation : exploration_.violations()) {
    if (causes.insert("invariant " + without_indexes(system_.properties[*violation.property].name)).second) {
      findings.push_back(std::move(violation));
    }
  }
  try {
    if (const Ends* ends = exploration_.ends()) {
      for (const End& end : ends->all()) {
        if (end.verdict != Verdict::Ok && causes.insert(cause_of(end)).second) {
          findings.push_back(exploration_.finding_in(end));
        }
      }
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
