#pragma once

// What `simulate` found. It holds whole numbers only, which add up alike in any order, so threads and shards
// cannot change a result. Times are in nanoseconds.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "commands/check/result.h"

namespace unwedge {

/// How a run ended, the worst first.
enum class RunEnding { Invalid, Violation, Deadlock, Livelock, Incomplete, Slow, Ok };

inline constexpr std::array kRunEndings = {RunEnding::Ok,        RunEnding::Slow,      RunEnding::Deadlock,
                                           RunEnding::Livelock,  RunEnding::Violation, RunEnding::Invalid,
                                           RunEnding::Incomplete};

std::string_view name_of(RunEnding ending);

struct RunTally {
  struct Runs {
    std::uint64_t count = 0;
    std::uint64_t first = UINT64_MAX;  ///< The lowest number among them.
  };

  void add(const RunTally& other);
  Runs& operator[](RunEnding ending) { return endings[static_cast<std::size_t>(ending)]; }
  const Runs& operator[](RunEnding ending) const { return endings[static_cast<std::size_t>(ending)]; }
  std::uint64_t runs() const;
  RunEnding worst() const;

  std::array<Runs, kRunEndings.size()> endings;
  std::uint64_t ok_at_horizon = 0;  ///< The ok runs in which something could still have gone wrong.
  std::uint64_t steps = 0;
  std::vector<std::int64_t> times_to_goal;  ///< Of the ok runs, sorted.
  /// For each kind of step, the microseconds that the goal waited for it, over `traced` ok runs.
  std::map<std::string, std::uint64_t> waited;
  std::uint64_t traced = 0;
  std::map<std::string, std::uint64_t> reached;  ///< Runs, for each `reachable` property.
};

/// A sum that stops at the largest value.
std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b);

/// One step of a run.
struct SimulatedStep {
  std::uint64_t number = 0;  ///< Counted from 1, with the steps that are not shown.
  std::string step;
  std::string kind;  ///< The name without its indexes, which a fleet shares.
  std::string tag;   ///< "fault", "timeout", or empty.
  std::int64_t enabled = 0;
  std::int64_t time = 0;
  std::vector<Binding> changes;
};

/// A finding as a shard carries it, which is rendered. Both are empty if there is none.
struct SavedFinding {
  std::string text;
  std::shared_ptr<const Json> json;
};

/// The first run with one ending.
struct ExampleRun {
  RunEnding ending = RunEnding::Ok;
  std::size_t point = 0;
  std::uint64_t run = 0;
  std::string summary;
  std::vector<SimulatedStep> timeline;
  std::optional<CheckResult> finding;  ///< The checker's explanation.
  SavedFinding saved_finding;          ///< In place of that, if the run was read from a shard.
  std::optional<Diagnostic> error;     ///< Invalid: what could not be evaluated.
};

/// The runs for one value of each swept name.
struct SweepPoint {
  std::vector<Binding> swept;
  std::vector<OptionValue> options;
  std::int64_t horizon = 0;
  RunTally tally;
};

/// One scenario.
struct SimulatedScenario {
  std::string file;
  std::optional<std::string> scenario;
  std::string description;
  std::vector<SweepPoint> points;
  std::vector<ExampleRun> examples;  ///< The worst first.
  std::vector<Warning> warnings;
};

struct SimulationReport {
  std::uint64_t seed = 0;
  bool is_replay = false;
  std::string replay_flags;  ///< Other flags that a replay needs, each after a space.
  std::vector<SimulatedScenario> studies;
  std::vector<Diagnostic> errors;
  std::optional<Limit> limit;  ///< If runs were left undone.
  std::optional<double> seconds;
};

RunEnding worst_of(const SimulatedScenario& study);

}  // namespace unwedge
