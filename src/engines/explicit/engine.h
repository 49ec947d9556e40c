#pragma once

#include <memory>
#include <optional>

#include "base/budget.h"
#include "engines/engine.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/exploration.h"
#include "engines/explicit/reduce/reductions.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

/// The explorer, which stores states one by one.
class ExplicitEngine : public Engine {
 public:
  ExplicitEngine(const System& system, Reductions reductions, unsigned threads, Budget& budget);
  /// Goes on with the exploration's model.
  ExplicitEngine(const Exploration& exploration, unsigned threads);

  Outcome check(const Query& query) override;
  std::unique_ptr<Engine> for_variant(const System& variant) const override;

  /// Searches without reductions, and gives up with a limit unless the space is small. The next check of the
  /// same query uses this search.
  Outcome try_as_small(const Query& query);

 private:
  ExploreOptions options_for(const Query& query) const;
  std::shared_ptr<Exploration> explore(const Query& query);
  /// Null if that has more than tuning::kSmallSystem states, is likely to by far, or meets a limit.
  std::shared_ptr<Exploration> explore_unreduced(const Exploration& reduced, const Query& query);
  void check_luck(const std::shared_ptr<Exploration>& exploration, const Query& query, LuckCheck& luck);

  Reductions reductions_;
  unsigned threads_;
  std::shared_ptr<const CompiledSystem> model_;  ///< For queries with starts of their own.
  /// The unreduced search of the current query, once it has been tried. Null if it was too large.
  std::optional<std::shared_ptr<Exploration>> unreduced_;
};

std::unique_ptr<Engine> make_explicit_engine(const System& system, const EngineOptions& options,
                                             Budget& budget);

/// What the exploration has found, with no further search.
Outcome outcome_of(const std::shared_ptr<Exploration>& exploration);
/// The same, for an exploration that outlives the outcome.
inline Outcome outcome_of(Exploration& exploration) {
  return outcome_of(std::shared_ptr<Exploration>(std::shared_ptr<void>(), &exploration));
}
/// Puts each violation, the nearest bad ends and each unreached condition in the place of the one finding.
void list_every_finding(Outcome& outcome);

}  // namespace unwedge
