#pragma once

// What an engine found, in the ids of the system that it was given.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.h"
#include "engines/engine_kind.h"
#include "system/finding.h"

namespace unwedge {

class Exploration;

/// How much of a system's behaviour an engine has seen.
struct Coverage {
  struct Truths {
    bool can_hold = false;
    bool can_break = false;
  };

  std::string states = "0";  ///< In decimal digits, since there may be any number.
  std::uint64_t states_checked = 0;
  std::uint64_t depth = 0;
  bool is_exhaustive = false;
  /// If it is not: the most faults in all with which every behaviour was covered, and passes.
  std::optional<Value> passes_with_faults;

  /// False only for a step that is never enabled, if it is exhaustive.
  Table<StepId, bool> fired;
  /// What each property was seen to be.
  Table<PropertyId, Truths> truths;
  /// Partial order may have passed by every state in which a goal is false.
  bool may_miss_unmet_goal = false;
};

/// Whether a pass rests on luck: whether weak fairness would reject it.
struct LuckCheck {
  bool is_checked = false;
  std::optional<Limit> limit;  ///< What cut it short. An engine may also leave it to luck.h.
  std::optional<Finding> loop;
  double seconds = 0;  ///< For --stats alone.
};

struct Witness {
  PropertyId property;
  Path path;
};

/// What was taken out of the system before the search.
struct Simplification {
  std::size_t constants = 0;
  std::size_t dead_steps = 0;
  std::size_t merged_tests = 0;
};

struct Outcome {
  EngineKind engine = EngineKind::Explicit;
  Verdict verdict = Verdict::Incomplete;
  std::optional<Limit> limit;  ///< Why it is Incomplete.
  Coverage coverage;
  std::uint64_t work = 0;

  /// The worst first. After a limit, a worse one may have been missed.
  std::vector<Finding> findings;
  /// The finding is real, but one that takes precedence over it was not ruled out.
  bool may_hide_worse = false;
  /// There are bad ends beyond those in `findings`.
  bool has_more_ends = false;

  std::vector<Witness> witnesses;
  LuckCheck luck;
  /// Whether own steps can reach a good end from a start, if that is known.
  std::optional<bool> can_end_well;
  std::optional<Path> to_good_end;

  std::optional<Simplification> simplification;
  /// The explicit engine's states, where they are the given system's. They answer further questions quickly.
  std::shared_ptr<Exploration> exploration;
  /// Where `exploration` was searched again unreduced, the reduced search whose states are counted.
  std::shared_ptr<Exploration> reduced;
  /// After a limit: some reachable states, to tell where the size comes from.
  std::vector<State> sample;
};

/// The count, or the largest 64-bit signed number if it is more.
std::uint64_t clipped_count(const std::string& digits);

}  // namespace unwedge
