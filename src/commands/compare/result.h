#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/check/result.h"

namespace unwedge {

/// One scenario, in the baseline and in the proposal. At least one of the two has it.
struct Comparison {
  enum class Outcome { Fixed, StillBroken, NewlyBroken, Unchanged, Missing, Added, Undecided };

  std::optional<std::string> scenario;
  std::optional<CheckResult> baseline;
  std::optional<CheckResult> proposal;
  /// Signs that the proposal is asked less than the baseline was, or passes without doing the work.
  std::vector<Warning> doubts;

  Outcome outcome() const;
};

struct CompareReport {
  std::string baseline;  ///< Such as "kmm.uw".
  std::string proposal;  ///< Such as "kmm.uw with fix = TargetLabel".
  std::vector<Comparison> scenarios;
  std::vector<Diagnostic> errors;  ///< If there are any, nothing was compared.

  /// Whether the proposal has every scenario, and is `ok` in each.
  bool holds() const;
  /// Whether it lacks a scenario or has a finding. A limit can leave both this and holds() false.
  bool fails() const;
};

}  // namespace unwedge
