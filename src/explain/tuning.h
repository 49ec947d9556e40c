#pragma once

// The numbers behind explanations that were chosen, not derived. None can change a verdict, or make a claim
// false: they decide which of several true explanations is shown, and how long it is looked for.

#include <cstddef>
#include <cstdint>

#include "engines/work.h"

/// What it costs an explanation to rely on something. The cheapest is shown. An ordinary false condition
/// costs 10.
namespace unwedge::price {

// A false condition, by the chance that it has of coming true.
constexpr int kOpen = 10;
constexpr int kCircular = 20;
constexpr int kLost = 45;
constexpr int kDormant = 200;
/// A condition that would undo earlier work is true to the model, and absurd to a reader.
constexpr int kReversal = 100;

// A step on the way to making a condition true.
/// A component's own steps come before those of others.
constexpr int kOutsider = 2;
/// At most, for a step that only a `needs` holds back: no enabling step is more natural.
constexpr int kWiring = 10;
/// A timeout gives up, where the reader wants to know why the work did not finish.
constexpr int kGivingUp = 15;
constexpr int kAbandoning = 60;
/// A step that itself waits for the waiter makes a cycle too easily.
constexpr int kAfterTheWaiter = 30;
/// A process does not wait at an `if`, so a step that it stands at explains more.
constexpr int kOtherBranch = 400;
/// A step to name only if there is no other, such as the waiter itself.
constexpr int kLastResort = 2000;

}  // namespace unwedge::price

namespace unwedge::explain_limits {

/// A step of a fleet may read all of it, so a longer trace is told without looking for what led to each step.
constexpr std::size_t kLongestTraceWithCauses = 400;

// In a fleet, one more element seldom has another story to tell.
constexpr std::size_t kMostPartsOfProperty = 32;
constexpr std::size_t kMostPartsOfStep = 8;
constexpr std::size_t kMostPricedOfProperty = 256;
constexpr std::size_t kMostPricedOfStep = 16;
constexpr std::size_t kMostAlternatives = 8;
/// Steps tried in the search for the attempt that a rule refuses, which is a pass or two from the trace's
/// end.
constexpr std::size_t kMostTriesForRefusal = 500'000;
constexpr int kMostAlikeSteps = 3;

// Expressions share their parts, so a walk over one can be exponential in its depth.
constexpr std::uint32_t kDeepestSum = 24;
constexpr std::uint32_t kDeepestValue = 64;

// A component's plan is a few steps long, and a search that goes further has lost its way.
constexpr std::size_t kMostPlanNodes = 400;
constexpr int kMostOutcomesOfStep = 32;
/// The wait graph is built again with what each round showed to be hopeless. Later rounds seldom differ.
constexpr int kMostWaitGraphRounds = 4;

/// Each question on whether a good end is within reach may take a search.
constexpr std::size_t kMostReachabilityQuestions = 40;

/// The waits are read from every state of an end. A larger one is kept as diagrams, with so much work.
constexpr std::size_t kLargestListedEnd = 100'000;
constexpr std::uint64_t kWorkForLargeEnd = 10 * Work::kSecond;

/// A part of an explanation may cost this many checks, so that the wait for it keeps in proportion, and a
/// fixed amount more, so that a quick check is still explained in full.
constexpr std::uint64_t kChecksPerPart = 3;
constexpr std::uint64_t kLeastWorkPerPart = 2 * Work::kSecond;
/// The same amount for all remedies together: in states if the check stored its own.
constexpr std::size_t kLeastStatesForRemedies = 2'000'000;
constexpr std::uint64_t kLeastWorkForRemedies = Work::kSecond;
/// What it costs to set up the trial of one remedy.
constexpr std::size_t kStatesPerRemedyTrial = 1'000;
/// An end's states are held unpacked to try remedies on, which comes to 160 MB.
constexpr std::size_t kMostUnpackedValues = 20'000'000;

}  // namespace unwedge::explain_limits
