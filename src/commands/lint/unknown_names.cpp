#include "commands/lint/unknown_names.h"

#include <fmt/core.h>

#include "language/names/symbol_table.h"

namespace unwedge::lint {

std::vector<names::NameError> unknown_names(const Spec& spec, AnnotationsOf& annotations) {
  const Sources& sources = *spec.program().sources;
  std::vector<names::NameError> errors = names::resolve_names(spec.program()).errors;
  std::erase_if(errors, [&](const names::NameError& error) {
    const std::optional<Rule> rule = rule_with_code(error.code);
    return !rule || sources.is_built_in(error.span.file) ||
           annotations(sources, error.span.file).accepts(*rule, error.span.begin);
  });
  return errors;
}

std::vector<Warning> warnings_of_unknown_names(const Spec& spec) {
  AnnotationsOf annotations;
  const std::vector<names::NameError> errors = unknown_names(spec, annotations);
  std::vector<Warning> warnings;
  warnings.reserve(errors.size());
  for (const names::NameError& error : errors) {
    const Location location = spec.program().sources->locate(error.span);
    warnings.push_back(
        {error.code,
         fmt::format("In code that this check does not use, at {}: {}{}{}", file_and_line(location),
                     error.message, error.hint.empty() ? "." : "; ", error.hint),
         location});
  }
  return warnings;
}

}  // namespace unwedge::lint
