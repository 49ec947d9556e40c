#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/phrases.h"
#include "commands/merge/result.h"
#include "commands/test/result.h"
#include "report/results/check.h"
#include "report/results/documents.h"
#include "report/results/parts.h"
#include "report/results/phrases.h"

namespace unwedge::report {
namespace {

/// In the order of the files, each under its scenario.
Blocks case_lines(const TestReport& report) {
  Blocks lines;
  std::string last_title;
  for (const TestCase& test : report.cases) {
    const CheckResult& result = test.result;
    const std::string title = subject({.file = result.file, .scenario = result.scenario});
    if (title != std::exchange(last_title, title)) lines.emplace_back(unwrapped(title));
    lines.emplace_back(
        unwrapped(fmt::format("  {}  {} ({}{}){}", test.passed() ? "pass" : "FAIL", test.expectation,
                              result.engine == EngineKind::Runs ? "found by a run" : states_phrase(result),
                              result.stats ? fmt::format(", {:.3f}s", result.stats->seconds) : "",
                              result.may_need_luck() ? ": " + status_of(result).word : "")));
  }
  return lines;
}

/// The failures come first, and are the last to be cut.
Table case_table(const TestReport& report) {
  Table table{.header = {"Result", "Where", "Scenario", "Expectation", "Verdict"}, .cut = Table::Cut::End};
  for (const bool has_passed : {false, true}) {
    for (const TestCase& test : report.cases) {
      if (test.passed() != has_passed) continue;
      table.rows.push_back({has_passed ? "pass" : strong("FAIL"), file_and_line(test.location),
                            test.result.scenario.value_or(""), code(test.expectation),
                            badge(status_of(test.result))});
    }
  }
  return table;
}

Document test_document(const TestReport& report, Block (*explain)(const CheckResult&)) {
  const auto passed = std::ranges::count_if(report.cases, &TestCase::passed);
  const auto lucky = std::ranges::count_if(
      report.cases, [](const TestCase& test) { return test.passed() && test.result.luck == Luck::Needed; });
  const std::string totals =
      fmt::format("{} passed, {} failed{}{}", passed, std::ssize(report.cases) - passed,
                  report.errors.empty() ? "" : ", " + counted(report.errors.size(), "error"),
                  lucky > 0 ? fmt::format("; {} passed only by luck", lucky) : "");
  Blocks blocks{terminal_only(case_lines(report)),
                page_only({Section{totals, {case_table(report)}, Section::Frame::Open}}),
                errors_of(report.errors)};
  for (const TestCase& test : report.cases) {
    if (test.passed()) continue;
    const Paragraph failure =
        unwrapped(fmt::format("{}: {}", file_and_line(test.location), test.failure) + on_page("."));
    blocks.emplace_back(Section{on_page("Failed: " + code(test.expectation)),
                                {BlankLine(), failure, explain(test.result)},
                                Section::Frame::Open});
  }
  blocks.push_back(terminal_only({BlankLine(), Paragraph{totals}}));
  return {"unwedge test: " + totals, std::move(blocks)};
}

}  // namespace

Document document_of(const TestReport& report) {
  return test_document(report, [](const CheckResult& result) -> Block { return section_of(result); });
}

Document document_of(const MergedTests& merged) {
  return test_document(merged.summary, [](const CheckResult&) -> Block {
    return Indented{
        {Paragraph{prose("The rest is in `--format json`. `unwedge test` on that file explains it.")}}};
  });
}

}  // namespace unwedge::report
