#pragma once

#include "report/scan/scan_report.h"

namespace unwedge::report {

std::string render_scan_text(const ScanReport& report);
std::string render_scan_text(const ScanScenario& scenario, const ScanFinding& finding);
std::string render_scan_json(const ScanReport& report);
std::string render_scan_sarif(const ScanReport& report);
std::string render_scan_junit(const ScanReport& report);
std::string render_scan_markdown(const ScanReport& report);
std::string render_scan_html(const ScanReport& report);

// The wording that they share.

std::string_view name_of(ScanFinding::Level level);
/// "chart.yaml:12", or "<stdin>:12 (chart/templates/web.yaml)".
std::string place_text(const ManifestPlace& place);

/// "1 error, 2 warnings", or "3 checks" if it has no finding.
std::string tally(const ScanScenario& scenario);
/// The last line of a report.
std::string conclusion(const ScanReport& report);
/// "It happens in some orderings", and so on. May be empty.
std::string frequency(const Explanation& account);
/// The descriptions of the steps that can then never happen, from the symptom to the cause.
std::vector<std::string> blocked_steps(const Explanation& account);

/// A finding to show in full, and those with the same cause.
struct Cause {
  const ScanScenario* scenario = nullptr;
  const ScanFinding* first = nullptr;
  std::vector<std::string> others;  ///< Their first places.
};

/// Errors first, then warnings, then what is accepted.
std::vector<Cause> causes_of(const ScanReport& report);
/// "file:line: message" for each, with no more than a few of one code.
std::vector<std::string> note_lines(const std::vector<Warning>& notes);

}  // namespace unwedge::report
