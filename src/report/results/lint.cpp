#include <fmt/core.h>

#include <utility>

#include "base/phrases.h"
#include "commands/lint/result.h"
#include "report/results/documents.h"

namespace unwedge::report {
namespace {

Block diagnostics_section(const char* title, const std::vector<Diagnostic>& diagnostics, Severity severity) {
  Series series{std::string(name_of(severity))};
  for (const Diagnostic& each : diagnostics)
    series.items.push_back({CodeBlock{.text = render_with_code(each, severity), .may_clip = true}});
  return Section{diagnostics.empty() ? "" : title, {std::move(series)}};
}

}  // namespace

/// A terminal has the errors and warnings on standard error, so there it only counts.
Document document_of(const LintReport& report) {
  const std::vector<Diagnostic>& errors = report.loaded.errors;
  const std::string totals =
      fmt::format("{}, {}{}", counted(report.loaded.files.size(), "file"),
                  errors.empty() ? "no errors" : counted(errors.size(), "error"),
                  report.warnings.empty() ? "" : ", " + counted(report.warnings.size(), "warning"));
  Section page{"Lint: " + totals,
               {diagnostics_section("Errors", errors, Severity::Error),
                diagnostics_section("Warnings", report.warnings, Severity::Warning)},
               Section::Frame::Open};
  if (!report.loaded.files.empty())
    page.blocks.emplace_back(Section{"Files", {list_of(report.loaded.files)}});
  return {"unwedge lint: " + totals, {terminal_only({Paragraph{totals}}), page_only({std::move(page)})}};
}

}  // namespace unwedge::report
