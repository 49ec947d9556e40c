#include "base/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace unwedge {
namespace {

/// Edits between two names, ignoring case and counting a swap of neighbours as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> last(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(from[i - 1], to[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(from[i - 1], to[j - 2]) && same(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string render_excerpt(const Diagnostic& diagnostic) {
  constexpr int kContext = 100;
  if (diagnostic.width == 0) return "";  // Its line is withheld, since a manifest's may hold a secret.
  const std::string_view line = diagnostic.line_text;
  const int column = diagnostic.location->column - 1;
  const std::size_t first = offset_of_character(line, std::max(0, column - kContext));
  const std::size_t caret = offset_of_character(line, column);
  const std::size_t last = offset_of_character(line, column + kContext);
  const std::string before = (first > 0 ? "..." : "") + printable(line.substr(first, caret - first));
  const std::string after = printable(line.substr(caret, last - caret)) + (last < line.size() ? "..." : "");
  const std::string number = std::to_string(diagnostic.location->line);
  return fmt::format("  {} | {}{}\n  {} | {}^{}\n", number, before, after, std::string(number.size(), ' '),
                     std::string(character_count(before), ' '),
                     std::string(std::clamp(diagnostic.width, 1, kContext) - 1, '~'));
}

std::string render_under(const std::string& headline, const Diagnostic& diagnostic) {
  std::string text = printable(headline) + "\n";
  if (const auto& at = diagnostic.location) {
    text = fmt::format("{}:{}:{}: {}{}", printable(at->file), at->line, at->column, text,
                       render_excerpt(diagnostic));
  }
  if (!diagnostic.hint.empty()) text += fmt::format("  hint: {}\n", printable(diagnostic.hint));
  return text;
}

std::string render_all(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

}  // namespace

Diagnostic diagnose(const Sources& sources, Span span, std::string code, std::string message,
                    std::string hint) {
  const std::string_view marked = sources.text(span);
  return {.code = std::move(code),
          .message = std::move(message),
          .hint = std::move(hint),
          .location = sources.locate(span),
          .line_text = std::string(sources.line_text(span)),
          .width = std::max(1, character_count(marked.substr(0, marked.find_first_of("\r\n"))))};
}

std::string render(const Diagnostic& diagnostic) {
  return render_under(fmt::format("error: {}", diagnostic.message), diagnostic);
}

std::string render_with_code(const Diagnostic& diagnostic, Severity severity) {
  return render_under(fmt::format("{}: {} [{}]", name_of(severity), diagnostic.message, diagnostic.code),
                      diagnostic);
}

std::string suggest(std::string_view misspelt, const std::vector<std::string>& candidates) {
  const std::string* best = nullptr;
  std::size_t best_distance = std::min<std::size_t>((misspelt.size() + 1) / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == misspelt) continue;
    const std::size_t distance = edit_distance(misspelt, candidate);
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  return best != nullptr ? fmt::format("did you mean '{}'?", *best) : "";
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(render_all(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(std::string code, std::string message, std::string hint)
    : InputError({Diagnostic{std::move(code), std::move(message), std::move(hint)}}) {}

}  // namespace unwedge
