#include <fmt/core.h>

#include "report/junit.h"
#include "report/scan/formats.h"

namespace unwedge::report {

std::string render_scan_junit(const ScanReport& report) {
  std::vector<JunitCase> cases;
  for (const ScanScenario& scenario : report.scenarios) {
    for (const ScanFinding& finding : scenario.findings) {
      cases.push_back({.file = finding.places[0].location.file,
                       .name = finding.id,
                       .line = finding.places[0].location.line,
                       .outcome = finding.fails ? JunitCase::Outcome::Failure : JunitCase::Outcome::Pass,
                       .type = std::string(name_of(finding.verdict)),
                       .message = finding.title,
                       .details = render_scan_text(scenario, finding)});
    }
    const bool is_unfinished = !scenario.unfinished.empty();
    if (!is_unfinished && scenario.verdict != Verdict::Ok) continue;
    cases.push_back({.file = report.files.front(),
                     .name = scenario.name,
                     .outcome = is_unfinished ? JunitCase::Outcome::Error : JunitCase::Outcome::Pass,
                     .type = "incomplete",
                     .message = scenario.unfinished,
                     .details = tally(scenario)});
  }
  return junit_document(std::move(cases), report.errors);
}

}  // namespace unwedge::report
