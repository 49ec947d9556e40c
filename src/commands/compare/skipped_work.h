#pragma once

// The easy way to end a hang is not to do the work. `compare` warns of that, and `fix` rejects it.

#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engines/outcome.h"
#include "explain/explanation.h"
#include "system/system.h"

namespace unwedge {

/// What can happen in a system. It goes by name, so that two versions of the system can be compared.
class FiringCoverage {
 public:
  FiringCoverage(const System& system, const std::function<bool(StepId)>& fires,
                 const std::function<bool(PropertyId)>& can_be_false);
  /// Unless the coverage is exhaustive, more may happen.
  FiringCoverage(const System& system, const Coverage& coverage);

  /// The step may be another version's. An element that a smaller fleet lacks is stood for by the others.
  bool fires(const Step& step) const;
  bool can_be_false(const Property& property) const { return ever_false_.contains(property.name); }

 private:
  std::set<std::string> fired_;
  std::set<std::string> silent_;
  std::set<std::string> fired_without_indexes_;
  std::set<std::string> ever_false_;
};

/// What a scenario asks for, and a proposal no longer does. Any other step may fall silent, as a retry does
/// once it is not needed.
class SkippedWork {
 public:
  /// `before` is called only for what the proposal does not do, since it may take a search.
  SkippedWork(const System& baseline, std::function<const FiringCoverage&()> before,
              const FiringCoverage& now)
      : baseline_(baseline), before_(std::move(before)), now_(now) {}

  bool has_stopped(const Step& step) const { return !now_.fires(step) && before_().fires(step); }
  bool is_met_all_along(const Property& goal) const;

  /// The scenario's own steps that have stopped, each name once.
  std::vector<const Step*> stopped_triggers() const;
  /// Whether a trigger or a fault has stopped, or a goal is now met all along.
  bool is_any() const;

 private:
  const System& baseline_;
  std::function<const FiringCoverage&()> before_;
  const FiringCoverage& now_;
};

/// The ordinary step that the finding's goal was waiting for, or null.
const Step* hung_work(const System& system, const Explanation& finding);

}  // namespace unwedge
