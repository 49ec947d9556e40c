#pragma once

// The sentences that every format shares, as plain text.

#include <string>
#include <string_view>
#include <vector>

#include "report/result.h"

namespace unwedge::report {

std::string to_text(const Scalar& value);
/// "1,234 states", "1 state".
std::string counted(std::uint64_t count, std::string_view noun);
/// In digits.
std::string exact_states(const Result& result);
/// "1,024 states", or "5.1 × 10^47 states".
std::string states_phrase(const Result& result);
/// "a, b, c", or "a, b and 7 more" past `most`.
std::string listed(const std::vector<std::string>& items, std::size_t most = SIZE_MAX);
/// "node.cordoned = true, plugin.state = Gone"
std::string assignments(const std::vector<Binding>& bindings);

std::string_view name_of(TraceStep::Kind kind);
std::string_view name_of(Workaround::Effect effect);
std::string_view name_of(Certainty certainty);

/// "kmm.uw, scenario drain, with fix = TargetLabel"
std::string subject(const Result& result);
/// What was covered: properties, states, options, faults and fairness. A line each.
std::vector<std::string> coverage(const Result& result);
/// Why the check is incomplete, and what to try.
std::string limit_sentence(const Result& result);

/// "The goal unloaded can never be met."
std::string headline(const Finding& finding);
/// Whether the hang is certain. Empty if that was not worked out.
std::string certainty_sentence(const Finding& finding);
/// "waits for plugin is Gone"
std::string wait_phrase(const Wait& wait);
std::string dead_end_sentence(const DeadEnd& dead_end);
/// The finding must have a point of no return.
std::string no_return_sentence(const Finding& finding);
/// "a, then b"
std::string remedy_names(const Workaround& workaround);
/// "cures it"
std::string effect_phrase(const Workaround& workaround);
/// The names of the steps, leaving out the `if` tests of processes.
std::vector<std::string> step_names(const std::vector<TraceStep>& steps);

}  // namespace unwedge::report
