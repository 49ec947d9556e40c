#include "commands/lint/inner_writes.h"

#include <fmt/core.h>

#include "commands/lint/annotations.h"
#include "commands/lint/rule.h"
#include "language/lexer.h"

namespace unwedge::lint {

std::string message_of(const System& system, const InnerWrite& write) {
  return fmt::format("'{}' is the inner state of {}, and assigning it skips what should follow",
                     syntax::one_line(*system.sources, write.span), write.component);
}

std::string hint_of(const InnerWrite& write) {
  if (write.actions.empty()) return "let its own steps change it, and hold them back with 'needs'";
  std::string hint = "call ";
  for (const std::string& action : write.actions)
    hint += (&action == &write.actions.front()  ? ""
             : &action == &write.actions.back() ? " or "
                                                : ", ") +
            action;
  return hint;
}

std::vector<Warning> warnings_of_inner_writes(const System& system) {
  AnnotationsOf annotations;
  std::vector<Warning> warnings;
  for (const InnerWrite& write : system.inner_writes) {
    if (annotations(*system.sources, write.span.file).accepts(Rule::InnerState, write.span.begin)) continue;
    const Location location = system.sources->locate(write.span);
    warnings.push_back(
        {std::string(code_of(Rule::InnerState)),
         fmt::format("At {}, {}; {}.", file_and_line(location), message_of(system, write), hint_of(write)),
         location});
  }
  return warnings;
}

}  // namespace unwedge::lint
