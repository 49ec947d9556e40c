#pragma once

// What a check found, as plain text and numbers. Every format is rendered from this alone. All names and
// descriptions are the user's text, and each format escapes them in its own way.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "language/diagnostic.h"
#include "language/engine_kind.h"
#include "language/verdict.h"

namespace unwedge::report {

using Scalar = std::variant<bool, std::int64_t, std::string>;

struct Binding {
  std::string name;
  Scalar value;
};

struct OptionValue : Binding {
  bool is_default = true;
};

struct StepRef {
  std::string name;
  std::string description;
  std::string component;  ///< The path of its instance. Empty for the file's and the scenario's own steps.
  Location location;
};

struct TraceStep : StepRef {
  enum class Kind { Step, Test, Fault, Timeout, Remedy };

  Kind kind = Kind::Step;
  bool outcome = false;  ///< Of a Test: a process's `if`, whose description is its condition.
  std::vector<Binding> changes;
  std::optional<std::int64_t> time;  ///< In nanoseconds from the start, if the trace is a timed one.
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
  std::string detail;         ///< Such as "held by channel.timer" or "part of node.ready". May be empty.
  Location condition_location;
  std::vector<std::string>
      then;  ///< The steps that would follow it, to give the wait before it what it needs.
};

struct DeadEnd {
  std::string condition;  ///< What the last wait of the chain, or else the property, needs.
  std::string reason;     ///< Such as "nothing can bring it back".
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
};

enum class Certainty { Always, SomeOrderings, AfterFault };

struct PropertyRef {
  std::string name;
  std::string kind;  ///< Its keyword.
  std::string condition;
  std::string description;
  Location location;
};

/// What the durations must be for a finding's ordering to happen.
struct Window {
  enum class Kind {
    Open,     ///< It can happen with the declared durations.
    Closed,   ///< It cannot with those, but can with others.
    None,     ///< No durations allow it.
    Unknown,  ///< A limit came first.
  };

  Kind kind = Kind::Unknown;
  std::string summary;
  std::vector<std::string> conditions;
};

struct Finding {
  Verdict verdict = Verdict::Deadlock;
  std::optional<PropertyRef> property;  ///< Absent if a step is what is invalid.
  std::optional<Diagnostic> error;      ///< Invalid: what could not be evaluated.

  std::vector<Binding> start;          ///< Every variable that a user declared, at the start of the trace.
  std::vector<Binding> start_choices;  ///< Those of them that could have started otherwise.
  std::vector<TraceStep> trace;
  /// What goes on for ever after the trace. For Starvation it is the loop in order, with its changes.
  /// For an end it is each step once.
  std::vector<TraceStep> repeats;

  std::string unmet;          ///< The false part of the property.
  std::vector<Wait> lead_in;  ///< From the unmet part to the cycle or the dead end.
  std::vector<Wait> cycle;    ///< Each waits for the next, and the last for the first.
  std::optional<DeadEnd> dead_end;
  std::vector<Wait> also_blocked;       ///< Other steps that could have helped.
  std::vector<std::string> undone_by;   ///< Livelock: the steps that keep making the goal false.
  std::vector<std::string> needs_luck;  ///< Starvation: ways out of the loop that are open only now and then.

  std::optional<Window> window;
  std::optional<Certainty> certainty;
  std::optional<PointOfNoReturn> point_of_no_return;
  std::vector<Workaround> workarounds;
  bool remedies_tried = false;  ///< The spec has remedies, and all were tried.
};

struct Warning {
  std::string code;
  std::string message;
  std::optional<Location> location;
};

struct FaultBudget {
  std::string name;
  std::int64_t max = 1;
};

struct Witness {
  std::string property;
  std::vector<TraceStep> trace;
};

struct Incomplete {
  std::string limit;  ///< "timeout", "max-memory", "max-states", "interrupt", or "engine" for its own bounds.
  std::uint64_t expanded = 0;
  std::string advice;  ///< What multiplies the states, and what to try.
  /// The most faults in all with which every behaviour was covered, and passes.
  std::optional<std::int64_t> ok_with_faults;
};

struct ReductionNote {
  std::string name;
  bool applied = false;
  std::string note;  ///< What it saved, or why it did not apply.
};

struct Stats {
  double seconds = 0;
  double luck_seconds = 0;  ///< The part of those that went on checking a pass for luck.
  unsigned threads = 1;
  std::size_t state_bits = 0;
  std::size_t ends = 0;
  std::vector<std::string> unfired_steps;
  std::vector<ReductionNote> reductions;
};

/// What `prove` made of one property.
struct Proof {
  enum class Status { Proved, Refuted, Open };

  std::string property;
  Status status = Status::Open;
  std::string method;       ///< How it was proved, or what is known if it is open.
  std::uint64_t depth = 0;  ///< No counterexample has this many steps or fewer.
  std::vector<std::string> lemmas;
};

struct Result {
  std::string file;
  std::optional<std::string> scenario;
  std::string description;
  std::vector<OptionValue> options;
  std::vector<FaultBudget> faults;
  std::vector<PropertyRef> properties;  ///< Those that were checked.
  bool weak_fairness = false;
  bool timed = false;
  std::vector<Proof> proofs;  ///< One for each property if the result is from `prove`, and otherwise none.

  Verdict verdict = Verdict::Incomplete;
  EngineKind engine = EngineKind::Explicit;
  std::uint64_t states = 0;  ///< At most the largest signed number.
  std::string states_exact;  ///< In digits. If it is empty, `states` is exact.
  std::uint64_t depth = 0;
  std::optional<Incomplete> incomplete;
  /// The worst first. Only --keep-going gives more than one.
  std::vector<Finding> findings;
  std::vector<Witness> witnesses;  ///< For each `reachable` property that is.
  std::vector<Warning> warnings;
  std::optional<Stats> stats;
};

/// One `expect` line, run.
struct TestCase {
  std::string expectation;  ///< As written.
  Location location;
  Verdict expected = Verdict::Ok;
  std::string failure;  ///< Why it does not hold. Empty if it does.
  Result result;

  bool passed() const { return failure.empty(); }
};

/// What `check` has to say. A file with errors does not keep the others from being checked.
struct CheckReport {
  std::vector<Result> results;
  std::vector<Diagnostic> errors;
  std::vector<std::string> files;  ///< Those that `lint` read, with or without errors.
};

struct TestReport {
  std::vector<TestCase> cases;
  std::vector<Diagnostic> errors;
};

}  // namespace unwedge::report
