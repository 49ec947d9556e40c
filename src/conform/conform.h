#pragma once

#include <istream>
#include <optional>
#include <string>

#include "check/check.h"
#include "kube/audit/timestamp.h"
#include "report/conform/conformance.h"

namespace unwedge::conform {

struct ConformOptions {
  Limits limits;
  unsigned threads = 1;
  /// Earlier writes are set-up.
  std::optional<kube::audit::Time> since;
  /// How far the clocks of the API servers may differ.
  kube::audit::Time clock_skew{};
  /// How much longer than its declared delay a controller's step may take.
  kube::audit::Time patience = std::chrono::minutes(5);
};

/// Holds an audit log against a system. Throws InputError.
report::Conformance conform(const System& system, std::istream& log, const std::string& log_name,
                            const ConformOptions& options);

}  // namespace unwedge::conform
