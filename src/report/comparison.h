#pragma once

#include <string_view>

#include "report/result.h"

namespace unwedge::report {

/// One scenario, in the baseline and in the proposal. At least one of the two has it.
struct Comparison {
  enum class Outcome { Fixed, StillBroken, NewlyBroken, Unchanged, Missing, Added, Undecided };

  std::optional<std::string> scenario;
  std::optional<Result> baseline;
  std::optional<Result> proposal;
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

/// The formats are text, json and markdown (or md).
std::string render(const CompareReport& report, std::string_view format);

}  // namespace unwedge::report
