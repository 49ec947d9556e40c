#include "report/results/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/phrases.h"
#include "report/document/renderers.h"
#include "report/results/documents.h"
#include "report/results/finding.h"
#include "report/results/parts.h"
#include "report/results/phrases.h"
#include "report/results/provenance.h"
#include "report/results/steps.h"

namespace unwedge::report {
namespace {

// About two lines of each.
constexpr std::size_t kMostPropertiesNamed = 8;
constexpr std::size_t kMostWitnessSteps = 12;

Series findings_of(const CheckResult& result, bool folds_workarounds) {
  const std::size_t count = result.findings.size();
  Series series{"finding"};
  for (const Explanation& finding : result.findings) {
    if (count == 1 && !result.incomplete) return {"finding", {blocks_of(finding, folds_workarounds)}};
    const std::string title =
        fmt::format("Finding {} of {}{}", series.items.size() + 1, count, result.incomplete ? " so far" : "");
    series.items.push_back({Section{title, blocks_of(finding, folds_workarounds), Section::Frame::Open,
                                    status_of(finding.verdict)}});
  }
  return series;
}

/// A sentence for each proof, or else one for all that was checked.
std::vector<std::string> property_sentences(const CheckResult& result) {
  std::vector<std::string> sentences;
  sentences.reserve(result.proofs.size());
  for (std::size_t index = 0; index < result.proofs.size(); ++index) {
    const ProofOutcome& proof = result.proofs[index];
    sentences.push_back(fmt::format("{} {}: {}{} {}.", result.properties[index].kind, proof.property,
                                    name_of(proof.status),
                                    proof.status == ProofOutcome::Status::Open ? ";" : "", proof.method));
  }
  if (!sentences.empty()) return sentences;
  std::vector<std::string> names;
  names.reserve(result.properties.size());
  for (const PropertyRef& property : result.properties) names.push_back(property.kind + " " + property.name);
  return {fmt::format("Checked {} over {}{}.", listed(names, kMostPropertiesNamed), states_phrase(result),
                      result.timed           ? ", with the declared durations"
                      : result.weak_fairness ? ", under weak fairness"
                                             : "")};
}

std::vector<std::string> setting_sentences(const CheckResult& result) {
  std::vector<std::string> faults;
  faults.reserve(result.faults.size());
  for (const AllowedFault& fault : result.faults) {
    faults.push_back(fmt::format("{} (at most {})", fault.name, fault.max));
  }
  std::vector<std::string> lines;
  if (!result.proofs.empty() && result.weak_fairness) lines.emplace_back("Fairness: weak.");
  if (!result.options.empty()) {
    lines.push_back(fmt::format("Options: {}.", assignments({result.options.begin(), result.options.end()})));
  }
  lines.push_back(fmt::format("Faults: {}.", faults.empty() ? "none allowed" : listed(faults)));
  return lines;
}

/// Unless it is a pass, a terminal shows only the proofs.
Section coverage_section(const CheckResult& result) {
  const bool is_ok = result.verdict == Verdict::Ok;
  List list;
  const auto add = [&](const Text& text) { list.items.push_back({is_ok ? text : on_page(text)}); };
  if (is_ok || !result.proofs.empty()) {
    list = list_of(property_sentences(result));
    for (const std::string& sentence : setting_sentences(result)) add(sentence);
  }
  for (const WitnessTrace& witness : result.witnesses) {
    add(fmt::format("{} is reached {}{}", witness.property, witness.trace.empty() ? "at the start" : "by: ",
                    listed(step_names(witness.trace), kMostWitnessSteps)) +
        on_page("."));
  }
  if (list.items.empty()) return {};
  const bool follows_finding = !result.proofs.empty() && !result.findings.empty();
  return {follows_finding ? "Properties" : on_page("What was checked"), {std::move(list)}};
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

Section stats_section(const CheckResult& result) {
  List list{{{.text = stats_phrase(result), .label = in_terminal("stats: ")}}};
  for (const ReductionNote& reduction : result.stats->reductions)
    list.items.push_back(
        labelled(reduction.name + ":", (reduction.applied ? "" : "not applied: ") + reduction.note));
  const std::vector<std::string>& unfired = result.stats->unfired_steps;
  if (!unfired.empty()) list.items.push_back(labelled("never fired:", listed(unfired)));
  return {on_page("Statistics"), {std::move(list)}};
}

/// Those that are not ok come first, and are the last to be cut.
Section overview_of(const std::vector<CheckResult>& results) {
  Table table{.header = {"Verdict", "Check", "Summary"}, .cut = Table::Cut::End};
  for (const Tone tone : {Tone::Bad, Tone::Warning, Tone::Good}) {
    for (const CheckResult& result : results) {
      const Status status = status_of(result);
      if ((result.verdict == Verdict::Ok ? status.tone : Tone::Bad) == tone)
        table.rows.push_back({status.word, subject(result), summary_sentence(result)});
    }
  }
  const auto lucky = std::ranges::count(results, Luck::Needed, &CheckResult::luck);
  return {
      fmt::format("{} of {} ok{}", std::ranges::count(results, Verdict::Ok, &CheckResult::verdict),
                  counted(results.size(), "check"), lucky > 0 ? fmt::format(", {} only by luck", lucky) : ""),
      {std::move(table)}};
}

}  // namespace

Section section_of(const CheckResult& result, bool folds_workarounds) {
  Blocks blocks;
  if (result.findings.empty()) {
    if (!result.description.empty()) blocks.push_back(page_only({Paragraph{result.description}}));
    blocks.push_back(page_only({headline_of(summary_sentence(result))}));
  }
  if (result.incomplete) blocks.emplace_back(caution(limit_sentence(result)));
  blocks.emplace_back(findings_of(result, folds_workarounds));
  blocks.emplace_back(coverage_section(result));
  if (!result.findings.empty() && (!result.warnings.empty() || result.stats))
    blocks.emplace_back(BlankLine());
  blocks.push_back(warnings_of(result.warnings));
  if (result.stats) blocks.emplace_back(stats_section(result));
  blocks.push_back(page_only({provenance_section(result)}));
  return {subject(result), std::move(blocks), Section::Frame::Open, status_of(result)};
}

std::string text_of(const CheckResult& result) {
  return render_text({.blocks = {section_of(result)}, .is_verbose = true});
}

Document document_of(const CheckReport& report) {
  Results results{.overview = overview_of(report.results)};
  for (const CheckResult& result : report.results) results.sections.push_back(section_of(result));
  Document document{"unwedge: " + counted(report.results.size(), "check"), {errors_of(report.errors)}};
  if (report.results.size() == 1)
    document.title = fmt::format("{}: {}", status_of(report.results[0]).word, subject(report.results[0]));
  document.blocks.emplace_back(std::move(results));
  return document;
}

}  // namespace unwedge::report
