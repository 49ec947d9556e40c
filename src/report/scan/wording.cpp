#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/phrases.h"
#include "report/captions.h"
#include "report/phrases.h"
#include "report/scan/formats.h"

namespace unwedge::report {
namespace {

using LevelCounts = std::array<std::uint64_t, 3>;

void count_levels(const ScanScenario& scenario, LevelCounts& counts) {
  for (const ScanFinding& finding : scenario.findings) ++counts[static_cast<std::size_t>(finding.level)];
}

std::string levels_text(const LevelCounts& counts) {
  std::vector<std::string> parts;
  if (counts[0] > 0) parts.push_back(counted(counts[0], "error"));
  if (counts[1] > 0) parts.push_back(counted(counts[1], "warning"));
  if (counts[2] > 0) parts.push_back(fmt::format("{} accepted", counts[2]));
  return listed(parts);
}

}  // namespace

std::string render(const ScanReport& report, std::string_view format) {
  if (format == "json") return render_scan_json(report);
  if (format == "sarif") return render_scan_sarif(report);
  if (format == "junit") return render_scan_junit(report);
  if (format == "html") return render_scan_html(report);
  if (format == "markdown" || format == "md") return render_scan_markdown(report);
  return report.errors.empty() ? render_scan_text(report) : "";
}

std::string_view name_of(ScanFinding::Level level) {
  constexpr std::array<std::string_view, 3> kNames = {"error", "warning", "accepted"};
  return kNames[static_cast<std::size_t>(level)];
}

std::string place_text(const ManifestPlace& place) {
  return file_and_line(place.location) + (place.source.empty() ? "" : " (" + place.source + ")");
}

std::string tally(const ScanScenario& scenario) {
  LevelCounts counts{};
  count_levels(scenario, counts);
  std::string text = counted(scenario.checks, "check");
  if (!scenario.findings.empty()) text += ": " + levels_text(counts);
  return scenario.unfinished.empty() ? text : text + ". " + scenario.unfinished;
}

std::string conclusion(const ScanReport& report) {
  if (!report.errors.empty()) return "The input has mistakes, so nothing was checked.";
  LevelCounts counts{};
  bool is_whole = true;
  for (const ScanScenario& scenario : report.scenarios) {
    count_levels(scenario, counts);
    is_whole = is_whole && scenario.unfinished.empty();
  }
  const std::string found = levels_text(counts);
  std::string text =
      fmt::format("{} in {}: {}.", counted(report.objects, "object"), counted(report.files.size(), "file"),
                  !found.empty() ? found
                  : is_whole     ? "no hang found"
                                 : "no verdict");
  if (!is_whole) text += " The scan is incomplete, which is not a pass.";
  if (counts[1] > 0 && !report.strict) text += " A warning rests on a guess, and fails only with --strict.";
  return text;
}

std::string frequency(const Explanation& account) {
  if (account.certainty == Certainty::Always) return "every time";
  return account.certainty == Certainty::SomeOrderings ? "in some orderings" : "";
}

std::vector<std::string> blocked_steps(const Explanation& account) {
  std::vector<std::string> steps;
  for (const std::vector<Wait>* waits : {&account.lead_in, &account.cycle}) {
    for (const Wait& wait : *waits) {
      // A step that has happened, and would help only by happening again, would read as a contradiction.
      const bool has_happened =
          std::ranges::count(account.trace, wait.description, &TraceStep::description) > 0;
      if (wait.description.empty() || has_happened || std::ranges::count(steps, wait.description) > 0)
        continue;
      steps.push_back(wait.description);
    }
  }
  return steps;
}

std::vector<Cause> causes_of(const ScanReport& report) {
  std::vector<Cause> causes;
  std::map<std::string_view, std::size_t> by_id;
  for (const ScanScenario& scenario : report.scenarios) {
    for (const ScanFinding& finding : scenario.findings) {
      if (finding.same_as.empty()) {
        by_id[finding.id] = causes.size();
        causes.push_back({&scenario, &finding});
      } else {
        causes[by_id.at(finding.same_as)].others.push_back(finding.places[0].what);
      }
    }
  }
  std::ranges::stable_sort(causes, {}, [](const Cause& cause) { return cause.first->level; });
  return causes;
}

std::vector<std::string> note_lines(const std::vector<Warning>& notes) {
  constexpr std::size_t kMostOfACode = 8;
  std::vector<std::string> lines;
  std::map<std::string_view, std::size_t> seen;
  for (const Warning& note : notes) {
    if (++seen[note.code] > kMostOfACode) continue;
    lines.push_back(note.location ? file_and_line(*note.location) + ": " + note.message : note.message);
  }
  if (lines.size() < notes.size()) {
    lines.push_back(fmt::format("{} more like these are in --format json.", notes.size() - lines.size()));
  }
  return lines;
}

}  // namespace unwedge::report
