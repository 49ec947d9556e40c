#pragma once

// What `simulate` found. It holds whole numbers only, which add up alike in any order, so threads and shards
// cannot change a result. Times are in nanoseconds.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/result.h"

namespace unwedge::report {

/// How a run ended, the worst first.
enum class Ending { Invalid, Violation, Deadlock, Livelock, Incomplete, Slow, Ok };

inline constexpr std::array kEndings = {Ending::Ok,        Ending::Slow,      Ending::Deadlock,
                                        Ending::Livelock,  Ending::Violation, Ending::Invalid,
                                        Ending::Incomplete};

std::string_view name_of(Ending ending);

struct Tally {
  struct Runs {
    std::uint64_t count = 0;
    std::uint64_t first = UINT64_MAX;  ///< The lowest number among them.
  };

  void add(const Tally& other);
  Runs& operator[](Ending ending) { return endings[static_cast<std::size_t>(ending)]; }
  const Runs& operator[](Ending ending) const { return endings[static_cast<std::size_t>(ending)]; }
  std::uint64_t runs() const;
  Ending worst() const;

  std::array<Runs, kEndings.size()> endings;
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
struct Beat {
  std::uint64_t number = 0;  ///< Counted from 1, with the steps that are not shown.
  std::string step;
  std::string kind;  ///< The name without its indexes, which a fleet shares.
  std::string tag;   ///< "fault", "timeout", or empty.
  std::int64_t enabled = 0;
  std::int64_t time = 0;
  std::vector<Binding> changes;
};

/// The first run with one ending.
struct Example {
  Ending ending = Ending::Ok;
  std::size_t point = 0;
  std::uint64_t run = 0;
  std::string summary;
  std::vector<Beat> timeline;
  // The checker's explanation, ready made so that a shard can carry it. Empty if there is none.
  std::string finding_text;
  std::string finding_json;
  std::optional<Diagnostic> error;  ///< Invalid: what could not be evaluated.
};

/// The runs for one value of each swept name.
struct Point {
  std::vector<Binding> swept;
  std::vector<OptionValue> options;
  std::int64_t horizon = 0;
  Tally tally;
};

/// One scenario.
struct Study {
  std::string file;
  std::optional<std::string> scenario;
  std::string description;
  std::vector<Point> points;
  std::vector<Example> examples;  ///< The worst first.
  std::vector<Warning> warnings;
};

struct SimulationReport {
  std::uint64_t seed = 0;
  bool is_replay = false;
  std::string replay_flags;  ///< Other flags that a replay needs, each after a space.
  std::vector<Study> studies;
  std::vector<Diagnostic> errors;
  std::string limit;  ///< "timeout", "max-memory" or "interrupt", if runs were left undone.
  std::optional<double> seconds;
};

Ending worst_of(const Study& study);

/// The formats are text, json, markdown (or md) and html.
std::string render(const SimulationReport& report, std::string_view format);

}  // namespace unwedge::report
