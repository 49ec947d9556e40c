#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/formats/json.h"
#include "report/results/compare.h"

namespace unwedge::report {

Json json_of(const CompareReport& report) {
  Json json;
  json["schema"] = kSchema;
  json["holds"] = report.holds();
  json["scenarios"] = Json::array();
  for (const Comparison& comparison : report.scenarios) {
    std::string outcome = name_of(comparison.outcome());
    std::ranges::replace(outcome, ' ', '_');
    Json entry;
    entry["scenario"] = nullable(comparison.scenario);
    entry["outcome"] = outcome;
    entry["doubts"] = json_of(comparison.doubts);
    entry["baseline"] = comparison.baseline ? json_of(*comparison.baseline) : Json();
    entry["proposal"] = comparison.proposal ? json_of(*comparison.proposal) : Json();
    json["scenarios"].push_back(std::move(entry));
  }
  json["errors"] = json_of(report.errors);
  return json;
}

}  // namespace unwedge::report
