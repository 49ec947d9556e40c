#pragma once

// The easy way to end a hang is not to do the work. These are the things that a proposal must still do.

#include "commands/fix/change.h"
#include "commands/fix/survey.h"
#include "engines/outcome.h"

namespace unwedge::fix {

/// What can happen in one scenario, by name.
struct Activity {
  /// Unless the coverage is exhaustive, more may happen.
  Activity(const System& system, const Coverage& coverage);
  explicit Activity(const Survey& survey);

  std::set<std::string> steps;
  std::set<std::string> faults;
  std::set<std::string> unmet_goals;
};

class Duties {
 public:
  explicit Duties(const Material& material) : material_(material) {}

  /// Takes note of each scenario as it stands, in order.
  void add(const Survey& survey, const CheckResult& result);
  /// `activities` are those of the scenarios with the changes.
  bool are_done(const std::vector<Change>& changes, const Table<ScenarioId, Activity>& activities) const;

 private:
  bool spares_its_steps(const Change& change, const std::set<std::string>& firing) const;
  bool is_among(SiteId site, const std::set<std::string>& steps) const;

  const Material& material_;
  /// What each scenario must keep: its triggers, its faults, and the goals that they set.
  Table<ScenarioId, Activity> kept_;
  std::set<std::string> work_;  ///< What must still happen in some scenario.
  std::set<std::string> fired_;
  std::set<std::string> routine_;
};

}  // namespace unwedge::fix
