#include "report/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/markdown_finding.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/text.h"

namespace unwedge::report {
namespace {

using Outcome = Comparison::Outcome;
using Row = std::array<std::string, 4>;

std::string name_of(Outcome outcome) {
  constexpr std::array<const char*, 7> kNames = {"fixed",   "still broken", "newly broken", "unchanged",
                                                 "missing", "added",        "undecided"};
  return kNames[static_cast<std::size_t>(outcome)];
}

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

std::vector<Row> summary_rows(const CompareReport& report) {
  const auto verdict = [](const std::optional<CheckResult>& result) {
    return std::string(result ? unwedge::name_of(result->verdict) : "-");
  };
  std::vector<Row> rows{{"Scenario", "Baseline", "Proposal", "Outcome"}};
  for (const Comparison& comparison : report.scenarios) {
    std::string outcome = name_of(comparison.outcome());
    if (comparison.proposal) {
      const std::size_t warnings = other_warnings(comparison).size();
      if (!comparison.doubts.empty()) outcome += ", " + counted(comparison.doubts.size(), "doubt");
      if (warnings > 0) outcome += ", " + counted(warnings, "warning");
    }
    rows.push_back(
        {scenario_name(comparison), verdict(comparison.baseline), verdict(comparison.proposal), outcome});
  }
  return rows;
}

std::string conclusion(const CompareReport& report) {
  if (report.fails()) return "The proposal does not hold.";
  if (!report.holds()) return "Undecided: a limit ended a check of the proposal. This is not a pass.";
  const bool is_doubted = std::ranges::any_of(
      report.scenarios, [](const Comparison& comparison) { return !comparison.doubts.empty(); });
  return is_doubted
             ? "The proposal is ok in every scenario, but read the doubts: it may pass for the wrong reason."
             : "The proposal is ok in every scenario.";
}

std::string details_text(const Comparison& comparison) {
  std::string text =
      printable(fmt::format("== {}: {} ==", scenario_name(comparison), name_of(comparison.outcome())));
  text += "\n\n";
  if (comparison.baseline && result_to_show(comparison) == &*comparison.baseline) {
    text += "Baseline: " + render_text(*comparison.baseline) + "\n";
  }
  if (comparison.proposal) {
    CheckResult proposal = *comparison.proposal;
    proposal.warnings = other_warnings(comparison);
    text += "Proposal: " + render_text(proposal);
    if (!proposal.findings.empty() && !comparison.doubts.empty()) text += "\n";
  }
  Page page;
  for (const Warning& doubt : comparison.doubts) page.line("  doubt: ", doubt.message);
  return text + page.take() + "\n";
}

std::string as_text(const CompareReport& report) {
  if (!report.errors.empty()) return "";
  std::string text;
  for (const Comparison& comparison : report.scenarios) {
    if (has_details(comparison)) text += details_text(comparison);
  }
  const std::vector<Row> rows = summary_rows(report);
  std::array<std::size_t, 3> widths{};
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  Page page;
  page.line("== Summary ==");
  page.heading(fmt::format("{}, against {}", report.proposal, report.baseline));
  for (const Row& row : rows) {
    page.line(fmt::format("  {:<{}}  {:<{}}  {:<{}}  {}", row[0], widths[0], row[1], widths[1], row[2],
                          widths[2], row[3]));
  }
  page.line(conclusion(report));
  return text + page.take();
}

void write_details(MarkdownPage& page, const Comparison& comparison) {
  page.heading(2, fmt::format("{}: {}", page.text(scenario_name(comparison)), name_of(comparison.outcome())));
  std::vector<std::string> remarks;
  remarks.reserve(comparison.doubts.size());
  for (const Warning& doubt : comparison.doubts)
    remarks.push_back("**Doubt:** " + page.text(warning_caption(doubt)));
  const CheckResult* shown = result_to_show(comparison);
  if (comparison.proposal && shown != &*comparison.proposal) {
    for (const Warning& warning : other_warnings(comparison))
      remarks.push_back("**Warning:** " + page.text(warning_caption(warning)));
    std::string passed = "The proposal is ok.";
    for (const std::string& line : closing_facts(*comparison.proposal)) passed += " " + line;
    page.block(page.text(passed));
  }
  page.list(remarks);
  if (shown == nullptr) return;
  page.block(shown == &*comparison.proposal ? "In the proposal:" : "In the baseline:");
  write_result(page, *shown, 3);
}

/// The summary comes first here, since a page that is too long loses its end.
void write_comparison(MarkdownPage& page, const CompareReport& report) {
  page.heading(2, page.text(fmt::format("{}, against {}", report.proposal, report.baseline)));
  for (const Diagnostic& error : report.errors) write_error(page, error);
  if (!report.errors.empty()) return;
  page.block("**" + conclusion(report) + "**");
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : summary_rows(report))
    rows.push_back({page.text(row[0]), page.text(row[1]), page.text(row[2]), row[3]});
  page.table(rows);
  for (const Comparison& comparison : report.scenarios) {
    if (has_details(comparison)) write_details(page, comparison);
  }
}

std::string as_json(const CompareReport& report) {
  Json json;
  json["schema"] = kSchema;
  json["holds"] = report.holds();
  json["scenarios"] = Json::array();
  for (const Comparison& comparison : report.scenarios) {
    std::string outcome = name_of(comparison.outcome());
    std::ranges::replace(outcome, ' ', '_');
    Json entry;
    entry["scenario"] = nullable(comparison.scenario);
    entry["outcome"] = outcome;
    entry["doubts"] = json_of(comparison.doubts);
    entry["baseline"] = comparison.baseline ? json_of(*comparison.baseline) : Json();
    entry["proposal"] = comparison.proposal ? json_of(*comparison.proposal) : Json();
    json["scenarios"].push_back(std::move(entry));
  }
  json["errors"] = json_of(report.errors);
  return dump(json);
}

}  // namespace

std::string render(const CompareReport& report, std::string_view format) {
  if (format == "json") return as_json(report);
  if (format == "text") return as_text(report);
  return MarkdownPage::fitted(kMostMarkdownBytes,
                              [&](MarkdownPage& page) { write_comparison(page, report); });
}

}  // namespace unwedge::report
