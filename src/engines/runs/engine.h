#pragma once

// Likely hangs first: seeded runs find in a moment what most orderings hit, however large the system.
//
// A third of the runs choose among the enabled steps evenly. The others go deep, by fixed priorities, which
// holds some step back for as long as anything else can move: either all of its kind in a fleet, or that one
// alone. A step that leads in a circle loses its priority. The allowed faults strike at random moments.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/budget.h"
#include "engines/engine.h"
#include "engines/outcome.h"
#include "engines/runs/end_checker.h"
#include "system/interpreter.h"

namespace unwedge {

/// Its findings are real, but it never gives Ok, and never says that no good end can be reached. The query
/// must bound its work. Each query goes on with new seeds.
class RunsEngine : public Engine {
 public:
  RunsEngine(const System& system, Budget& budget);

  Outcome check(const Query& query) override;
  std::unique_ptr<Engine> for_variant(const System& variant) const override;

  /// States from all parts of the runs so far.
  const std::vector<State>& sample() const { return sample_; }

 private:
  class Run;

  runs::Walker walker_;
  runs::EndChecker checker_;
  /// Steps of one kind have the same declaration.
  Table<StepId, std::uint32_t> kinds_;
  std::uint64_t runs_ = 0;
  std::size_t usual_length_ = 1;
  std::vector<State> sample_;
};

}  // namespace unwedge
