#pragma once

#include <map>
#include <set>
#include <string>

#include "commands/scan/questions/question.h"
#include "commands/scan/result.h"
#include "language/verdict.h"

namespace unwedge::kubernetes {

/// The questions of a scan as one spec, with a scenario for each.
class EmittedSpec {
 public:
  explicit EmittedSpec(bool strict) : strict_(strict) {}

  /// `finding` is null if the answer is ok or unknown.
  void add(const Question& question, Scenario scenario, Verdict verdict, const ScanFinding* finding);
  std::string text() const;

 private:
  bool strict_;
  std::set<std::string> imports_;
  std::map<std::string, int> names_;
  std::set<std::string> shapes_;
  std::size_t left_out_ = 0;
  std::string certain_;
  std::string guessed_;
  std::string accepted_;
};

}  // namespace unwedge::kubernetes
