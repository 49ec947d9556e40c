#include "system/spec.h"

#include <fmt/core.h>

#include "language/diagnostic.h"
#include "system/lower/lower.h"

namespace unwedge {

struct Spec::Parsed {
  syntax::Program program;
};

Spec Spec::load(const std::string& path) {
  return from_text(path, syntax::read_spec_file(path));
}

Spec Spec::from_text(const std::string& path, std::string text) {
  return Spec(std::make_shared<const Parsed>(Parsed{syntax::load_program(path, std::move(text))}));
}

std::vector<std::string> Spec::scenarios(const std::vector<Setting>& settings) const {
  std::vector<std::string> names;
  for (const syntax::Member* scenario : lower::scenarios_of(parsed_->program, settings)) {
    names.push_back(scenario->name.text);
  }
  return names;
}

System Spec::lower(const std::optional<std::string>& scenario, const std::vector<Setting>& settings) const {
  const syntax::Program& program = parsed_->program;
  if (!scenario) return lower::lower_program(program, nullptr, settings);
  for (const syntax::Member* member : lower::scenarios_of(program, settings)) {
    if (member->name.text == *scenario) return lower::lower_program(program, member, settings);
  }
  throw InputError("unknown-scenario",
                   fmt::format("{} has no scenario '{}'", program.sources->path(FileId(0)), *scenario),
                   suggest(*scenario, scenarios(settings)));
}

}  // namespace unwedge
