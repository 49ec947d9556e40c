#include "report/formats/shard.h"

#include <memory>
#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "commands/merge/saved.h"
#include "report/formats/json.h"
#include "report/results/simulate.h"

namespace unwedge::report {
namespace {

std::string with_shard(Json json, const char* command, Shard shard, const ShardIdentity& identity,
                       const Json& data) {
  // The data is one string, so that tools which hold numbers as doubles pass it on whole.
  json["shard"] = {{"command", command},
                   {"number", shard.number},
                   {"of", shard.count},
                   {"identity", json_of(identity)},
                   {"data", merge::one_line(data)}};
  json["shard"]["digest"] = digest_of(json["shard"]["data"].get<std::string>());
  return dump(json);
}

}  // namespace

std::string shard_json(SimulationReport report, Shard shard, const ShardIdentity& identity) {
  for (SimulatedScenario& study : report.studies) {
    for (ExampleRun& example : study.examples) {
      if (example.finding)
        example.saved_finding = {finding_text(example), std::make_shared<const Json>(finding_json(example))};
    }
  }
  return with_shard(json_of(report), "simulate", shard, identity, merge::saved_form(report));
}

std::string shard_json(const TestShard& tested, Shard shard, const ShardIdentity& identity) {
  return with_shard(json_of(tested.report), "test", shard, identity,
                    {{"results", tested.case_places}, {"errors", tested.error_places}});
}

}  // namespace unwedge::report
