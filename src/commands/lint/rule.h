#pragma once

#include <array>
#include <string_view>

namespace unwedge::lint {

enum class Rule { NeverWritten, NeverRead, NeverEnabled, ConstantProperty, NoExpect, NeedsCircle };

constexpr std::array<std::string_view, 6> kRuleCodes = {"never-written",     "never-read", "never-enabled",
                                                        "constant-property", "no-expect",  "needs-circle"};

constexpr std::string_view code_of(Rule rule) {
  return kRuleCodes[static_cast<std::size_t>(rule)];
}

}  // namespace unwedge::lint
