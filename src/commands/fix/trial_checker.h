#pragma once

// Every trial starts from the patched text: it is parsed, lowered and searched in full, in every scenario.

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.h"
#include "commands/check/check.h"
#include "commands/check/result.h"
#include "commands/fix/change.h"
#include "commands/fix/counterexample.h"
#include "commands/fix/edits.h"
#include "commands/fix/heuristics.h"
#include "commands/fix/required_work.h"
#include "commands/fix/spec_to_fix.h"
#include "system/system.h"

namespace unwedge::fix {

struct Trial {
  enum class Outcome {
    Holds,
    Fails,
    SkipsWork,  ///< It passes, without doing the work.
    Undecided,  ///< A limit ended a search.
    Unusable,   ///< The text does not build, or reaches a step that may not be changed.
  };

  Outcome outcome = Outcome::Unusable;
  std::vector<Counterexample> counterexamples;  ///< At most one for each scenario.
  bool cures_a_scenario = false;
  bool gets_further = false;  ///< A step can fire that could not before.
};

/// Whatever searches throws LimitReached when time is up or the user interrupts.
class TrialChecker {
 public:
  /// `baseline` has every scenario as it stands.
  TrialChecker(const ChangeCatalog& catalog, const ScenarioAnalyses& baseline, const CheckOptions& options);

  /// Tries the changes as wiring.
  Trial try_out(const std::vector<Change>& changes);
  /// The results of `check` on the spec with these edits, if it is `ok` everywhere and does the required
  /// work.
  std::optional<std::vector<CheckResult>> confirm(const std::vector<Change>& changes, const Edits& edits);

  /// The work so far, counted in states, so that a search ends at the same place on every machine.
  std::uint64_t effort() const { return effort_; }
  /// The limit that left a trial undecided, if one did.
  std::optional<Limit> limit() const { return limit_; }

 private:
  Trial search(const Systems& systems, const std::vector<Change>& changes, bool is_wiring);
  bool stays_in_bounds(const Systems& systems) const;
  bool does_work_in_time(const ScenarioAnalysis& before, const System& system, const CheckResult& result);
  Verdict note_limit(Limit limit);

  const ChangeCatalog& catalog_;
  const ScenarioAnalyses& baseline_;
  const CheckOptions& options_;
  RequiredWork required_;
  std::uint64_t effort_ = 0;
  std::optional<Limit> limit_;
};

/// Builds the graph of a scenario that has been checked. Throws LimitReached.
ScenarioAnalysis analyse(const ChangeCatalog& catalog, ScenarioId scenario, const System& system,
                         CheckResult result, const CheckOptions& options, Budget& budget);

}  // namespace unwedge::fix
