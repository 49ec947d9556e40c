#pragma once

// Plain text for the parts of a report, shared by the formats that lay them out for reading.

#include <optional>
#include <string>
#include <vector>

#include "commands/check/result.h"

namespace unwedge::report {

/// A finding's headline, or what stands for it when there is none.
std::string summary_sentence(const CheckResult& result);
/// The description, with the outcome of a test. May be empty.
std::string step_caption(const TraceStep& step);
/// "fault", "timeout" or "remedy", and empty for what the system does anyway.
std::string_view step_tag(const TraceStep& step);
/// The trace without the changes by which a reconciler's local variables go back to their start as a pass
/// ends. They say nothing to a reader, though whatever rebuilds states needs them.
std::vector<TraceStep> without_resets(const Explanation& finding);
std::optional<std::size_t> no_return_index(const Explanation& finding);
/// The steps that an end repeats, without tests unless it has nothing else. For starvation, the whole loop.
std::vector<TraceStep> repeated_steps(const Explanation& finding);
/// "Then, for ever: " and "a, b". A terminal wraps the list under its own start.
struct Captioned {
  std::string caption;
  std::string list;  ///< Empty if the caption is a whole sentence.
};
/// What follows the trace, and what undoes the goal or would take luck.
std::vector<Captioned> aftermath_parts(const Explanation& finding);
/// The same, a sentence each.
std::vector<std::string> aftermath(const Explanation& finding);
/// "Also blocked: a, b." Empty if no other step is.
std::string also_blocked_sentence(const Explanation& finding);
/// "goal drained: pod is Gone"
std::string property_caption(const PropertyRef& property);
/// The message, and its place if it has one.
std::string warning_caption(const Warning& warning);
/// "both is reached by: a, b"
std::string witness_phrase(const WitnessTrace& witness);
/// "12 states of 4 bits, depth 3, ...". The result must have its stats.
std::string stats_phrase(const CheckResult& result);
/// "not applied: no component has several instances"
std::string reduction_phrase(const ReductionNote& reduction);
/// "Finding 1 of 2 so far: deadlock". Empty if the result has just the one.
std::string finding_title(const CheckResult& result, std::size_t index);
/// What a pass covered, how each `reachable` condition is reached, and the statistics. A sentence each.
std::vector<std::string> closing_facts(const CheckResult& result);

inline constexpr std::string_view kNoWorkaround = "No remedy, and no pair of remedies, gets the system out.";

}  // namespace unwedge::report
