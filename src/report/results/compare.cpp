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

/// A pass that is in doubt must not look like good news.
Status proposal_status(const Comparison& comparison) {
  Status status = status_of(*comparison.proposal);
  if (status.tone == Tone::Good && !comparison.doubts.empty()) status.tone = Tone::Warning;
  return status;
}

Table summary_table(const CompareReport& report) {
  Table table{{"Scenario", "Baseline", "Proposal", "Outcome"}};
  for (const Comparison& comparison : report.scenarios) {
    std::string outcome = name_of(comparison.outcome());
    if (comparison.proposal) {
      const std::size_t warnings = other_warnings(comparison).size();
      if (!comparison.doubts.empty()) outcome += ", " + counted(comparison.doubts.size(), "doubt");
      if (warnings > 0) outcome += ", " + counted(warnings, "warning");
    }
    table.rows.push_back({scenario_name(comparison),
                          comparison.baseline ? badge(status_of(*comparison.baseline)) : "-",
                          comparison.proposal ? badge(proposal_status(comparison)) : "-", outcome});
  }
  return table;
}

Section side_section(const std::string& side, Section section) {
  section.title = in_terminal(side + ": ") + section.title + on_page(" (" + lower_case(side) + ")");
  return section;
}

Blocks column_of(const std::string& side, std::optional<Section> result) {
  Section column{side, {}, Section::Frame::Open};
  if (result) {
    column.blocks.emplace_back(std::move(*result));
  } else {
    column.blocks.emplace_back(Paragraph{"The " + lower_case(side) + " has no such scenario."});
  }
  return {std::move(column)};
}

/// Both results in HTML. Elsewhere the baseline is shown only if the proposal puts it right.
SideBySide sides_of(const Comparison& comparison) {
  Blocks in_turn;
  std::optional<Section> before;
  std::optional<Section> after;
  if (comparison.baseline) {
    // Where the proposal removes the hang, how to work around it is a detail.
    before = section_of(*comparison.baseline, comparison.outcome() == Comparison::Outcome::Fixed);
    if (result_to_show(comparison) == &*comparison.baseline)
      in_turn.emplace_back(side_section("Baseline", *before));
  }
  if (comparison.proposal) {
    CheckResult proposal = *comparison.proposal;
    proposal.warnings = other_warnings(comparison);
    after = section_of(proposal);
    after->status = proposal_status(comparison);
    in_turn.emplace_back(side_section("Proposal", *after));
    if (!proposal.findings.empty() && !comparison.doubts.empty()) in_turn.emplace_back(BlankLine());
  }
  return {column_of("Baseline", std::move(before)), column_of("Proposal", std::move(after)),
          std::move(in_turn)};
}

Section details_of(const Comparison& comparison) {
  List doubts;
  for (const Warning& doubt : comparison.doubts) {
    doubts.items.push_back(
        {.text = warning_text(doubt), .label = in_terminal("doubt: ") + on_page(strong("Doubt:") + " ")});
  }
  Blocks blocks{page_only({doubts}), sides_of(comparison), terminal_only({doubts})};
  const std::string title = scenario_name(comparison) + ": " + name_of(comparison.outcome());
  return {.title = in_terminal("== ") + title + in_terminal(" =="),
          .blocks = std::move(blocks),
          .frame = Section::Frame::Open,
          .anchor = "scenario-" + comparison.scenario.value_or("all")};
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
  blocks.push_back(terminal_only(
      {Section{report.scenarios.size() > 1 ? "== Summary ==" : ""}, Section{title, {summary}}, answer}));
  return {title, std::move(blocks)};
}

}  // namespace unwedge::report
