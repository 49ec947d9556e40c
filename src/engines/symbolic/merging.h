#pragma once

// Merges a process's chain of tests into one move, where nothing else could tell.
//
// Take a test that leads from position p to q, where nothing else leads, and where the next test stands. The
// two are separate moves, so the first may see one state and the second another. They can become one if,
// whenever the first passes and the second later has some outcome, there was a moment in between at which
// both held together. That is so unless other steps can take the first from true to false while the outcome
// is false, and bring the outcome about while the first stays false. Diagrams decide that for all states.
//
// Why nothing is lost. In any run, put the merged move at that moment. Only the process's position differs
// on the way, and nothing may read p or q, nor the outcome's position if the move can come early. So every
// reachable state outside q is still reached, by own steps if it was before, and each state at q has a twin
// with the same values of all properties. Ends, witnesses and errors are therefore the same. A fair loop
// stays fair unless one of its steps restarts the process, which could take away its only turn. A timeout
// depends on the exact state being in an end, so nothing is merged in a system that has one.

#include <span>
#include <vector>

#include "engines/symbolic/levels.h"
#include "engines/work.h"
#include "system/interpreter.h"

namespace unwedge::symbolic {

struct Merge {
  StepId test;               ///< It becomes a dormant fault.
  std::vector<StepId> into;  ///< The next test's outcomes, which now start where it did.
};

/// Changes the system in place, and lists the merges in the order in which they were made.
std::vector<Merge> merge_tests(System& system, const Domains& domains, std::span<const State> starts,
                               bool keeps_fair_loops, Work& work);

}  // namespace unwedge::symbolic
