#include "commands/merge/shard_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/phrases.h"
#include "commands/merge/saved.h"
#include "commands/shard.h"

namespace unwedge::merge {
namespace {

std::string_view shallow(std::string_view json) {
  if (!is_shallow(json)) throw std::invalid_argument("nested too deeply");
  return json;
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

std::vector<ShardJson> parts_in(const std::vector<ShardFile>& files) {
  std::vector<ShardJson> parts;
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

void require_alike(const ShardJson& first, const ShardJson& other) {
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
void require_whole(std::vector<ShardJson>& parts, const std::string& version) {
  for (const ShardJson& part : parts) require_alike(parts.front(), part);
  if (const std::string written = parts.front()["identity"].at(kVersionField); written != version) {
    throw InputError("mismatched-shard",
                     fmt::format("the shards are from unwedge {}, and this is {}", written, version));
  }
  std::ranges::stable_sort(parts, {}, &ShardJson::number);
  const std::uint64_t count = restored_count(parts.front()["of"]);
  if (parts.front().number() < 1 || parts.back().number() > count)
    throw std::invalid_argument("a shard's number is out of range");
  if (const auto twice = std::ranges::adjacent_find(parts, {}, &ShardJson::number); twice != parts.end()) {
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

}  // namespace

std::uint64_t ShardJson::number() const {
  return restored_count((*this)["number"]);
}

Json ShardJson::data() const {
  const std::string text = (*this)["data"];
  if ((*this)["digest"] != digest_of(text))
    throw InputError("bad-shard", fmt::format("'{}' has been changed since it was written", file));
  return Json::parse(shallow(text));
}

std::vector<ShardJson> read_parts(const std::vector<ShardFile>& files, const std::string& version) {
  std::vector<ShardJson> parts = parts_in(files);
  require_whole(parts, version);
  return parts;
}

}  // namespace unwedge::merge
