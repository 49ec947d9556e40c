#include "commands/lint/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "commands/lint/warnings.h"
#include "commands/test/test.h"

namespace unwedge {
namespace {

/// The scenario's name, or else the start of the file.
Span place_of(const System& system, lint::AnnotationsOf& annotations) {
  if (!system.scenario) return {};
  const auto [begin, end] = annotations(*system.sources, FileId(0)).scenario_names.at(*system.scenario);
  return {FileId(0), begin, end};
}

InputError no_property(const System& system, Span span, const std::string& subject) {
  return InputError({diagnose(*system.sources, span, "no-property",
                              subject + " has no property, so there is nothing to check",
                              "add a goal, an invariant, or a recurring or reachable condition")});
}

/// Whether the system declares something in that file, by importing it.
bool draws_on(const System& system, const std::string& path) {
  std::set<FileId> files;
  const auto note = [&](const auto& declarations) {
    for (const Declared& declared : declarations) files.insert(declared.span.file);
  };
  note(system.options);
  note(system.variables);
  note(system.definitions);
  note(system.steps);
  files.erase(FileId(0));
  return std::ranges::any_of(files, [&](FileId file) {
    std::error_code ignored;
    return std::filesystem::equivalent(system.sources->path(file), path, ignored);
  });
}

void require_property(const Input& input, const std::vector<Input>& all, lint::AnnotationsOf& annotations) {
  const System& system = input.system;
  if (!system.properties.empty()) return;
  const auto imports_it = [&](const Input& other) { return draws_on(other.system, system.file); };
  if (input.is_import_only() || (!system.scenario && std::ranges::any_of(all, imports_it))) return;
  throw no_property(system, place_of(system, annotations),
                    system.scenario ? fmt::format("the scenario '{}'", *system.scenario) : "this file");
}

}  // namespace

LintReport lint_all(const Selection& selection) {
  LintReport linted;
  CheckReport& report = linted.loaded;
  const auto noting_errors = [&](const auto& work) {
    try {
      work();
      return true;
    } catch (const InputError& error) {
      add_errors(report.errors, error);
      return false;
    }
  };
  const std::vector<Input> inputs = load_inputs(selection, report.errors, report.files);
  lint::Warnings warnings(inputs);
  for (const Input& input : inputs) {
    const bool is_checkable = noting_errors([&] { require_property(input, inputs, warnings.annotations()); });
    warnings.review(input.system);
    for (const Expectation& expectation : input.system.expectations) {
      noting_errors([&] {
        const System system = system_for(input, selection, expectation);
        if (is_checkable && system.properties.empty()) {
          throw no_property(system, expectation.span, "under this `expect`, the spec");
        }
        if (expectation.settings.empty()) return;
        if (!expectation.property) return warnings.review(system);
        // `of` has left the other properties out, and what they read.
        warnings.review(lower_again(input, selection, expectation.settings));
      });
    }
  }
  if (report.errors.empty()) linted.warnings = warnings.conclude();
  return linted;
}

}  // namespace unwedge
