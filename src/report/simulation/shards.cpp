#include "report/simulation/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/digest.h"
#include "base/json.h"
#include "base/phrases.h"
#include "report/phrases.h"
#include "report/simulation/formats.h"
#include "report/simulation/saved.h"
#include "report/simulation/soundness.h"

namespace unwedge::report {
namespace {

struct Part {
  std::string file;
  Json json;

  const Json& operator[](const char* field) const { return json.at("shard").at(field); }
  std::uint64_t number() const { return restored_count((*this)["number"]); }
};

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string with_shard(Json json, const char* command, Shard shard, const ShardIdentity& identity,
                       const Json& data) {
  // The data is one string, so that tools which hold numbers as doubles pass it on whole.
  json["shard"] = {{"command", command},
                   {"number", shard.number},
                   {"of", shard.count},
                   {"identity", json_of(identity)},
                   {"data", one_line(data)}};
  json["shard"]["digest"] = digest_of(json["shard"]["data"].get<std::string>());
  return dump(json);
}

std::string_view shallow(std::string_view json) {
  if (!is_shallow(json)) throw std::invalid_argument("nested too deeply");
  return json;
}

Json data_of(const Part& part) {
  const std::string data = part["data"];
  if (part["digest"] != digest_of(data))
    throw InputError("bad-shard", fmt::format("'{}' has been changed since it was written", part.file));
  return Json::parse(shallow(data));
}

/// A document ends where its braces balance.
std::vector<std::string_view> documents_in(std::string_view text) {
  std::vector<std::string_view> documents;
  std::size_t begin = 0;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string && text[at] == '\\') ++at;
    if (in_string) continue;
    if (text[at] == '{') ++depth;
    if (text[at] != '}' || --depth != 0) continue;
    documents.push_back(text.substr(begin, at + 1 - begin));
    begin = std::min(text.find_first_not_of(" \t\r\n", at + 1), text.size());
  }
  if (documents.empty() || begin < text.size()) documents.push_back(text.substr(begin));
  return documents;
}

std::vector<Part> parts_in(const std::vector<ShardFile>& files) {
  std::vector<Part> parts;
  for (const ShardFile& file : files) {
    for (const std::string_view document : documents_in(file.text)) {
      Json json = Json::parse(shallow(document), nullptr, false);
      if (json.is_discarded())
        throw InputError("bad-shard", fmt::format("'{}' is not JSON, or is cut short", file.name));
      if (!json.contains("shard")) {
        throw InputError(
            "bad-shard", fmt::format("'{}' is not a shard", file.name),
            "write each with `unwedge simulate` or `unwedge test`, and --shard I/N --format json");
      }
      parts.push_back({file.name, std::move(json)});
    }
  }
  return parts;
}

void require_alike(const Part& first, const Part& other) {
  const auto compare = [&](const std::string& what, const Json& one, const Json& another) {
    if (one == another) return;
    throw InputError("mismatched-shard",
                     fmt::format("'{}' and '{}' are not shards of one command: they differ in {}", first.file,
                                 other.file, what),
                     fmt::format("one has {}, and the other {}", one_line(one), one_line(another)));
  };
  compare("the command", first["command"], other["command"]);
  compare("the number of shards", first["of"], other["of"]);
  for (const auto& [name, value] : first["identity"].items())
    compare(name, value, other["identity"].value(name, Json()));
}

/// Sorts them.
void require_whole(std::vector<Part>& parts, const std::string& version) {
  for (const Part& part : parts) require_alike(parts.front(), part);
  if (const std::string written = parts.front()["identity"].at(kVersionField); written != version) {
    throw InputError("mismatched-shard",
                     fmt::format("the shards are from unwedge {}, and this is {}", written, version));
  }
  std::ranges::stable_sort(parts, {}, &Part::number);
  const std::uint64_t count = restored_count(parts.front()["of"]);
  if (parts.front().number() < 1 || parts.back().number() > count)
    throw std::invalid_argument("a shard's number is out of range");
  if (const auto twice = std::ranges::adjacent_find(parts, {}, &Part::number); twice != parts.end()) {
    throw InputError("repeated-shard", fmt::format("shard {}/{} is given twice, in '{}' and '{}'",
                                                   twice->number(), count, twice->file, twice[1].file));
  }
  if (parts.size() == count) return;
  std::uint64_t missing = 1;
  while (missing <= parts.size() && parts[missing - 1].number() == missing) ++missing;
  throw InputError(
      "missing-shard",
      fmt::format("shard {}/{} is missing{}", missing, count,
                  count - parts.size() > 1 ? ", and " + counted(count - parts.size() - 1, "other") : ""),
      missing == count ? fmt::format("it is also written 0/{}", count) : "");
}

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

SimulationReport merged_simulation(const std::vector<Part>& parts) {
  SimulationReport whole = restored_simulation(data_of(parts.front()));
  for (const Part& other : std::span(parts).subspan(1)) {
    SimulationReport part = restored_simulation(data_of(other));
    for (std::size_t study = 0; study < whole.studies.size(); ++study)
      add_study(whole.studies[study], std::move(part.studies.at(study)));
    if (!whole.limit) whole.limit = part.limit;
    if (whole.seconds) *whole.seconds += part.seconds.value_or(0);
  }
  require_sound(whole);
  return whole;
}

/// One list of every shard, in the order of the `expect` lines.
Json in_order(const std::vector<Part>& parts, const char* field) {
  std::multimap<std::uint64_t, const Json*> placed;
  for (const Part& part : parts) {
    const Json places = data_of(part).at(field);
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

MergedTests merged_tests(const std::vector<Part>& parts) {
  MergedTests merged;
  Json json = parts.front().json;
  json.erase("shard");
  json["results"] = in_order(parts, "results");
  json["errors"] = Json::array();
  for (const Json& error : in_order(parts, "errors")) {
    if (std::ranges::count(json["errors"], error) == 0) json["errors"].push_back(error);
  }
  for (const Json& result : json["results"]) {
    if (!result.at("passed").get<bool>()) merged.failures.push_back(verdict_named(result.at("verdict")));
  }
  json["passed"] = json["results"].size() - merged.failures.size();
  json["failed"] = merged.failures.size();
  merged.has_errors = !json["errors"].empty();
  merged.json = dump(json);
  return merged;
}

[[noreturn]] void refuse_as_damaged(const std::exception& error) {
  throw InputError("bad-shard", "a shard is damaged", error.what());
}

}  // namespace

std::string shard_json(const SimulationReport& report, Shard shard, const ShardIdentity& identity) {
  return with_shard(json_of(report), "simulate", shard, identity, saved_form(report));
}

std::string shard_json(const TestShard& tested, Shard shard, const ShardIdentity& identity) {
  return with_shard(Json::parse(render_json(tested.report)), "test", shard, identity,
                    {{"results", tested.case_places}, {"errors", tested.error_places}});
}

std::variant<SimulationReport, MergedTests> merge_shards(const std::vector<ShardFile>& files,
                                                         const std::string& version) {
  try {
    std::vector<Part> parts = parts_in(files);
    require_whole(parts, version);
    if (parts.front()["command"] == "test") return merged_tests(parts);
    return merged_simulation(parts);
  } catch (const Json::exception& error) {
    refuse_as_damaged(error);
  } catch (const std::logic_error& error) {
    refuse_as_damaged(error);
  }
}

}  // namespace unwedge::report
