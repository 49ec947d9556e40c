#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/hang.h"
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
  const std::shared_ptr<const Model>& plain_model();
  Hang hang_of(const Finding& finding);
  /// Calls visit(end, cause) for the bad ends, the worst and nearest first, until it returns false.
  template <class Visit>
  void for_each_cause(Exploration& exploration, Visit visit);
  void explain_violation(const Finding& finding, report::Finding& told);
  void explain_starvation(const Finding& finding, report::Finding& told);
  void explain_end(const Finding& finding, report::Finding& told);
  report::Certainty certainty(const Hang& hang, const Path& path);
  void warn(std::string code, std::string message);

  Exploration& exploration_;
  const System& system_;
  unsigned threads_;
  Depth depth_;
  std::vector<report::Warning>& warnings_;
  Writes writes_;
  System own_steps_;
  std::shared_ptr<const Model> plain_model_;
  std::optional<Prospects> prospects_;
};

}  // namespace unwedge
