#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "engines/smt/effort.h"
#include "engines/smt/encoding.h"
#include "engines/smt/end_candidates.h"
#include "engines/smt/question.h"
#include "engines/smt/walk.h"
#include "system/finding.h"

namespace unwedge::smt {

/// What the work on all of a system's properties shares.
///
/// A timeout fires only in a quiet state, and no small formula says which those are. So proofs let it fire in
/// every state that is not yet known to be busy, which covers more than can happen. A path is believed only
/// once the interpreter finds each of its timeouts in a quiet state; if not, more is learnt of busy ones.
class ProofContext {
 public:
  enum class Timing { Real, Refuted, Unknown };

  ProofContext(const System& proved, Effort& shared_effort, std::size_t most_depth);

  /// With Refuted, the facts have grown and rule the path out.
  Timing judge_timeouts(const Path& path, bool must_end_quiet);
  /// Both are false where the interpreter cannot tell.
  bool is_surely_quiet(const State& state) { return is_quiet(state).value_or(false); }
  bool is_surely_busy(const State& state) { return !is_quiet(state).value_or(true); }
  bool timeouts_can_fire(const std::vector<StepId>& steps, const std::vector<State>& states);
  /// Shortens the path, keeping to the rule for timeouts.
  void shorten_while(Path& path, const std::function<bool(const State&)>& ends_well);
  /// Null if the system has no timeouts.
  const EndCandidates* quiet_states() const { return quiet_states_ ? &*quiet_states_ : nullptr; }

  const System& system;
  Effort& effort;
  std::size_t depth;
  Encoding encoding;
  Facts facts;

 private:
  std::optional<bool> is_quiet(const State& state);
  Timing judge_quiet(const State& state);

  std::optional<EndCandidates> quiet_states_;
  std::map<State, std::optional<bool>> is_quiet_;
};

}  // namespace unwedge::smt
