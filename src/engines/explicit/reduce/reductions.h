#pragma once

namespace unwedge {

/// Which reductions a search may use. None of them changes a verdict.
struct Reductions {
  bool symmetry = false;
  bool partial_order = false;
  bool slicing = false;
  /// For partial order: put off the steps that may go round a loop. That saves much where parts of the system
  /// spin for ever, and costs much where their loops end.
  bool favour_progress = false;

  static constexpr Reductions all() { return {true, true, true}; }
  friend bool operator==(Reductions, Reductions) = default;
};

}  // namespace unwedge
