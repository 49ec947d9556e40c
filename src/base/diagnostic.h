#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/encoding.h"
#include "base/source.h"

namespace unwedge {

/// One mistake in the user's input. It holds its own copy of the line, so it outlives the sources.
struct Diagnostic {
  std::string code;  ///< A stable name for the kind of mistake, such as "unknown-name".
  std::string message;
  std::string hint;                  ///< What to do about it. May be empty.
  std::optional<Location> location;  ///< Absent for a mistake on the command line.
  std::string line_text;
  int width = 1;            ///< How many characters to underline.
  std::string unread_file;  ///< If it has no location because that file could not be read.

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

/// A remark on a result, such as a reason to doubt a pass.
struct Warning {
  std::string code;
  std::string message;
  std::optional<Location> location;
};

enum class Severity { Error, Warning };

constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

Diagnostic diagnose(const Sources& sources, Span span, std::string code, std::string message,
                    std::string hint = {});

/// "file:line:column: error: message", the line, a caret, and the hint. Ends with a line end.
std::string render(const Diagnostic& diagnostic);
/// The same, with the code in brackets after the message.
std::string render_with_code(const Diagnostic& diagnostic, Severity severity);

/// "did you mean 'x'?" for the candidate nearest to a misspelt name, or "" if none is near.
std::string suggest(std::string_view misspelt, const std::vector<std::string>& candidates);

/// Bad input or usage. what() is every diagnostic, rendered.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  InputError(std::string code, std::string message, std::string hint = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

/// A bug of ours, never of the input.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace unwedge
