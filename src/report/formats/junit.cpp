// A suite for each file. A finding is a failure; bad input and a check without a verdict are errors.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/diagnostic.h"
#include "commands/lint/result.h"
#include "commands/test/result.h"
#include "report/document/markup.h"
#include "report/format.h"
#include "report/results/check.h"
#include "report/results/phrases.h"
#include "report/results/reproduce.h"
#include "report/results/scan.h"

namespace unwedge::report {
namespace {

struct Case {
  enum class Outcome { Pass, Failure, Error };

  std::string file;
  std::string name;
  int line = 0;
  std::optional<double> seconds;
  Outcome outcome = Outcome::Pass;
  std::string type;
  std::string message;
  std::string details;
};

using CaseOutcome = Case::Outcome;

std::string attribute(std::string_view name, std::string_view value) {
  return fmt::format(" {}=\"{}\"", name, markup_text(printable(value)));
}

Case case_of(const CheckResult& result, bool passed) {
  const bool has_verdict = result.verdict != Verdict::Incomplete && result.verdict != Verdict::Invalid;
  const bool has_property = !result.findings.empty() && result.findings[0].property &&
                            result.findings[0].property->location.file == result.file;
  return {.file = result.file,
          .name = subject(result),
          .line = has_property ? result.findings[0].property->location.line : 0,
          .seconds = result.stats ? std::optional(result.stats->seconds) : std::nullopt,
          .outcome = !has_verdict ? CaseOutcome::Error
                     : passed     ? CaseOutcome::Pass
                                  : CaseOutcome::Failure,
          .type = std::string(name_of(result.verdict)),
          .message = result.incomplete ? limit_sentence(result) : summary_sentence(result),
          .details = fmt::format("{}\nReproduce: {}\n", text_of(result), reproducing_command(result))};
}

Case case_of(const TestCase& test) {
  Case entry = case_of(test.result, test.passed());
  entry.name = (test.result.scenario ? *test.result.scenario + ": " : "") + test.expectation;
  entry.line = test.location.line;
  entry.message = test.failure;
  if (test.is_undecided) entry.outcome = CaseOutcome::Error;
  if (entry.outcome == CaseOutcome::Pass) entry.details.clear();
  return entry;
}

Case case_of(const Diagnostic& error) {
  const auto& at = error.location;
  return {.file = at ? at->file : "unwedge",
          .name = at ? fmt::format("{} at {}:{}", error.code, at->line, at->column) : error.message,
          .line = at ? at->line : 0,
          .outcome = CaseOutcome::Error,
          .type = error.code,
          .message = error.message,
          .details = render(error)};
}

std::string case_xml(const Case& entry) {
  std::string xml = "    <testcase" + attribute("name", entry.name) + attribute("classname", entry.file) +
                    attribute("file", entry.file);
  if (entry.line > 0) xml += attribute("line", std::to_string(entry.line));
  if (entry.seconds) xml += attribute("time", fmt::format("{:.3f}", *entry.seconds));
  if (entry.details.empty()) return xml + "/>\n";
  const bool passed = entry.outcome == CaseOutcome::Pass;
  return fmt::format("{0}>\n      <{1}{2}>{3}</{1}>\n    </testcase>\n", xml,
                     passed                                ? "system-out"
                     : entry.outcome == CaseOutcome::Error ? "error"
                                                           : "failure",
                     passed ? "" : attribute("type", entry.type) + attribute("message", entry.message),
                     markup_text(entry.details));
}

std::string totals(const std::vector<Case>& cases) {
  return fmt::format(R"( tests="{}" failures="{}" errors="{}")", cases.size(),
                     std::ranges::count(cases, CaseOutcome::Failure, &Case::outcome),
                     std::ranges::count(cases, CaseOutcome::Error, &Case::outcome));
}

std::string junit_document(std::vector<Case> cases, const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& error : errors) cases.push_back(case_of(error));
  std::map<std::string, std::vector<Case>> suites;
  for (const Case& entry : cases) suites[entry.file].push_back(entry);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"unwedge\"{}>\n", totals(cases));
  for (const auto& [file, members] : suites) {
    xml += fmt::format("  <testsuite{}{}>\n", attribute("name", file), totals(members));
    for (const Case& entry : members) xml += case_xml(entry);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

std::string as_junit(const CheckReport& report) {
  std::vector<Case> cases;
  cases.reserve(report.results.size());
  for (const CheckResult& result : report.results) {
    Case& entry = cases.emplace_back(case_of(result, result.verdict == Verdict::Ok));
    if (!report.is_strict || !result.may_need_luck()) continue;
    entry.outcome = result.luck == Luck::Needed ? CaseOutcome::Failure : CaseOutcome::Error;
    entry.type = result.luck == Luck::Needed ? kPassesByLuck : kLuckNotChecked;
  }
  return junit_document(std::move(cases), report.errors);
}

std::string as_junit(const TestReport& report) {
  std::vector<Case> cases;
  cases.reserve(report.cases.size());
  for (const TestCase& test : report.cases) cases.push_back(case_of(test));
  return junit_document(std::move(cases), report.errors);
}

std::string as_junit(const LintReport& report) {
  std::vector<Case> cases;
  std::set<std::string> warned;
  for (const Diagnostic& warning : report.warnings) {
    Case& entry = cases.emplace_back(case_of(warning));
    entry.outcome = report.is_strict ? CaseOutcome::Failure : CaseOutcome::Pass;
    entry.details = render_with_code(warning, Severity::Warning);
    warned.insert(entry.file);
  }
  for (const std::string& file : report.loaded.files) {
    const auto is_in_file = [&](const Diagnostic& error) {
      return (error.location ? error.location->file : error.unread_file) == file;
    };
    if (!warned.contains(file) && std::ranges::none_of(report.loaded.errors, is_in_file))
      cases.push_back({.file = file, .name = "no mistake in this file"});
  }
  return junit_document(std::move(cases), report.loaded.errors);
}

std::string as_junit(const ScanReport& report) {
  std::vector<Case> cases;
  for (const ScanScenario& scenario : report.scenarios) {
    for (const ScanFinding& finding : scenario.findings) {
      cases.push_back({.file = finding.places[0].location.file,
                       .name = finding.id,
                       .line = finding.places[0].location.line,
                       .outcome = finding.fails ? CaseOutcome::Failure : CaseOutcome::Pass,
                       .type = std::string(name_of(finding.verdict)),
                       .message = finding.title,
                       .details = text_of(scenario, finding)});
    }
    const bool is_unfinished = !scenario.unfinished.empty();
    if (!is_unfinished && scenario.verdict != Verdict::Ok) continue;
    cases.push_back({.file = report.files.front(),
                     .name = scenario.name,
                     .outcome = is_unfinished ? CaseOutcome::Error : CaseOutcome::Pass,
                     .type = "incomplete",
                     .message = scenario.unfinished,
                     .details = tally(scenario)});
  }
  return junit_document(std::move(cases), report.errors);
}

}  // namespace

Writers junit_writers() {
  return {writer<CheckReport>(as_junit), writer<TestReport>(as_junit), writer<LintReport>(as_junit),
          writer<ScanReport>(as_junit)};
}

}  // namespace unwedge::report
