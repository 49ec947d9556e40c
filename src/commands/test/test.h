#pragma once

#include "commands/check/check.h"
#include "commands/inputs.h"
#include "commands/shard.h"
#include "commands/test/result.h"
#include "system/system.h"

namespace unwedge {

/// The system that an `expect` line is about: with its settings, and only its property if it names one.
/// Throws InputError.
System system_for(const Input& input, const Selection& selection, const Expectation& expectation);

/// Runs a shard's part of the `expect` lines of the selected scenarios.
TestShard test_shard(const Selection& selection, const CheckOptions& options, Shard shard);

}  // namespace unwedge
