#include "commands/merge/merge.h"

#include <algorithm>
#include <map>
#include <span>

#include "commands/merge/saved.h"
#include "commands/merge/shard_reader.h"
#include "commands/merge/soundness.h"

namespace unwedge::merge {
namespace {

void add_study(SimulatedScenario& whole, SimulatedScenario part) {
  for (std::size_t point = 0; point < whole.points.size(); ++point)
    whole.points[point].tally.add(part.points.at(point).tally);
  std::ranges::move(part.examples, std::back_inserter(whole.examples));
  std::ranges::sort(whole.examples, {}, [](const ExampleRun& example) {
    return std::tuple(example.ending, example.point, example.run);
  });
  const auto later = std::ranges::unique(whole.examples, {}, &ExampleRun::ending);
  whole.examples.erase(later.begin(), later.end());
}

SimulationReport merged_simulation(const std::vector<ShardJson>& parts) {
  SimulationReport whole = restored_simulation(parts.front().data());
  for (const ShardJson& other : std::span(parts).subspan(1)) {
    SimulationReport part = restored_simulation(other.data());
    for (std::size_t study = 0; study < whole.studies.size(); ++study)
      add_study(whole.studies[study], std::move(part.studies.at(study)));
    if (!whole.limit) whole.limit = part.limit;
    if (whole.seconds) *whole.seconds += part.seconds.value_or(0);
  }
  require_sound(whole);
  return whole;
}

/// One list of every shard, in the order of the `expect` lines.
Json in_order(const std::vector<ShardJson>& parts, const char* field) {
  std::multimap<std::uint64_t, const Json*> placed;
  for (const ShardJson& part : parts) {
    const Json places = part.data().at(field);
    for (std::size_t index = 0; index < places.size(); ++index)
      placed.emplace(restored_count(places.at(index)), &part.json.at(field).at(index));
  }
  Json list = Json::array();
  for (const auto& [place, item] : placed) list.push_back(*item);
  return list;
}

Verdict verdict_named(const std::string& name) {
  auto verdict = Verdict::Invalid;
  while (verdict != Verdict::Incomplete && name_of(verdict) != name)
    verdict = static_cast<Verdict>(static_cast<int>(verdict) + 1);
  return verdict;
}

Location location_in(const Json& json) {
  return {json.at("file"), restored_int(json.at("line")), restored_int(json.at("column"))};
}

Diagnostic error_in(const Json& json) {
  // The line of source is not in the JSON, so there is nothing to underline.
  Diagnostic error{
      .code = json.at("code"), .message = json.at("message"), .hint = json.value("hint", ""), .width = 0};
  if (json.contains("file")) error.location = location_in(json);
  return error;
}

TestCase case_in(const Json& json) {
  const Json& expect = json.at("expect");
  TestCase test{expect.at("text"), location_in(expect), verdict_named(expect.at("verdict"))};
  if (!json.at("passed").get<bool>()) json.at("failure").get_to(test.failure);
  if (test.passed() != json.at("passed").get<bool>()) throw std::invalid_argument("a failure has no reason");
  test.is_undecided = json.value("undecided", false);
  CheckResult& result = test.result;
  json.at("file").get_to(result.file);
  if (!json.at("scenario").is_null()) result.scenario = json.at("scenario").get<std::string>();
  result.verdict = verdict_named(json.at("verdict"));
  // The shards of release 0.1.0 have no luck, engine or exact count.
  for (const Luck luck : {Luck::NotNeeded, Luck::Needed, Luck::NotChecked}) {
    if (json.value("luck", Json()) == std::string(name_of(luck))) result.luck = luck;
  }
  if (json.value("engine", "") == name_of(EngineKind::Runs)) result.engine = EngineKind::Runs;
  result.states = restored_count(json.at("states"));
  result.states_exact = json.value("states_exact", std::to_string(result.states));
  if (json.contains("stats")) result.stats = Stats{json.at("stats").at("seconds").get<double>()};
  return test;
}

MergedTests merged_tests(const std::vector<ShardJson>& parts) {
  Json json = parts.front().json;
  json.erase("shard");
  json["results"] = in_order(parts, "results");
  json["errors"] = Json::array();
  TestReport summary;
  for (const Json& error : in_order(parts, "errors")) {
    if (std::ranges::count(json["errors"], error) > 0) continue;
    json["errors"].push_back(error);
    summary.errors.push_back(error_in(error));
  }
  for (const Json& result : json["results"]) summary.cases.push_back(case_in(result));
  const auto passed = std::ranges::count_if(summary.cases, &TestCase::passed);
  json["passed"] = passed;
  json["failed"] = std::ssize(summary.cases) - passed;
  return {std::make_shared<const Json>(std::move(json)), std::move(summary)};
}

[[noreturn]] void refuse_as_damaged(const std::exception& error) {
  throw InputError("bad-shard", "a shard is damaged", error.what());
}

}  // namespace

std::variant<SimulationReport, MergedTests> merge_shards(const std::vector<ShardFile>& files,
                                                         const std::string& version) {
  try {
    const std::vector<ShardJson> parts = read_parts(files, version);
    if (parts.front()["command"] == "test") return merged_tests(parts);
    return merged_simulation(parts);
  } catch (const Json::exception& error) {
    refuse_as_damaged(error);
  } catch (const std::logic_error& error) {
    refuse_as_damaged(error);
  }
}

}  // namespace unwedge::merge
