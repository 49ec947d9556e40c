#include "report/captions.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/phrases.h"
#include "report/phrases.h"
#include "report/proofs.h"

namespace unwedge::report {

std::string summary_sentence(const CheckResult& result) {
  if (!result.findings.empty()) return headline(result.findings.front());
  return result.verdict == Verdict::Ok ? "Every property holds." : "The check did not finish.";
}

std::string step_caption(const TraceStep& step) {
  if (step.kind != TraceStep::Kind::Test) return step.description;
  return step.description + (step.outcome ? "? yes" : "? no");
}

std::string_view step_tag(const TraceStep& step) {
  return step.kind == TraceStep::Kind::Step || step.kind == TraceStep::Kind::Test ? "" : name_of(step.kind);
}

std::vector<TraceStep> without_resets(const Explanation& finding) {
  constexpr std::string_view kWake = ".wake";
  std::vector<TraceStep> trace = finding.trace;
  std::map<std::string, Scalar> start;
  for (const Binding& binding : finding.start) start.emplace(binding.name, binding.value);
  std::map<std::string, std::set<std::string>> changed_locals;  // By the reconciler's name, with its dot.
  for (TraceStep& step : trace) {
    if (step.name.ends_with(kWake))
      changed_locals.try_emplace(step.name.substr(0, step.name.size() - kWake.size() + 1));
    for (auto& [prefix, changed] : changed_locals) {
      const auto is_local = [&prefix = prefix](const Binding& change) {
        return change.name.starts_with(prefix);
      };
      for (const Binding& change : step.changes) {
        if (!is_local(change)) continue;
        changed.insert(change.name);
        if (start[change.name] == change.value) changed.erase(change.name);
      }
      if (changed.empty()) std::erase_if(step.changes, is_local);
    }
  }
  return trace;
}

std::optional<std::size_t> no_return_index(const Explanation& finding) {
  return finding.point_of_no_return ? finding.point_of_no_return->index : std::nullopt;
}

std::vector<TraceStep> repeated_steps(const Explanation& finding) {
  std::vector<TraceStep> steps = finding.repeats;
  if (finding.verdict != Verdict::Starvation && !step_names(steps).empty()) {
    std::erase_if(steps, [](const TraceStep& step) { return step.kind == TraceStep::Kind::Test; });
  }
  return steps;
}

std::vector<Captioned> aftermath_parts(const Explanation& finding) {
  std::vector<Captioned> parts;
  // If the explanation was cut short, what happens next is not known.
  const bool is_end_known = !finding.repeats.empty() || !finding.unmet.empty();
  if (is_end_known && (finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock)) {
    std::vector<std::string> names = step_names(finding.repeats);
    if (names.empty() && !finding.repeats.empty()) names.push_back(finding.repeats.front().name);
    parts.push_back(
        {names.empty() ? "Then nothing more can happen." : "Then, for ever: ", listed(names, 12)});
  }
  if (!finding.undone_by.empty()) parts.push_back({"The goal is undone by: ", listed(finding.undone_by, 8)});
  if (!finding.needs_luck.empty())
    parts.push_back({"A way out, but enabled only now and then: ", listed(finding.needs_luck, 8)});
  return parts;
}

std::vector<std::string> aftermath(const Explanation& finding) {
  std::vector<std::string> sentences;
  for (const auto& [caption, list] : aftermath_parts(finding))
    sentences.push_back(list.empty() ? caption : fmt::format("{}{}.", caption, list));
  return sentences;
}

std::string also_blocked_sentence(const Explanation& finding) {
  std::vector<std::string> names;
  names.reserve(finding.also_blocked.size());
  for (const Wait& wait : finding.also_blocked) names.push_back(wait.name);
  return names.empty() ? "" : fmt::format("Also blocked: {}.", listed(names, 6));
}

std::string property_caption(const PropertyRef& property) {
  return fmt::format("{} {}: {}", property.kind, property.name, property.condition);
}

std::string warning_caption(const Warning& warning) {
  return warning.location ? fmt::format("{} ({})", warning.message, file_and_line(*warning.location))
                          : warning.message;
}

std::string witness_phrase(const WitnessTrace& witness) {
  return fmt::format("{} is reached {}{}", witness.property,
                     witness.trace.empty() ? "at the start" : "by: ", listed(step_names(witness.trace), 12));
}

std::string stats_phrase(const CheckResult& result) {
  const Stats& stats = *result.stats;
  const std::string time = fmt::format(
      "{:.3f}s on {}{}", stats.seconds, counted(stats.threads, "thread"),
      stats.luck_seconds >= 0.001 ? fmt::format(", of which {:.3f}s for luck", stats.luck_seconds) : "");
  if (result.engine == EngineKind::Runs)
    return fmt::format("runs of {} in all, {}", counted(result.states, "step"), time);
  const std::string states = fmt::format("{} of {}", states_phrase(result), counted(stats.state_bits, "bit"));
  if (result.engine == EngineKind::Symbolic) return fmt::format("{}, as decision diagrams, {}", states, time);
  return fmt::format("{}, depth {}, {}, {}", states, result.depth, counted(stats.ends, "end"), time);
}

std::string reduction_phrase(const ReductionNote& reduction) {
  return (reduction.applied ? "" : "not applied: ") + reduction.note;
}

std::string finding_title(const CheckResult& result, std::size_t index) {
  if (result.findings.size() == 1 && !result.incomplete) return "";
  return fmt::format("Finding {} of {}{}: {}", index + 1, result.findings.size(),
                     result.incomplete ? " so far" : "", name_of(result.findings[index].verdict));
}

std::vector<std::string> closing_facts(const CheckResult& result) {
  std::vector<std::string> facts;
  if (result.verdict == Verdict::Ok || !result.proofs.empty()) facts = coverage(result);
  for (const WitnessTrace& witness : result.witnesses) facts.push_back(witness_phrase(witness) + ".");
  if (!result.stats) return facts;
  const std::vector<std::string>& unfired = result.stats->unfired_steps;
  facts.push_back(stats_phrase(result) + "." +
                  (unfired.empty() ? "" : " Never fired: " + listed(unfired) + "."));
  for (const ReductionNote& reduction : result.stats->reductions)
    facts.push_back(fmt::format("{}: {}.", reduction.name, reduction_phrase(reduction)));
  return facts;
}

}  // namespace unwedge::report
