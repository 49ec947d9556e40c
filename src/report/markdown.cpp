#include "report/markdown.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/markdown_finding.h"
#include "report/phrases.h"
#include "report/reproduce.h"
#include "report/shorten.h"

namespace unwedge::report {
namespace {

using Rows = std::vector<std::vector<std::string>>;

void write_findings(MarkdownPage& page, const CheckResult& result, int level) {
  const std::size_t count = result.findings.size();

  for (std::size_t index = 0; index < std::min(count, page.detail().rows); ++index) {
    const std::string title = finding_title(result, index);
    if (!title.empty()) page.heading(level, title);
    write_finding(page, result.findings[index], title.empty() ? level : level + 1);
  }
  if (count > page.detail().rows) {
    page.block(fmt::format("_{} left out._", counted(count - page.detail().rows, "more finding")));
  }
}

void write_warnings(MarkdownPage& page, const CheckResult& result, int level) {
  if (result.warnings.empty()) return;
  std::vector<std::string> lines;
  lines.reserve(result.warnings.size());
  for (const Warning& warning : result.warnings) lines.push_back(page.text(warning_caption(warning)));
  page.heading(level, "Warnings");
  page.list(lines);
}

void write_errors(MarkdownPage& page, const std::vector<Diagnostic>& errors) {
  if (errors.empty()) return;
  page.heading(2, counted(errors.size(), "error") + " in the input");
  for (const auto [index, left_out] : without_middle(errors.size(), page.detail().rows)) {
    if (left_out > 0) page.block(fmt::format("_{} left out._", counted(left_out, "error")));
    write_error(page, errors[index]);
  }
}

/// The rows that matter most come first, so a long table loses its end.
void write_overview(MarkdownPage& page, Rows rows) {
  const std::size_t most = std::max<std::size_t>(page.detail().rows, 30);
  const std::size_t left_out = rows.size() - 1 - std::min(rows.size() - 1, most);
  rows.resize(rows.size() - left_out);
  page.table(rows);
  if (left_out > 0) page.block(fmt::format("_{} left out._", counted(left_out, "more row")));
}

/// Those that are not ok come first, and are the last to be cut.
std::vector<const CheckResult*> bad_first(const std::vector<CheckResult>& results) {
  std::vector<const CheckResult*> order;
  for (const bool is_ok : {false, true}) {
    for (const CheckResult& result : results) {
      if ((result.verdict == Verdict::Ok) == is_ok) order.push_back(&result);
    }
  }
  return order;
}

void write_report(MarkdownPage& page, const CheckReport& report) {
  const std::vector<const CheckResult*> results = bad_first(report.results);
  if (results.size() > 1) {
    page.heading(
        2, fmt::format("{} of {} ok", std::ranges::count(report.results, Verdict::Ok, &CheckResult::verdict),
                       counted(results.size(), "check")));
    Rows rows{{"Verdict", "Check", "Summary"}};
    for (const CheckResult* result : results) {
      rows.push_back({std::string(name_of(result->verdict)), page.text(subject(*result)),
                      page.text(summary_sentence(*result))});
    }
    write_overview(page, std::move(rows));
  }
  write_errors(page, report.errors);
  for (const CheckResult* result : results) write_result(page, *result, 2);
}

void write_report(MarkdownPage& page, const TestReport& report) {
  const auto passed = std::ranges::count_if(report.cases, &TestCase::passed);
  page.heading(2, fmt::format("{} passed, {} failed{}", passed, std::ssize(report.cases) - passed,
                              report.errors.empty() ? "" : ", " + counted(report.errors.size(), "error")));
  Rows rows{{"Result", "Where", "Scenario", "Expectation", "Verdict"}};
  for (const bool has_passed : {false, true}) {
    for (const TestCase& test : report.cases) {
      if (test.passed() != has_passed) continue;
      rows.push_back({has_passed ? "pass" : "**FAIL**", page.text(file_and_line(test.location)),
                      page.text(test.result.scenario.value_or("")), page.code(test.expectation),
                      std::string(name_of(test.result.verdict))});
    }
  }
  if (!report.cases.empty()) write_overview(page, std::move(rows));
  write_errors(page, report.errors);
  for (const TestCase& test : report.cases) {
    if (test.passed()) continue;
    page.heading(2, "Failed: " + page.code(test.expectation));
    page.block(page.text(fmt::format("{}: {}.", file_and_line(test.location), test.failure)));
    write_result(page, test.result, 3);
  }
}

}  // namespace

void write_result(MarkdownPage& page, const CheckResult& result, int level) {
  std::string verdict(name_of(result.verdict));
  verdict[0] = static_cast<char>(std::toupper(verdict[0]));
  page.heading(level, verdict + ": " + page.text(subject(result)));
  if (!result.description.empty()) page.block(page.text(result.description));
  if (result.findings.empty()) page.block(fmt::format("**{}**", summary_sentence(result)));
  if (result.incomplete) page.block(page.text(limit_sentence(result)));
  write_findings(page, result, level + 1);
  page.text_list(closing_facts(result));
  write_warnings(page, result, level + 1);
  page.heading(level + 1, "Reproduce");
  page.fence("sh", reproducing_command(result));
}

std::string render_markdown(const CheckResult& result, std::size_t most_bytes) {
  return MarkdownPage::fitted(most_bytes, [&](MarkdownPage& page) { write_result(page, result, 2); });
}

std::string render_markdown(const CheckReport& report) {
  return MarkdownPage::fitted(kMostMarkdownBytes, [&](MarkdownPage& page) { write_report(page, report); });
}

std::string render_markdown(const TestReport& report) {
  return MarkdownPage::fitted(kMostMarkdownBytes, [&](MarkdownPage& page) { write_report(page, report); });
}

}  // namespace unwedge::report
