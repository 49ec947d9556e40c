#include <fmt/core.h>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/scan/formats.h"

namespace unwedge::report {
namespace {

void write_account(Page& page, const Explanation& account) {
  const std::string how_often = frequency(account);
  if (!account.trace.empty()) page.heading("  How it happens" + (how_often.empty() ? "" : ", " + how_often));
  const std::size_t digits = std::to_string(account.trace.size()).size();
  for (std::size_t index = 0; index < account.trace.size(); ++index) {
    const bool is_fatal = index == no_return_index(account);
    page.line(fmt::format("    {:>{}}. ", index + 1, digits),
              account.trace[index].description + (is_fatal ? "  <- no way back from here" : ""));
  }
  const std::vector<std::string> blocked = blocked_steps(account);
  if (!blocked.empty())
    page.heading(account.cycle.empty() ? "  What then never happens"
                                       : "  What then never happens, each for want of another");
  for (const std::string& step : blocked) page.line("    - ", step);
}

void write_cause(Page& page, const Cause& cause) {
  const ScanFinding& finding = *cause.first;
  page.line(fmt::format("{}[{}]: ", name_of(finding.level), cause.scenario->name), finding.title);
  if (finding.level == ScanFinding::Level::Accepted) {
    page.line("  Reason: ", finding.reason);
    if (!cause.others.empty()) page.line("  Likewise: ", listed(cause.others, 6));
    return;
  }
  for (const ManifestPlace& place : finding.places)
    page.line(fmt::format("  {}: {}", place_text(place), place.what));
  page.line("");
  page.line("  ", finding.explanation);
  for (const std::string& assumption : finding.assumptions)
    page.line("  ", "This assumes that " + assumption + ".");
  if (!cause.others.empty()) page.line("  ", "The same goes for " + listed(cause.others, 6) + ".");
  if (finding.account) write_account(page, *finding.account);
  page.heading("  To prevent it");
  page.line("    ", finding.change);
  for (const ManualFix& workaround : finding.workarounds) {
    page.heading(&workaround == &finding.workarounds.front() ? "  If it has happened" : "  Or");
    // Neither a command nor its comment is wrapped, so that they can be pasted.
    for (const std::string& command : workaround.commands) page.line("    " + command);
    if (!workaround.caveat.empty()) page.line("    # " + workaround.caveat);
  }
  page.heading("  id: " + finding.id);
}

void write_note_list(Page& page, const std::string& heading, const std::vector<Warning>& notes) {
  if (notes.empty()) return;
  page.line(heading);
  for (const std::string& line : note_lines(notes)) page.line("  - ", line);
  page.line("");
}

}  // namespace

std::string render_scan_text(const ScanScenario& scenario, const ScanFinding& finding) {
  Page page;
  write_cause(page, {&scenario, &finding});
  return page.take();
}

std::string render_scan_text(const ScanReport& report) {
  Page page;
  for (const Cause& cause : causes_of(report)) {
    write_cause(page, cause);
    page.line("");
  }
  write_note_list(page, "Not modelled, or assumed", report.not_modelled);
  write_note_list(page, "Stale acceptances", report.stale_acceptances);
  for (const ScanScenario& scenario : report.scenarios) {
    page.line(fmt::format("{:<18}{:<12}", scenario.name, name_of(scenario.verdict)), tally(scenario));
  }
  for (const SkippedScenario& scenario : report.skipped) {
    page.line(fmt::format("{:<18}{:<12}", scenario.name, "skipped"), scenario.reason);
  }
  page.line("");
  page.line("", conclusion(report));
  return page.take();
}

}  // namespace unwedge::report
