#pragma once

// The explanation of a finding, in names and numbers that outlive the system. All names and descriptions are
// the user's text, and each format escapes them in its own way.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "base/qualified_name.h"
#include "language/verdict.h"
#include "system/risk.h"
#include "system/step_role.h"

namespace unwedge {

using Scalar = std::variant<bool, std::int64_t, std::string>;

inline std::string to_text(const Scalar& value) {
  if (const bool* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  const std::int64_t* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

struct Binding {
  std::string name;
  Scalar value;
  QualifiedName path;  ///< Of a variable.
};

struct StepRef {
  std::string name;
  std::string description;
  std::string component;  ///< The path of its instance. Empty for the file's and the scenario's own steps.
  Location location;
  QualifiedName path;
  StepRole role = StepRole::Written;
  std::string actor;  ///< Who takes it, in plain words. Here and in other phrases, code is between backticks.
  bool is_design = false;  ///< It is an operator's or the user's, and not Kubernetes's own.
};

struct TraceStep : StepRef {
  enum class Kind { Step, Test, Fault, Timeout, Remedy, Refusal };

  Kind kind = Kind::Step;
  bool outcome = false;  ///< Of a Test: a process's `if`, whose description is its condition.
  std::vector<Binding> changes;
  std::optional<std::int64_t> time;  ///< In nanoseconds from the start, if the trace is a timed one.
  bool is_internal = false;          ///< It writes nothing outside its own process and cache.
  std::vector<std::size_t> causes;   ///< How far back each step is that last changed what it reads.
  std::string run;                   ///< The phrase for a run of its instance's steps that ends with it.
  std::string refusal;               ///< Of a Refusal: what is refused and why, in plain words.
};

constexpr std::string_view name_of(TraceStep::Kind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"step",    "test",   "fault",
                                                      "timeout", "remedy", "refusal"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// What else a reader needs to make sense of a wait. Any part may be empty.
struct WaitContext {
  std::vector<std::string> lock_holders;
  std::string definition;  ///< The `def` that the condition is part of.
  bool wants_definition_false = false;
  std::string required_by;   ///< The other instance whose `needs` it is.
  bool is_obvious = false;   ///< Those two name no component that the step or the condition does not.
  bool is_constant = false;  ///< The options have made the condition false, so only its source shows it.
  std::string restarts;      ///< The process that the awaited step would restart.
  std::string next_need;     ///< What a later step of the same way lacks.
  std::string destination;   ///< The step that the way leads to.
};

/// A step that cannot do what is needed of it anywhere in the end.
struct Wait : StepRef {
  enum class Kind {
    Condition,  ///< `waits_for` is false in every state of the end.
    Timing,     ///< `waits_for` is false whenever the step could otherwise run.
    Order,      ///< `waits_for` names an earlier step of its process, at which the process is stuck.
  };

  Kind kind = Kind::Condition;
  std::string waits_for;
  bool runs_in_vain = false;  ///< The step does run, but has the needed effect only when `waits_for` holds.
  WaitContext context;
  std::vector<QualifiedName> mentions;  ///< What `waits_for` and `context` name.
  Location condition_location;
  std::string refusal;  ///< If a rule is what it waits for: who refuses which write, and why.
  std::vector<std::string>
      then;                   ///< The steps that would follow it, to give the wait before it what it needs.
  std::string wanted;         ///< `waits_for` in plain words: "the pod to stop".
  std::string plain_refusal;  ///< `refusal` in plain words.
  bool is_inward = false;     ///< It waits only for the state of its own instance, or a part of that.
};

/// Such as "held by channel.timer" or "for node.ready; on the way to pod.stop". May be empty.
std::string context_text(const Wait& wait);

struct DeadEnd {
  enum class Kind {
    Unmeetable,
    NotWoken,
    Untimely,  ///< It comes true, but never when it is needed.
    Outrun,    ///< Other steps are always quicker.
  };

  std::string condition;                ///< What the last wait of the chain, or else the property, needs.
  std::string reason;                   ///< Such as "nothing can bring it back".
  std::string blamed_step;              ///< The one that `reason` names, if any.
  std::vector<QualifiedName> mentions;  ///< What the condition names.
  Kind kind = Kind::Unmeetable;
  std::optional<std::size_t> lost_at;  ///< The step of the trace that made the condition false for good.
};

/// The decision of the design that went wrong.
struct Blame {
  enum class Kind { MissedWakeUp, MergedEvent, WrongTest, StaleRead, Decision, Wait, RefusedWrite };

  Kind kind = Kind::Decision;
  std::string actor;
  std::string detail;                ///< The test, the stale value, or what is waited for.
  std::optional<std::size_t> index;  ///< Into the trace.
  Location location;
  std::string skipped;  ///< Of a WrongTest: the step that it passes over.
};

struct PointOfNoReturn {
  std::optional<std::size_t> index;  ///< Into the trace. Absent if the system was lost from the start.
  std::vector<std::string> instead;  ///< The steps that would have kept a good end within reach.
  std::vector<TraceStep> lucky;      ///< From just before that step to a good end.
  /// If those in `instead` only put the step off: the step of `lucky` that first makes it harmless.
  std::string safe_after;
};

struct Workaround {
  enum class Effect { Cures, Unsticks, Unsafe };

  std::vector<StepRef> remedies;  ///< One, or a pair in order.
  bool wait_between = false;      ///< Of a pair: the second is for when the system has hung again.
  Effect effect = Effect::Cures;
  bool recurs_after_fault = false;  ///< If it Unsticks: only another fault brings a hang back.
  std::string breaks;               ///< If Unsafe, the invariant that can then break.
  Risk risk;                        ///< Of a pair: the higher level, and both texts.
};

constexpr std::string_view name_of(Workaround::Effect effect) {
  constexpr std::array<std::string_view, 3> kNames = {"cures", "unsticks", "unsafe"};
  return kNames[static_cast<std::size_t>(effect)];
}

enum class Certainty { Always, SomeOrderings, AfterFault };

constexpr std::string_view name_of(Certainty certainty) {
  constexpr std::array<std::string_view, 3> kNames = {"always", "some_orderings", "after_fault"};
  return kNames[static_cast<std::size_t>(certainty)];
}

struct PropertyRef {
  std::string name;
  std::string kind;  ///< Its keyword.
  std::string condition;
  std::string description;
  Location location;
};

/// What the durations must be for a finding's ordering to happen.
struct TimingWindow {
  enum class Kind {
    Open,     ///< It can happen with the declared durations.
    Closed,   ///< It cannot with those, but can with others.
    None,     ///< No durations allow it.
    Unknown,  ///< A limit came first.
  };

  Kind kind = Kind::Unknown;
  std::string summary;
  std::vector<std::string> conditions;
  /// What rules the ordering out includes a duration that the user did not write.
  bool rests_on_defaults = false;
};

constexpr std::string_view name_of(TimingWindow::Kind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"open", "closed", "none", "unknown"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// A finding, with all that was worked out about it.
struct Explanation {
  Verdict verdict = Verdict::Deadlock;
  std::optional<PropertyRef> property;  ///< Absent if a step is what is invalid.
  std::optional<Diagnostic> error;      ///< Invalid: what could not be evaluated.

  std::vector<Binding> start;          ///< Every variable that a user declared, at the start of the trace.
  std::vector<Binding> start_choices;  ///< Those of them that could have started otherwise.
  std::vector<TraceStep> trace;
  /// What goes on for ever after the trace. For Starvation it is the loop in order, with its changes.
  /// For an end it is each step once.
  std::vector<TraceStep> repeats;

  std::string unmet;                          ///< The false part of the property.
  std::string wanted;                         ///< Of a hang: the first of that, in plain words.
  std::vector<QualifiedName> unmet_mentions;  ///< Violation and starvation: what that part names.
  std::vector<Wait> lead_in;                  ///< From the unmet part to the cycle or the dead end.
  std::vector<Wait> cycle;                    ///< Each waits for the next, and the last for the first.
  std::optional<DeadEnd> dead_end;
  std::vector<Wait> also_blocked;       ///< Other steps that could have helped.
  std::vector<std::string> undone_by;   ///< Livelock: the steps that keep making the goal false.
  std::vector<std::string> needs_luck;  ///< Starvation: ways out of the loop that are open only now and then.

  std::string activity;  ///< What the scenario does, if the spec says.
  std::optional<Blame> blame;
  std::optional<TimingWindow> window;
  std::optional<Certainty> certainty;
  std::optional<PointOfNoReturn> point_of_no_return;
  std::vector<Workaround> workarounds;
  bool remedies_tried = false;  ///< The spec has remedies, and all were tried.
};

}  // namespace unwedge
