#pragma once

#include <string>
#include <string_view>

#include "language/diagnostic.h"

namespace unwedge {

enum class Severity { Error, Warning };

constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

/// Like `render`, with the code in brackets after the message.
std::string render_with_code(const Diagnostic& diagnostic, Severity severity);

}  // namespace unwedge
