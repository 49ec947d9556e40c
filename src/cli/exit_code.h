#pragma once

#include <initializer_list>

#include "language/verdict.h"

namespace unwedge::cli {

enum class ExitCode { Ok = 0, Finding = 1, BadInput = 2, Incomplete = 3, Bug = 70 };

constexpr ExitCode exit_code_of(Verdict verdict) {
  if (verdict == Verdict::Ok) return ExitCode::Ok;
  if (verdict == Verdict::Invalid) return ExitCode::BadInput;
  return verdict == Verdict::Incomplete ? ExitCode::Incomplete : ExitCode::Finding;
}

/// Of several outcomes, bad input comes first, then a finding, then an incomplete check.
constexpr ExitCode worse(ExitCode a, ExitCode b) {
  for (const ExitCode code : {ExitCode::Bug, ExitCode::BadInput, ExitCode::Finding, ExitCode::Incomplete}) {
    if (a == code || b == code) return code;
  }
  return ExitCode::Ok;
}

}  // namespace unwedge::cli
