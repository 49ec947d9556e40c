#pragma once

namespace unwedge {

/// What part of the language a step comes from.
enum class StepRole {
  Written,  ///< A step, fault, timeout or remedy that someone wrote, or a `lock` or `unlock`.
  Test,     ///< One outcome of a process's `if`.
  Wake,     ///< A reconciler begins a pass.
  Requeue,
  Sync,       ///< A cache catches up.
  Bypass,     ///< It takes a process past what a `skip` or a `move` has taken away.
  Refusal,    ///< A rule refuses a step's write, and the writer handles the error.
  Conflict,   ///< An update from a stale copy fails.
  Start,      ///< A controller starts.
  QueueWait,  ///< A key waits for a worker. It changes nothing, and is there for fairness alone.
};

}  // namespace unwedge
