#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "commands/lint/rule.h"
#include "system/expression.h"

namespace unwedge::lint {

/// What a file's text says that a system does not keep. Places are offsets into the file.
struct Annotations {
  /// For each rule, where each stretch that a `lint:ignore` comment covers begins and ends.
  std::map<Rule, std::map<std::uint32_t, std::uint32_t>> accepted;
  std::vector<Diagnostic> bad_comments;
  std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> scenario_names;
  /// The words of its `audit` lines. A system has only those lines whose object is bound.
  std::set<std::string, std::less<>> audited;
  /// Its literals, which are where a number or a string that is an option may begin to matter.
  std::set<Value> integers;
  std::set<Value> durations;
  std::set<std::string> strings;

  bool accepts(Rule rule, std::uint32_t place) const;
};

/// Parses each file once more, when it is first asked for.
class AnnotationsOf {
 public:
  const Annotations& operator()(const Sources& sources, FileId file);

 private:
  std::map<std::string, Annotations> by_path_;
};

}  // namespace unwedge::lint
