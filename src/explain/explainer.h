#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/prospects.h"
#include "explain/writes.h"
#include "explore/exploration.h"
#include "report/result.h"

namespace unwedge {

/// Explains the findings of one exploration.
class Explainer {
 public:
  /// How much to work out. The waits are cheap; the rest may take several searches.
  enum class Depth { Waits, Full };

  Explainer(Exploration& exploration, unsigned threads, Depth depth, std::vector<report::Warning>& warnings);

  /// If a limit cuts the work short, the result has what was done, and a warning says so.
  report::Finding explain(const Finding& finding);
  /// The nearest finding for each distinct cause, the worst first.
  std::vector<Finding> distinct_findings();

 private:
  const End& end_entered_by(const Finding& finding) const;
  std::string cause_of(const End& end);
  std::vector<StepId> steps_within(const End& end);
  std::vector<StepId> steps_undoing_goal(const End& end);
  void explain_violation(const Finding& finding, report::Finding& told);
  void explain_starvation(const Finding& finding, report::Finding& told);
  void explain_end(const Finding& finding, report::Finding& told);
  report::PointOfNoReturn point_of_no_return(const Path& path);
  report::Certainty certainty(const End& end, const Path& path);
  void warn(std::string code, std::string message);

  Exploration& exploration_;
  const System& system_;
  unsigned threads_;
  Depth depth_;
  std::vector<report::Warning>& warnings_;
  Writes writes_;
  std::optional<Prospects> prospects_;
};

}  // namespace unwedge
