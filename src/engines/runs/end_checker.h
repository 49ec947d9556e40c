#pragma once

// A run that stands still or goes in circles may only be unlucky. So where it has come to is never taken on
// trust: the explicit engine searches all that can follow, and only an end that it finds whole counts.

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engines/explicit/compiled_system.h"
#include "engines/explicit/exploration.h"
#include "engines/runs/walker.h"
#include "engines/work.h"
#include "system/finding.h"

namespace unwedge::runs {

/// Says where a walker has come to.
class EndChecker {
 public:
  explicit EndChecker(const System& system);

  /// Leads the walker on into the worst end that follows, or the best, and gives that as a finding, whose
  /// verdict may be Ok. Nothing if too much can follow to tell.
  std::optional<Finding> enter_end(Walker& walker, bool prefers_good, Work& work);
  /// The same for an end that has been confirmed before, if the walker is in one.
  std::optional<Finding> known_end(const Walker& walker) const;
  /// Leads the walker on to a state in which timeouts may fire. False if too much can follow to tell.
  bool enter_quiet_state(Walker& walker, Work& work);
  /// What is wrong in the walker's state, where it has an alarm or a step has failed.
  Finding diagnose(const Walker& walker, bool is_quiet) const;

  const System& system() const { return system_; }
  std::span<const StepId> timeouts() const { return timeouts_; }

 private:
  /// A variant of the system, and what is known of its ends.
  struct Variant {
    System system;
    std::shared_ptr<const CompiledSystem> model;
    std::unordered_map<Fingerprint, Finding> ends;  ///< By each of their states, without paths.
  };

  bool enter(Variant& variant, Walker& walker, bool prefers_good, Work& work);

  const System& system_;
  std::vector<StepId> timeouts_;
  std::optional<Variant> own_;
  std::optional<Variant> prompt_;
};

}  // namespace unwedge::runs
