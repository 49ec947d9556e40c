#include "report/phrases.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/phrases.h"
#include "report/proofs.h"

namespace unwedge::report {
namespace {

/// Such as "It is ok with any one fault; 2 or more are undecided."
std::string stages_sentence(const CheckResult& result) {
  const std::optional<std::int64_t> covered = result.incomplete->ok_with_faults;
  std::int64_t allowed = 0;
  for (const AllowedFault& fault : result.faults) allowed += fault.max;
  if (!covered || *covered >= allowed) return "";
  const std::string passes = *covered == 0   ? "no fault"
                             : *covered == 1 ? "any one fault"
                                             : fmt::format("any {} faults", *covered);
  const std::string open = allowed == 1              ? "the one that is allowed is"
                           : *covered + 1 == allowed ? fmt::format("all {} together are", allowed)
                                                     : fmt::format("{} to {} are", *covered + 1, allowed);
  return fmt::format(" It is ok with {}; {} undecided.", passes, open);
}

}  // namespace

std::string exact_states(const CheckResult& result) {
  return result.states_exact.empty() ? std::to_string(result.states) : result.states_exact;
}

std::string states_phrase(const CheckResult& result) {
  constexpr std::size_t kMostDigits = 18;
  const std::string digits = exact_states(result);
  if (digits.size() > kMostDigits)
    return fmt::format("{}.{} × 10^{} states", digits[0], digits[1], digits.size() - 1);
  return counted(result.states, "state");
}

std::string assignments(const std::vector<Binding>& bindings) {
  std::vector<std::string> parts;
  parts.reserve(bindings.size());
  for (const Binding& binding : bindings) parts.push_back(binding.name + " = " + to_text(binding.value));
  return listed(parts);
}

std::string subject(const CheckResult& result) {
  std::string text = result.file;
  if (result.scenario) text += ", scenario " + *result.scenario;
  std::vector<Binding> changed;
  for (const OptionValue& option : result.options) {
    if (!option.is_default) changed.push_back({option.name, option.value});
  }
  if (result.timed) text += ", timed";
  return changed.empty() ? text : text + ", with " + assignments(changed);
}

std::vector<std::string> coverage(const CheckResult& result) {
  std::vector<std::string> properties;
  properties.reserve(result.properties.size());
  for (const PropertyRef& property : result.properties)
    properties.push_back(property.kind + " " + property.name);
  std::vector<std::string> faults;
  faults.reserve(result.faults.size());
  for (const AllowedFault& fault : result.faults) {
    faults.push_back(fmt::format("{} (at most {})", fault.name, fault.max));
  }
  std::vector<std::string> lines{fmt::format("Checked {} over {}{}.", listed(properties, 8),
                                             states_phrase(result),
                                             result.timed           ? ", with the declared durations"
                                             : result.weak_fairness ? ", under weak fairness"
                                                                    : "")};
  if (!result.proofs.empty()) {
    lines = proof_sentences(result);
    if (result.weak_fairness) lines.emplace_back("Fairness: weak.");
  }
  if (!result.options.empty()) {
    lines.push_back(fmt::format("Options: {}.", assignments({result.options.begin(), result.options.end()})));
  }
  lines.push_back(fmt::format("Faults: {}.", faults.empty() ? "none allowed" : listed(faults)));
  return lines;
}

std::string limit_sentence(const CheckResult& result) {
  if (!result.proofs.empty()) return open_sentence(result);
  const Incomplete& incomplete = *result.incomplete;
  std::string covered = fmt::format("checking {} of the {} found, up to {} from the start",
                                    counted(incomplete.expanded, "state"), states_phrase(result),
                                    counted(result.depth, "step"));
  if (result.engine == EngineKind::Symbolic) covered = "covering " + states_phrase(result);
  if (result.engine == EngineKind::Runs) covered = "runs of " + counted(result.states, "step");
  return fmt::format("{} after {}. This is not a pass.{}{}", stopped_by(incomplete.limit), covered,
                     stages_sentence(result), incomplete.advice.empty() ? "" : " " + incomplete.advice);
}

std::string headline(const Explanation& finding) {
  if (finding.verdict == Verdict::Invalid) return "The spec is invalid: " + finding.error->message + ".";
  const PropertyRef& property = *finding.property;
  const bool is_goal = property.kind == "goal";
  switch (finding.verdict) {
    case Verdict::Violation:
      return fmt::format("The invariant {} can be broken.", property.name);
    case Verdict::Deadlock:
      return is_goal ? fmt::format("The system can hang with the goal {} unmet.", property.name)
                     : fmt::format("The system can hang so that {} never happens again.", property.name);
    case Verdict::Livelock:
      return fmt::format("The goal {} can be met and undone again for ever.", property.name);
    case Verdict::Starvation:
      return fmt::format("{} {} takes luck: a loop can repeat for ever without {}.",
                         is_goal ? "The goal" : "The condition", property.name, is_goal ? "settling" : "it");
    default:
      return fmt::format("No state satisfies {}.", property.name);
  }
}

std::string certainty_sentence(const Explanation& finding) {
  if (!finding.certainty) return "";
  if (*finding.certainty == Certainty::Always) return "It always happens, whatever the ordering.";
  if (*finding.certainty == Certainty::SomeOrderings) return "It happens on some orderings.";
  const auto& point = finding.point_of_no_return;
  if (point && point->index && finding.trace[*point->index].kind == TraceStep::Kind::Fault) {
    return fmt::format("It happens only after a fault, and is certain once {} has happened.",
                       finding.trace[*point->index].name);
  }
  return point && point->index
             ? "It happens only after a fault, and then on some orderings."
             : "It happens only after a fault; without one, the system hangs in another way.";
}

std::string wait_phrase(const Wait& wait) {
  std::string text = (wait.runs_in_vain ? "runs in vain, and waits for " : "waits for ") + wait.waits_for;
  if (wait.kind == Wait::Kind::Order) text += ", earlier in its process";
  if (wait.kind == Wait::Kind::Timing) text += ", never true at that point";
  return context_text(wait).empty() ? text : fmt::format("{} ({})", text, context_text(wait));
}

std::string dead_end_sentence(const DeadEnd& dead_end) {
  return fmt::format("It needs {}, and {}.", dead_end.condition, dead_end.reason);
}

std::string no_return_sentence(const Explanation& finding) {
  const PointOfNoReturn& point = *finding.point_of_no_return;
  if (!point.index) return "From the start: no ordering reaches a good end.";
  const TraceStep& step = finding.trace[*point.index];
  const std::string text = fmt::format("Step {}, {}.", *point.index + 1, step.name);
  if (!point.safe_after.empty())
    return fmt::format("{} It came too early: in the lucky ordering it is safe only after {}.", text,
                       point.safe_after);
  if (point.instead.empty()) return text + " Until then all was well.";
  return fmt::format("{} Had {}{} run first, a good end would have stayed within reach.", text,
                     point.instead.size() > 1 ? "one of " : "", listed(point.instead, 4));
}

std::string remedy_names(const Workaround& workaround) {
  if (workaround.remedies.size() == 1) return workaround.remedies[0].name;
  return fmt::format("{}, then {}{}", workaround.remedies[0].name, workaround.remedies[1].name,
                     workaround.wait_between ? " once it hangs again" : " at once");
}

std::string effect_phrase(const Workaround& workaround) {
  if (workaround.effect == Workaround::Effect::Cures) return "cures it";
  if (workaround.effect == Workaround::Effect::Unsticks) {
    return workaround.recurs_after_fault ? "only unsticks it: a hang can recur after another fault"
                                         : "only unsticks it: a hang can recur";
  }
  return fmt::format("is unsafe: it gets the system out, but {} can then break", workaround.breaks);
}

std::vector<std::string> step_names(const std::vector<TraceStep>& steps) {
  std::vector<std::string> names;
  for (const TraceStep& step : steps) {
    if (step.kind != TraceStep::Kind::Test) names.push_back(step.name);
  }
  return names;
}

}  // namespace unwedge::report
