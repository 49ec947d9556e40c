#pragma once

#include "check/check.h"
#include "report/shard.h"

namespace unwedge {

/// The system that an `expect` line is about: with its settings, and only its property if it names one.
/// Throws InputError.
System system_for(const Input& input, const Selection& selection, const Expectation& expectation);

/// Runs every `expect` line of the selected scenarios.
report::TestReport test_all(const Selection& selection, const CheckOptions& options);
/// Runs a shard's part of them.
report::TestShard test_shard(const Selection& selection, const CheckOptions& options, report::Shard shard);

}  // namespace unwedge
