#pragma once

#include <array>
#include <string>
#include <string_view>

namespace unwedge {

/// Why work ended without an answer.
enum class Limit {
  Time,
  Memory,
  States,
  Interrupt,
  Effort,       ///< An engine's own bound, where those above are the user's.
  ProofEffort,  ///< What `prove` spends without --timeout.
  ProofDepth,
  Durations,  ///< `prove` was given a timed scenario.
};

/// As JSON has it. A limit that a flag sets has the flag's name.
constexpr std::string_view name_of(Limit limit) {
  constexpr std::array<std::string_view, 8> kNames = {"timeout", "max-memory", "max-states", "interrupt",
                                                      "engine",  "effort",     "depth",      "timed"};
  return kNames[static_cast<std::size_t>(limit)];
}

/// The start of a sentence: "Interrupted", "Stopped by --timeout".
inline std::string stopped_by(Limit limit) {
  switch (limit) {
    case Limit::Interrupt:
      return "Interrupted";
    case Limit::Effort:
      return "Stopped by the size that the engine can hold";
    case Limit::ProofEffort:
      return "Gave up";
    case Limit::Durations:
      return "Proofs take no account of durations, so it ends";
    case Limit::Time:
    case Limit::Memory:
    case Limit::States:
    case Limit::ProofDepth:
      break;
  }
  return "Stopped by --" + std::string(name_of(limit));
}

}  // namespace unwedge
