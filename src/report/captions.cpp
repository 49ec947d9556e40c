#include "report/captions.h"

#include <fmt/core.h>

#include "report/phrases.h"
#include "report/proofs.h"

namespace unwedge::report {
namespace {

std::string witness_sentence(const Witness& witness) {
  return fmt::format("{} is reached {}{}.", witness.property,
                     witness.trace.empty() ? "at the start" : "by: ", listed(step_names(witness.trace), 12));
}

std::string stats_sentence(const Result& result) {
  const Stats& stats = *result.stats;
  return fmt::format("{} of {}, depth {}, {}, {:.3f}s on {}.{}", counted(result.states, "state"),
                     counted(stats.state_bits, "bit"), result.depth, counted(stats.ends, "end"),
                     stats.seconds, counted(stats.threads, "thread"),
                     stats.unfired_steps.empty() ? "" : " Never fired: " + listed(stats.unfired_steps) + ".");
}

}  // namespace

std::string summary_sentence(const Result& result) {
  if (!result.findings.empty()) return headline(result.findings.front());
  return result.verdict == Verdict::Ok ? "Every property holds." : "The check did not finish.";
}

std::string place(const Location& location) {
  return fmt::format("{}:{}", location.file, location.line);
}

std::string step_caption(const TraceStep& step) {
  if (step.kind != TraceStep::Kind::Test) return step.description;
  return step.description + (step.outcome ? "? yes" : "? no");
}

std::string_view step_tag(const TraceStep& step) {
  return step.kind == TraceStep::Kind::Step || step.kind == TraceStep::Kind::Test ? "" : name_of(step.kind);
}

std::optional<std::size_t> no_return_index(const Finding& finding) {
  return finding.point_of_no_return ? finding.point_of_no_return->index : std::nullopt;
}

std::vector<TraceStep> repeated_steps(const Finding& finding) {
  std::vector<TraceStep> steps = finding.repeats;
  if (finding.verdict != Verdict::Starvation && !step_names(steps).empty()) {
    std::erase_if(steps, [](const TraceStep& step) { return step.kind == TraceStep::Kind::Test; });
  }
  return steps;
}

std::vector<std::string> aftermath(const Finding& finding) {
  std::vector<std::string> sentences;
  const bool is_end_known = !finding.repeats.empty() || !finding.unmet.empty();
  if (is_end_known && (finding.verdict == Verdict::Deadlock || finding.verdict == Verdict::Livelock)) {
    std::vector<std::string> names;
    for (const TraceStep& step : repeated_steps(finding)) names.push_back(step.name);
    sentences.push_back(names.empty() ? "Then nothing more can happen."
                                      : fmt::format("Then, for ever: {}.", listed(names, 12)));
  }
  if (!finding.undone_by.empty()) {
    sentences.push_back(fmt::format("The goal is undone by: {}.", listed(finding.undone_by, 8)));
  }
  if (!finding.needs_luck.empty()) {
    sentences.push_back(
        fmt::format("A way out, but enabled only now and then: {}.", listed(finding.needs_luck, 8)));
  }
  return sentences;
}

std::string also_blocked_sentence(const Finding& finding) {
  std::vector<std::string> names;
  names.reserve(finding.also_blocked.size());
  for (const Wait& wait : finding.also_blocked) names.push_back(wait.name);
  return names.empty() ? "" : fmt::format("Also blocked: {}.", listed(names, 6));
}

std::string property_caption(const PropertyRef& property) {
  return fmt::format("{} {}: {}", property.kind, property.name, property.condition);
}

std::string warning_caption(const Warning& warning) {
  return warning.location ? fmt::format("{} ({})", warning.message, place(*warning.location))
                          : warning.message;
}

std::vector<std::string> closing_facts(const Result& result) {
  std::vector<std::string> facts;
  if (result.verdict == Verdict::Ok || !result.proofs.empty()) facts = coverage(result);
  for (const Witness& witness : result.witnesses) facts.push_back(witness_sentence(witness));
  if (result.stats) facts.push_back(stats_sentence(result));
  return facts;
}

}  // namespace unwedge::report
