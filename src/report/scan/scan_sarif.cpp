// SARIF 2.1.0, with no snippets: a line of a manifest may hold a secret.

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/json.h"
#include "report/sarif.h"
#include "report/scan/formats.h"
#include "report/source_files.h"

namespace unwedge::report {
namespace {

Json text_message(std::string_view text) {
  Json json;
  json["text"] = sarif_text(text);
  return json;
}

Json manifest_location(const Location& where) {
  Json json;
  Json& physical = json["physicalLocation"];
  physical["artifactLocation"]["uri"] = uri_of(where.file);
  if (where.line > 0) {
    physical["region"]["startLine"] = where.line;
    physical["region"]["startColumn"] = std::max(1, where.column);
  }
  return json;
}

class ScanLog {
 public:
  Json& add(const std::string& rule, std::string_view level, const std::string& text, const Location& where) {
    const auto index = std::ranges::find(rules_, rule) - rules_.begin();
    if (index == std::ssize(rules_)) rules_.push_back(rule);
    Json& json = results_.emplace_back();
    json["ruleId"] = rule;
    json["ruleIndex"] = index;
    json["level"] = level;
    json["message"] = text_message(text);
    json["locations"].push_back(manifest_location(where));
    return json;
  }

  void add(const ScanScenario& scenario, const ScanFinding& finding) {
    std::string text = fmt::format("{}: {}. {}", scenario.name, finding.title, finding.explanation);
    for (const std::string& assumption : finding.assumptions)
      text += " This assumes that " + assumption + ".";
    text += " To prevent it: " + finding.change;
    if (!finding.workarounds.empty()) {
      text += fmt::format(" If it has happened: {}", fmt::join(finding.workarounds[0].commands, "; "));
    }
    Json& json = add(finding.hazard, finding.fails ? "error" : "warning", text, finding.places[0].location);
    json["partialFingerprints"]["unwedgeFinding/v1"] = finding.id;
    json["properties"]["scenario"] = scenario.name;
    if (finding.level == ScanFinding::Level::Accepted) {
      Json& suppression = json["suppressions"].emplace_back();
      suppression["kind"] = "external";
      suppression["justification"] = finding.reason;
    }
    for (std::size_t index = 1; index < finding.places.size(); ++index) {
      Json& related =
          json["relatedLocations"].emplace_back(manifest_location(finding.places[index].location));
      related["id"] = index;
      related["message"] = text_message(finding.places[index].what);
    }
    if (!finding.account) return;
    for (const TraceStep& step : finding.account->trace) {
      Json& entry = json["codeFlows"][0]["threadFlows"][0]["locations"].emplace_back();
      entry["location"] = manifest_location(step.location);
      entry["location"]["message"] = text_message(step.description);
    }
  }

  std::string text(const ScanReport& report) {
    Json run;
    Json& driver = run["tool"]["driver"];
    driver["name"] = "unwedge";
    driver["version"] = sarif_tool_version();
    driver["rules"] = Json::array();
    for (const std::string& rule : rules_) driver["rules"].emplace_back()["id"] = rule;
    Json& invocation = run["invocations"].emplace_back();
    invocation["executionSuccessful"] = report.errors.empty();
    for (const Warning& note : report.not_modelled) {
      Json& notification = invocation["toolExecutionNotifications"].emplace_back();
      notification["level"] = "note";
      notification["message"] = text_message(note.message);
      if (note.location) notification["locations"].push_back(manifest_location(*note.location));
    }
    run["columnKind"] = "unicodeCodePoints";
    run["results"] = std::move(results_);
    Json log;
    log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
    log["version"] = "2.1.0";
    log["runs"].push_back(std::move(run));
    return dump(log);
  }

 private:
  std::vector<std::string> rules_;
  Json results_ = Json::array();
};

}  // namespace

std::string render_scan_sarif(const ScanReport& report) {
  ScanLog log;
  for (const Diagnostic& error : report.errors) {
    log.add(error.code, "error",
            error.hint.empty() ? error.message : fmt::format("{} ({})", error.message, error.hint),
            error.location.value_or(Location{"."}));
  }
  for (const ScanScenario& scenario : report.scenarios) {
    for (const ScanFinding& finding : scenario.findings) log.add(scenario, finding);
    if (scenario.unfinished.empty()) continue;
    log.add("incomplete", "error", scenario.name + ": " + scenario.unfinished, {report.files.front(), 1, 1});
  }
  for (const Warning& stale : report.stale_acceptances)
    log.add(stale.code, "warning", stale.message, *stale.location);
  return log.text(report);
}

}  // namespace unwedge::report
