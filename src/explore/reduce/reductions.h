#pragma once

namespace unwedge {

/// Which reductions a search may use. None of them changes a verdict.
struct Reductions {
  bool symmetry = false;
  bool partial_order = false;
  bool slicing = false;

  static constexpr Reductions all() { return {true, true, true}; }
  friend bool operator==(Reductions, Reductions) = default;
};

}  // namespace unwedge
