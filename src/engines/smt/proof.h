#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge {

/// What `prove` made of one property.
struct ProofOutcome {
  enum class Status { Proved, Refuted, Open };

  std::string property;
  Status status = Status::Open;
  std::string method;       ///< How it was proved, or what is known if it is open.
  std::uint64_t depth = 0;  ///< No counterexample has this many steps or fewer.
  std::vector<std::string> lemmas;
};

constexpr std::string_view name_of(ProofOutcome::Status status) {
  constexpr std::array<std::string_view, 3> kNames = {"proved", "refuted", "open"};
  return kNames[static_cast<std::size_t>(status)];
}

}  // namespace unwedge
