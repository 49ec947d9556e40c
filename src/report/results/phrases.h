#pragma once

// The sentences about a check that documents share with each other, and with SARIF and JUnit.

#include <string>
#include <vector>

#include "commands/check/result.h"
#include "report/document/inline.h"

namespace unwedge::report {

/// In digits.
std::string exact_states(const CheckResult& result);
/// "1,024 states", or "5.1 × 10^47 states".
std::string states_phrase(const CheckResult& result);
/// "node.cordoned = true, plugin.state = Gone"
std::string assignments(const std::vector<Binding>& bindings);
/// "kmm.uw, scenario drain, with fix = TargetLabel"
std::string subject(const CheckResult& result);
/// The first finding's headline, or what stands for it when there is none.
std::string summary_sentence(const CheckResult& result);
/// Why the check is incomplete, and what to try.
std::string limit_sentence(const CheckResult& result);

/// "The goal unloaded can be met and undone again for ever."
std::string headline(const Explanation& finding);
/// Whether the hang is certain. Empty if that was not worked out.
std::string certainty_sentence(const Explanation& finding);
/// "waits for plugin is Gone"
Text wait_phrase(const Wait& wait);
std::string dead_end_sentence(const DeadEnd& dead_end);
/// The finding must have a point of no return.
std::string no_return_sentence(const Explanation& finding);
/// "cures it"
Text effect_phrase(const Workaround& workaround);
/// "a, then b cures it."
Text workaround_sentence(const Workaround& workaround);

}  // namespace unwedge::report
