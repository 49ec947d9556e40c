#pragma once

// What a spec may not exceed. docs/language.md lists the same figures.

#include <cstddef>
#include <cstdint>

namespace unwedge::limits {

constexpr std::size_t kFileBytes = std::size_t{4} << 20;
constexpr std::size_t kFiles = 1'000;
constexpr std::size_t kNameLength = 200;
/// Of blocks, brackets, chains of operators, imports, instances and calls.
constexpr std::size_t kNesting = 256;
/// Of an expression, with its defs and arguments written out.
constexpr std::size_t kDepth = 1'024;
constexpr std::size_t kArraySize = 100'000;
constexpr std::size_t kInstances = 200'000;
constexpr std::size_t kVariables = 1'000'000;
constexpr std::size_t kSteps = 1'000'000;
/// Roughly, the terms visited while a spec is written out.
constexpr std::size_t kWork = 30'000'000;
constexpr std::int64_t kVariableBound = std::int64_t{1} << 31;
constexpr std::int64_t kLiteral = (std::int64_t{1} << 61) - 1;
/// A run stops after this many mistakes.
constexpr std::size_t kDiagnostics = 50;

}  // namespace unwedge::limits
