#pragma once

// The second engine. It shares the flat system and the interpreter with the explorer, and nothing else.

#include <cstdint>
#include <optional>
#include <string>

#include "base/budget.h"
#include "engines/smt/proof.h"
#include "system/finding.h"

namespace unwedge::smt {

struct ProverOptions {
  /// The most sweeps of the search, and the most levels of the induction.
  std::size_t depth = SIZE_MAX;
  /// About how many seconds to try for, counted in Z3's work. Without, only the budget ends it.
  std::optional<std::uint64_t> patience = 60;
  bool certificate = false;
};

struct PropertyResult {
  ProofOutcome proof;
  /// What refutes the property. A hang whose end is too large to list has the `end_size` kUnknownEndSize, and
  /// its path stops where the end can no longer be avoided.
  std::optional<Finding> finding;
  std::optional<Path> witness;  ///< For a `reachable` property that is.
};

constexpr std::size_t kUnknownEndSize = SIZE_MAX;

struct Proofs {
  Table<PropertyId, PropertyResult> properties;
  /// That nothing invalid can happen: first in timeouts, which need quiet, and then in all else.
  PropertyResult valid_timeouts;
  PropertyResult valid;
  std::optional<Limit> limit;
  /// SMT-LIB commands that leave nothing declared. They are to follow `certificate_header`.
  std::string certificate;

  const Finding* worst_finding() const;
  /// The one place where a verdict is decided.
  Verdict verdict() const;
};

/// It takes no account of delays, and so is not for a timed system.
Proofs prove(const System& system, const ProverOptions& options, Budget& budget);

std::string certificate_header();

}  // namespace unwedge::smt
