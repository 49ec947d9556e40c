#include <cmath>
#include <nlohmann/json.hpp>

#include "base/duration.h"
#include "report/formats/json.h"
#include "report/results/simulate.h"
#include "report/results/statistics.h"

namespace unwedge::report {
namespace {

double seconds_in(std::int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e9;
}

/// The last bits of a square root are noise, and may differ between machines.
double rounded(double share) {
  return std::round(share * 1e8) / 1e8;
}

Json share_json(std::uint64_t count, std::uint64_t runs) {
  const Share share = share_of(count, runs);
  return {{"share", rounded(share.value)}, {"low", rounded(share.low)}, {"high", rounded(share.high)}};
}

Json times_json(const std::vector<std::int64_t>& times) {
  if (times.empty()) return nullptr;
  Json json{{"runs", times.size()}};
  double total = 0;
  for (const std::int64_t time : times) total += seconds_in(time);
  json["mean"] = rounded(total / static_cast<double>(times.size()));
  for (const auto& [name, percent] : kPercentiles) json[name] = seconds_in(percentile(times, percent));
  const Histogram histogram = histogram_of(times);
  json["histogram"] = {{"start", seconds_in(histogram.start)},
                       {"width", seconds_in(histogram.width)},
                       {"counts", histogram.counts},
                       {"last_is_open", histogram.is_last_open}};
  return json;
}

void add_tally(Json& json, const RunTally& tally) {
  json["verdict"] = name_of(tally.worst());
  json["runs"] = tally.runs();
  for (const char* field : {"outcomes", "shares", "first_runs", "reached"}) json[field] = Json::object();
  for (const RunEnding ending : kRunEndings) {
    const std::string name(name_of(ending));
    json["outcomes"][name] = tally[ending].count;
    json["shares"][name] = share_json(tally[ending].count, tally.runs());
    if (tally[ending].first != RunTally::Runs().first) json["first_runs"][name] = tally[ending].first;
  }
  for (const auto& [property, count] : tally.reached) {
    json["reached"][property] = share_json(count, tally.runs());
    json["reached"][property]["runs"] = count;
  }
  json["ok_at_horizon"] = tally.ok_at_horizon;
  json["steps"] = tally.steps;
  json["time_to_goal"] = times_json(tally.times_to_goal);
  json["time_goes_to"] = Json::array();
  for (const StepWaitTime& wait : waits_of(tally))
    json["time_goes_to"].push_back(
        {{"step", wait.step}, {"share", rounded(wait.share)}, {"mean", seconds_in(wait.mean)}});
}

Json example_json(const SimulationReport& report, const SimulatedScenario& study, const ExampleRun& example) {
  Json json{{"outcome", name_of(example.ending)},
            {"run", example.run},
            {"summary", example.summary},
            {"replay", replay_command(report, study, example)}};
  json["finding"] = finding_json(example);
  json["timeline"] = Json::array();
  for (const SimulatedStep& step : example.timeline) {
    json["timeline"].push_back({{"number", step.number},
                                {"step", step.step},
                                {"enabled", seconds_in(step.enabled)},
                                {"time", seconds_in(step.time)},
                                {"changes", json_of(step.changes)}});
  }
  return json;
}

Json point_json(const SimulationReport& report, const SimulatedScenario& study, std::size_t index) {
  const SweepPoint& point = study.points[index];
  Json json;
  json["file"] = study.file;
  json["scenario"] = nullable(study.scenario);
  json["options"] = json_of(std::vector<Binding>(point.options.begin(), point.options.end()));
  if (is_sweep(study)) json["sweep"] = json_of(point.swept);
  json["seed"] = report.seed;
  json["horizon"] = duration_text(point.horizon);
  add_tally(json, point.tally);
  json["examples"] = Json::array();
  for (const ExampleRun& example : study.examples) {
    if (example.point == index) json["examples"].push_back(example_json(report, study, example));
  }
  json["warnings"] = json_of(study.warnings);
  return json;
}

}  // namespace

Json finding_json(const ExampleRun& example) {
  if (!example.finding) return example.saved_finding.json ? *example.saved_finding.json : Json();
  Json json = json_of(*example.finding);
  for (const char* field : {"states", "depth", "witnesses"}) json.erase(field);
  return json;
}

Json json_of(const SimulationReport& report) {
  Json json{{"schema", kSchema}, {"results", Json::array()}, {"errors", json_of(report.errors)}};
  for (const SimulatedScenario& study : report.studies) {
    for (std::size_t point = 0; point < study.points.size(); ++point)
      json["results"].push_back(point_json(report, study, point));
  }
  if (report.limit) json["limit"] = name_of(*report.limit);
  if (report.seconds) json["stats"]["seconds"] = *report.seconds;
  return json;
}

}  // namespace unwedge::report
