#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engines/engine.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/exploration.h"
#include "engines/outcome.h"
#include "explain/explanation.h"
#include "explain/good_end_reachability.h"
#include "explain/hang.h"
#include "explain/waits.h"
#include "explain/write_index.h"
#include "system/finding.h"

namespace unwedge {

/// Explains the findings of one outcome, from whichever engine.
class Explainer {
 public:
  /// How much to work out. The waits are cheap; the rest may take several searches.
  enum class Depth { Waits, Full };

  /// The engine gave the outcome, and is asked the further questions.
  Explainer(Engine& engine, Outcome outcome, unsigned threads, Depth depth, std::vector<Warning>& warnings);
  Explainer(Exploration& exploration, unsigned threads, Depth depth, std::vector<Warning>& warnings);

  /// If a limit cuts the work short, the result has what was done, and a warning says so.
  Explanation explain(const Finding& finding);
  /// The nearest finding for each distinct cause, the worst first.
  std::vector<Finding> distinct_findings();

 private:
  Explainer(std::unique_ptr<Engine> engine, Outcome outcome, unsigned threads, Depth depth,
            std::vector<Warning>& warnings);

  /// Whether the outcome has the whole graph of the system, so that no further search is needed.
  bool has_graph() const;
  /// What one part of the explanation may cost.
  std::uint64_t work_allowed() const;
  Engine& faultless_engine();
  GoodEndReachability& reachability();
  const std::shared_ptr<const CompiledSystem>& plain_model();
  Hang hang_of(const Finding& finding);
  /// By a search of its own.
  Hang hang_apart(const Finding& finding);
  /// Calls visit(cause, make_finding) for the bad ends, the worst and nearest first, until it returns false.
  /// False if there are more than were visited.
  template <class Visit>
  bool for_each_cause(const Outcome& outcome, Visit visit);
  void explain_violation(const Finding& finding, Explanation& reported);
  void explain_starvation(const Finding& finding, Explanation& reported);
  void explain_end(const Finding& finding, Explanation& reported);
  Certainty certainty(const Hang& hang, const Path& path);
  void warn(std::string code, std::string message);
  void warn_of_more_ends();

  std::unique_ptr<Engine> own_engine_;
  Engine& engine_;
  Outcome outcome_;
  const System& system_;
  unsigned threads_;
  Depth depth_;
  std::vector<Warning>& warnings_;
  WriteIndex writes_;
  System own_steps_;
  std::unique_ptr<Engine> faultless_engine_;
  std::shared_ptr<const CompiledSystem> plain_model_;
  std::optional<GoodEndReachability> reachability_;
};

}  // namespace unwedge
