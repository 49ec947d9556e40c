#include "report/conform/sentences.h"

#include <fmt/core.h>

#include "base/duration.h"
#include "base/phrases.h"
#include "report/phrases.h"

namespace unwedge::report {
namespace {

std::string event_in_full(const LogEvent& event) {
  return fmt::format("{}line {}, at {}, {}{}", event.silence ? "after " : "", event.line, event.time,
                     happening(event), event.changes.empty() ? "" : ", so that " + listed(event.changes));
}

std::string outlook_sentence(const Conformance& told) {
  using Outlook = Conformance::Outlook;
  const std::string when = told.turning_point ? event_in_full(told.events[*told.turning_point]) : "the start";
  switch (told.outlook) {
    case Outlook::Open:
      return "The cluster is not lost: a good end is within reach, or has been reached.";
    case Outlook::MaybeLost:
      return fmt::format(
          "The log does not show whether the cluster is past the point of no return: it is in {} of the {} "
          "that "
          "the log allows. If it is, this is why.",
          told.lost_states, counted(told.possible_states, "state"));
    case Outlook::Lost:
      if (told.incomplete) return "The cluster is past the point of no return.";
      return !told.turning_point
                 ? "The cluster is past the point of no return, as it was when the spec starts."
                 : fmt::format("The cluster is past the point of no return, since {}.", when);
    case Outlook::Violated:
      return fmt::format("The cluster has broken an invariant, by {}.", when);
    default:
      return "The spec has no goal, so the outlook is not judged.";
  }
}

}  // namespace

std::string_view verdict_of(const Conformance& told) {
  if (told.mismatch) return "diverges";
  if (told.is_finding()) return name_of(told.check.findings.front().verdict);
  return told.conforms && !told.incomplete ? "conforms" : "incomplete";
}

std::string happening(const LogEvent& event) {
  if (event.silence)
    return fmt::format("no bound object changes for {}", duration_text(event.silence->count()));
  return fmt::format("{}: {}", event.user, request_text(event));
}

std::string meaning(const LogEvent& event) {
  if (!event.holds_back.empty()) return event.holds_back + " is held back";
  if (event.steps.empty()) return listed(event.changes);
  return fmt::format("{}{}by {}", listed(event.changes), event.changes.empty() ? "" : ", ",
                     listed(event.steps));
}

std::string title_of(const Conformance& told) {
  return fmt::format("{}, against {}: {}", subject(told.check), told.log, verdict_of(told));
}

std::vector<std::string> summary_of(const Conformance& told) {
  std::vector<std::string> paragraphs;
  if (told.mismatch) {
    paragraphs.push_back(
        fmt::format("The log is not a behaviour of the spec. The first event that is not: {}.",
                    event_in_full(told.mismatch->event)));
  }
  if (told.conforms) paragraphs.emplace_back("The log is a behaviour of the spec.");
  if (told.incomplete) paragraphs.push_back(told.incomplete->message + " This is not a pass.");
  if (told.lines > 0) {
    paragraphs.push_back(fmt::format(
        "Read {}: {} explained, {} of set-up, and {} to bound objects ignored, as saying nothing new.",
        counted(told.lines, "line"), counted(told.events.size(), "event"), counted(told.set_up, "write"),
        counted(told.ignored, "request")));
  }
  if (told.conforms && (!told.incomplete || !told.check.findings.empty()))
    paragraphs.push_back(outlook_sentence(told));
  return paragraphs;
}

}  // namespace unwedge::report
