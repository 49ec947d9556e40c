#pragma once

// What `conform` found. It holds names from the log, and nothing from the bodies of objects.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/check/result.h"

namespace unwedge {

/// A request of the log, a call of the call log, or a silence after either.
struct LogEvent {
  std::uint64_t line = 0;
  std::string time;
  std::optional<std::chrono::nanoseconds> silence;
  std::string user;
  std::string verb;
  std::string resource;
  std::string subresource;
  std::string in_namespace;
  std::string name;
  std::int64_t code = 0;
  /// Only a call has it, or a silence after one. Its verb is the method, its resource the plugin, and its
  /// name the subject.
  std::optional<std::string> node;

  std::string instance;
  std::vector<std::string> changes;  ///< The conditions of the spec that it makes true.
  std::vector<std::string> steps;    ///< Those that explain it.
  std::vector<std::string> shows;    ///< Those that it says are true, as a status does.
  std::string holds_back;            ///< The step whose request it refuses.
};

/// "create pods/eviction shop/web-1", or "call NodeStageVolume of csi.example.com for vol-1"
std::string request_text(const LogEvent& event);

struct LogMismatch {
  struct Allowed : StepRef {
    std::vector<std::string> changes;
  };

  LogEvent event;
  std::vector<std::string> reasons;
  std::vector<Allowed> allowed;  ///< The steps that could have shown in the log there.
};

struct Conformance {
  enum class Outlook {
    NotJudged,
    Open,       ///< A good end is within reach of every state that the log allows.
    MaybeLost,  ///< Of some.
    Lost,       ///< Of none.
    Violated,   ///< At some moment, an invariant is false in all of them.
  };

  struct Undecided {
    std::string reason;  ///< A limit's name, or a code such as "audit-level".
    std::string message;
  };

  std::string log;
  std::uint64_t lines = 0;
  std::uint64_t bytes = 0;
  std::optional<std::string> call_log;
  std::uint64_t call_lines = 0;
  std::uint64_t ignored = 0;  ///< Requests to bound objects that say nothing new about the spec.
  std::uint64_t set_up = 0;   ///< Changes before the spec's initial state.

  bool conforms = false;
  std::vector<LogEvent> events;  ///< As far as the spec explains them, in one order that it allows.
  std::optional<LogMismatch> mismatch;
  std::optional<Undecided> incomplete;
  /// Writes that were skipped may be what `conforms`, the mismatch or the outlook lacks, so none is a
  /// verdict.
  bool is_provisional = false;

  Outlook outlook = Outlook::NotJudged;
  std::uint64_t possible_states = 0;  ///< After the last of the events.
  std::uint64_t lost_states = 0;
  /// The event since which the cluster is surely Lost, or at which it is Violated. Absent if so from the
  /// start.
  std::optional<std::size_t> turning_point;
  /// The spec and its options, the warnings, and the finding of an outlook that has one.
  CheckResult check;

  bool is_finding() const {
    if (is_provisional) return false;
    return mismatch ||
           (!check.findings.empty() && (outlook == Outlook::Lost || outlook == Outlook::Violated));
  }
};

}  // namespace unwedge
