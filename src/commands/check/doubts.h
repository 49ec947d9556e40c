#pragma once

#include <functional>
#include <vector>

#include "commands/check/result.h"
#include "engines/engine.h"
#include "engines/outcome.h"
#include "engines/timed/reachability.h"
#include "system/system.h"

namespace unwedge {

/// Reasons why an `ok` may mean less than it seems to: nothing was tested, or it rests on a timeout.
std::vector<Warning> doubts_about_pass(Engine& engine, const Outcome& pass);

/// These say whether a pass rests on luck, with a warning unless it does not.
void add_luck(const System& system, const LuckCheck& luck, CheckResult& result);
void add_timed_luck(const timed::Reachability& reach, CheckResult& result);

/// The steps and allowed faults that are enabled in no state of an exhaustive search. Steps that share a
/// name count as one.
std::vector<StepId> unfired_steps(const System& system, const Table<StepId, bool>& fired);

/// The doubts that nothing was tested: a goal that held all along, or a trigger that never fired.
std::vector<Warning> doubts_about_triggers(const System& system, const Table<StepId, bool>& fired,
                                           const std::function<bool(PropertyId)>& is_never_false);

}  // namespace unwedge
