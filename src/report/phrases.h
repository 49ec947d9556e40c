#pragma once

// The sentences that every format shares, as plain text.

#include <string>
#include <string_view>
#include <vector>

#include "base/phrases.h"
#include "commands/check/result.h"

namespace unwedge::report {

/// In digits.
std::string exact_states(const CheckResult& result);
/// "1,024 states", or "5.1 × 10^47 states".
std::string states_phrase(const CheckResult& result);
/// "node.cordoned = true, plugin.state = Gone"
std::string assignments(const std::vector<Binding>& bindings);

/// "kmm.uw, scenario drain, with fix = TargetLabel"
std::string subject(const CheckResult& result);
/// What was covered: properties, states, options, faults and fairness. A line each.
std::vector<std::string> coverage(const CheckResult& result);
/// Why the check is incomplete, and what to try.
std::string limit_sentence(const CheckResult& result);

/// "The goal unloaded can never be met."
std::string headline(const Explanation& finding);
/// Whether the hang is certain. Empty if that was not worked out.
std::string certainty_sentence(const Explanation& finding);
/// "waits for plugin is Gone"
std::string wait_phrase(const Wait& wait);
std::string dead_end_sentence(const DeadEnd& dead_end);
/// The finding must have a point of no return.
std::string no_return_sentence(const Explanation& finding);
/// "a, then b"
std::string remedy_names(const Workaround& workaround);
/// "cures it"
std::string effect_phrase(const Workaround& workaround);
/// The names of the steps, leaving out the `if` tests of processes.
std::vector<std::string> step_names(const std::vector<TraceStep>& steps);

}  // namespace unwedge::report
