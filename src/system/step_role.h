#pragma once

namespace unwedge {

/// What part of the language a step comes from.
enum class StepRole {
  Written,  ///< A step, fault, timeout or remedy that someone wrote, or a `lock` or `unlock`.
  Test,     ///< One outcome of a process's `if`.
  Wake,     ///< A reconciler begins a pass.
  Requeue,
  Sync,    ///< A cache catches up.
  Bypass,  ///< It takes a process past what a `skip` or a `move` has taken away.
};

}  // namespace unwedge
