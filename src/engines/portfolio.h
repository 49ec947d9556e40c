#pragma once

// Chooses the engine. No engine is best for every system, and nothing in a spec says which will be, so they
// are tried in turn, by work counted and never by the clock.
//
// 1. A small system is the explicit engine's, which gives shortest traces and the fullest explanations.
// 2. Seeded runs then look for a likely finding.
// 3. The symbolic engine and the explicit one, with its reductions, race. The one that needs less work wins.
//    More runs are played on the way.
// 4. A pass is checked for luck, if its engine could not do that: see luck.h.

#include <cstdint>
#include <memory>
#include <optional>

#include "base/budget.h"
#include "base/progress.h"
#include "engines/engine.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

class RunsEngine;
namespace symbolic {
class Abstraction;
}

class Portfolio : public Engine {
 public:
  Portfolio(const System& system, EngineOptions options, Budget& budget);
  ~Portfolio() override;

  /// The first query says whether the system is small. Later ones, and those about variants, go by that.
  Outcome check(const Query& query) override;
  std::unique_ptr<Engine> for_variant(const System& variant) const override;

 private:
  Outcome check_first(const Query& query);
  std::optional<Outcome> check_if_small(const Query& query);
  Outcome check_large(const Query& query);
  /// For the many questions that an explanation asks, most of which are easy.
  Outcome check_follow_up(const Query& query);
  symbolic::Abstraction& abstraction();
  Outcome play_runs(Query query, std::uint64_t work);
  /// The verdict of a finding from runs, once the exhaustive engines have had a try at a worse one.
  Outcome settle_precedence(const Query& query, Outcome found);
  Outcome race(const Query& query, bool with_runs);
  void add_covered_stages(const Query& query, Outcome& outcome);

  EngineOptions options_;
  bool is_first_ = true;
  /// The engine for all later queries, if the system is small or the explicit engine is forced.
  std::unique_ptr<Engine> small_;
  std::unique_ptr<RunsEngine> runs_;
  std::unique_ptr<Engine> unreduced_;
  std::unique_ptr<symbolic::Abstraction> abstraction_;
};

/// Which steps fire and what each property can be, past any violation. If the coverage is not exhaustive,
/// there may be more.
Coverage cover(const System& system, EngineOptions options, const ProgressListener& on_progress,
               Budget& budget);

}  // namespace unwedge
