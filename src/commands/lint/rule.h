#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace unwedge::lint {

enum class Rule {
  NeverWritten,
  NeverRead,
  NeverEnabled,
  ConstantProperty,
  NoExpect,
  NeedsCircle,
  InnerState,
  // These are errors in code that is used.
  UnknownName,
  UnknownMember,
  UnknownType,
  UnknownArgument,
  UnknownStep,
  UnknownProperty,
  UnknownOption,
  TypeMismatch,
  NamesNotChecked,
};

constexpr auto kRuleCodes = std::to_array<std::string_view>(
    {"never-written", "never-read", "never-enabled", "constant-property", "no-expect", "needs-circle",
     "inner-state", "unknown-name", "unknown-member", "unknown-type", "unknown-argument", "unknown-step",
     "unknown-property", "unknown-option", "type-mismatch", "names-not-checked"});

constexpr std::string_view code_of(Rule rule) {
  return kRuleCodes[static_cast<std::size_t>(rule)];
}

constexpr std::optional<Rule> rule_with_code(std::string_view code) {
  const auto known = std::ranges::find(kRuleCodes, code);
  if (known == kRuleCodes.end()) return std::nullopt;
  return static_cast<Rule>(known - kRuleCodes.begin());
}

}  // namespace unwedge::lint
