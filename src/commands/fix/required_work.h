#pragma once

// What a proposal must still do, in all scenarios together.

#include <functional>

#include "commands/compare/skipped_work.h"
#include "commands/fix/change.h"
#include "commands/fix/survey.h"
#include "engines/outcome.h"

namespace unwedge::fix {

class RequiredWork {
 public:
  explicit RequiredWork(const Material& material) : material_(material) {}

  /// Takes note of each scenario as it stands, in order.
  void add(const Survey& survey, const CheckResult& result);
  const Activity& before(ScenarioId scenario) const { return before_[scenario]; }

  /// `activities` are those of the scenarios with the changes.
  bool is_done(const std::vector<Change>& changes, const Table<ScenarioId, Activity>& activities) const;

 private:
  using StepTest = std::function<bool(const Step&)>;

  bool spares_its_steps(const Change& change, const StepTest& fires) const;
  bool has_step(SiteId site, const StepTest& test) const;

  const Material& material_;
  Table<ScenarioId, const System*> systems_;
  Table<ScenarioId, Activity> before_;
  std::vector<const Step*> work_;  ///< What must still happen in some scenario.
  std::set<std::string> routine_;
};

}  // namespace unwedge::fix
