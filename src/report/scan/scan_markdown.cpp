#include <fmt/format.h>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/markdown_finding.h"
#include "report/markdown_page.h"
#include "report/phrases.h"
#include "report/scan/formats.h"

namespace unwedge::report {
namespace {

void write_markdown_account(MarkdownPage& page, const Explanation& account) {
  const std::string how_often = frequency(account);
  std::string steps;
  for (std::size_t index = 0; index < account.trace.size(); ++index) {
    const bool is_fatal = index == no_return_index(account);
    steps += fmt::format("{}{}. {}{}", index > 0 ? "\n" : "", index + 1,
                         page.text(account.trace[index].description),
                         is_fatal ? " **No way back from here.**" : "");
  }
  if (!steps.empty()) {
    page.heading(3, "How it happens" + (how_often.empty() ? "" : ", " + how_often));
    page.block(steps);
  }
  if (const std::vector<std::string> blocked = blocked_steps(account); !blocked.empty()) {
    page.heading(3, "What then never happens");
    page.text_list(blocked);
  }
}

void write_markdown_cause(MarkdownPage& page, const Cause& cause) {
  const ScanFinding& finding = *cause.first;
  page.heading(2, fmt::format("{} in {}: {}", name_of(finding.level), page.code(cause.scenario->name),
                              page.text(finding.title)));
  std::vector<std::string> places;
  places.reserve(finding.places.size());
  for (const ManifestPlace& place : finding.places)
    places.push_back(page.code(place_text(place)) + ": " + page.text(place.what));
  page.list(places);
  if (finding.level == ScanFinding::Level::Accepted)
    return page.block("Reason: " + page.text(finding.reason));
  page.block(page.text(finding.explanation));
  for (const std::string& assumption : finding.assumptions)
    page.block(page.text("This assumes that " + assumption + "."));
  if (!cause.others.empty()) page.block(page.text("The same goes for " + listed(cause.others, 6) + "."));
  if (finding.account) write_markdown_account(page, *finding.account);
  page.heading(3, "To prevent it");
  page.block(page.text(finding.change));
  if (!finding.workarounds.empty()) page.heading(3, "If it has happened");
  for (const ManualFix& workaround : finding.workarounds) {
    if (&workaround != &finding.workarounds.front()) page.block("Or:");
    page.fence("sh", fmt::format("{}\n", fmt::join(workaround.commands, "\n")));
    if (!workaround.caveat.empty()) page.block(page.text(workaround.caveat));
  }
  page.block("Id: " + page.code(finding.id));
}

}  // namespace

std::string render_scan_markdown(const ScanReport& report) {
  return MarkdownPage::fitted(kMostMarkdownBytes, [&](MarkdownPage& page) {
    page.heading(1, "Teardown scan");
    page.block(page.text(conclusion(report)));
    for (const Diagnostic& error : report.errors) write_error(page, error);
    std::vector<std::vector<std::string>> rows = {{"Scenario", "Verdict", "Details"}};
    for (const ScanScenario& scenario : report.scenarios) {
      rows.push_back(
          {page.code(scenario.name), std::string(name_of(scenario.verdict)), page.text(tally(scenario))});
    }
    for (const SkippedScenario& scenario : report.skipped) {
      rows.push_back({page.code(scenario.name), "skipped", page.text(scenario.reason)});
    }
    if (rows.size() > 1) page.table(rows);
    for (const Cause& cause : causes_of(report)) write_markdown_cause(page, cause);
    for (const auto& [title, notes] : {std::pair("Not modelled, or assumed", &report.not_modelled),
                                       std::pair("Stale acceptances", &report.stale_acceptances)}) {
      if (notes->empty()) continue;
      page.heading(2, title);
      page.text_list(note_lines(*notes));
    }
  });
}

}  // namespace unwedge::report
