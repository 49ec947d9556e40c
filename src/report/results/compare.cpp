#include "report/results/compare.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/lower_case.h"
#include "base/phrases.h"
#include "report/results/check.h"
#include "report/results/documents.h"
#include "report/results/parts.h"

namespace unwedge::report {
namespace {

std::string scenario_name(const Comparison& comparison) {
  return comparison.scenario.value_or("(whole file)");
}

/// The result that the reader needs in full: what the proposal gets wrong, or else what it puts right.
const CheckResult* result_to_show(const Comparison& comparison) {
  if (!comparison.proposal) return nullptr;
  if (comparison.proposal->verdict != Verdict::Ok) return &*comparison.proposal;
  return comparison.baseline && comparison.baseline->verdict != Verdict::Ok ? &*comparison.baseline : nullptr;
}

/// The proposal's warnings, less those that a doubt about the same thing puts more exactly.
std::vector<Warning> other_warnings(const Comparison& comparison) {
  std::vector<Warning> warnings = comparison.proposal->warnings;
  std::erase_if(warnings, [&](const Warning& warning) {
    return std::ranges::any_of(comparison.doubts, [&](const Warning& doubt) {
      return doubt.code == warning.code && doubt.location == warning.location;
    });
  });
  return warnings;
}

/// A scenario that passes on both sides with nothing to remark on needs only its row of the summary.
bool has_details(const Comparison& comparison) {
  return result_to_show(comparison) != nullptr || !comparison.doubts.empty() ||
         (comparison.proposal && (!comparison.proposal->warnings.empty() || comparison.proposal->stats));
}

std::string compare_conclusion(const CompareReport& report) {
  if (report.fails()) return "The proposal does not hold.";
  if (!report.holds()) return "Undecided: a limit ended a check of the proposal. This is not a pass.";
  const bool is_doubted = std::ranges::any_of(
      report.scenarios, [](const Comparison& comparison) { return !comparison.doubts.empty(); });
  const auto has_luck = [&](Luck luck) {
    return std::ranges::any_of(
        report.scenarios, [&](const Comparison& comparison) { return comparison.proposal->luck == luck; });
  };
  const std::string luck = has_luck(Luck::Needed)       ? ", but not without luck"
                           : has_luck(Luck::NotChecked) ? ", but luck was not checked in all"
                                                        : "";
  const std::string ok = "The proposal is ok in every scenario" + luck;
  if (!is_doubted) return ok + ".";
  return ok + (luck.empty() ? ", but read" : ". Read") + " the doubts: it may pass for the wrong reason.";
}

Table summary_table(const CompareReport& report) {
  const auto verdict = [](const std::optional<CheckResult>& result) {
    return result ? badge(status_of(*result)) : "-";
  };
  Table table{{"Scenario", "Baseline", "Proposal", "Outcome"}};
  for (const Comparison& comparison : report.scenarios) {
    std::string outcome = name_of(comparison.outcome());
    if (comparison.proposal) {
      const std::size_t warnings = other_warnings(comparison).size();
      if (!comparison.doubts.empty()) outcome += ", " + counted(comparison.doubts.size(), "doubt");
      if (warnings > 0) outcome += ", " + counted(warnings, "warning");
    }
    table.rows.push_back(
        {scenario_name(comparison), verdict(comparison.baseline), verdict(comparison.proposal), outcome});
  }
  return table;
}

Section side_section(const std::string& side, const CheckResult& result) {
  Section section = section_of(result);
  section.title = in_terminal(side + ": ") + section.title + on_page(" (" + lower_case(side) + ")");
  return section;
}

Section details_of(const Comparison& comparison) {
  List doubts;
  for (const Warning& doubt : comparison.doubts) {
    doubts.items.push_back(
        {.text = warning_text(doubt), .label = in_terminal("doubt: ") + on_page(strong("Doubt:") + " ")});
  }
  Blocks blocks{page_only({doubts})};
  if (comparison.baseline && result_to_show(comparison) == &*comparison.baseline)
    blocks.emplace_back(side_section("Baseline", *comparison.baseline));
  if (comparison.proposal) {
    CheckResult proposal = *comparison.proposal;
    proposal.warnings = other_warnings(comparison);
    blocks.emplace_back(side_section("Proposal", proposal));
    if (!proposal.findings.empty() && !comparison.doubts.empty()) blocks.emplace_back(BlankLine());
  }
  blocks.push_back(terminal_only({std::move(doubts)}));
  const std::string title = scenario_name(comparison) + ": " + name_of(comparison.outcome());
  return {in_terminal("== ") + title + in_terminal(" =="), std::move(blocks), Section::Frame::Open};
}

}  // namespace

std::string name_of(Comparison::Outcome outcome) {
  constexpr std::array<const char*, 7> kNames = {"fixed",   "still broken", "newly broken", "unchanged",
                                                 "missing", "added",        "undecided"};
  return kNames[static_cast<std::size_t>(outcome)];
}

Document document_of(const CompareReport& report) {
  const std::string title = report.proposal + ", against " + report.baseline;
  if (!report.errors.empty())
    return {title, {page_only({Section{title, {errors_of(report.errors)}, Section::Frame::Open}})}};
  const Table summary = summary_table(report);
  const Paragraph answer = headline_of(compare_conclusion(report));
  Blocks blocks{page_only({Section{title, {answer, summary}, Section::Frame::Open}})};
  for (const Comparison& comparison : report.scenarios) {
    if (has_details(comparison)) blocks.emplace_back(details_of(comparison));
  }
  blocks.push_back(terminal_only({Section{"== Summary =="}, Section{title, {summary}}, answer}));
  return {title, std::move(blocks)};
}

}  // namespace unwedge::report
