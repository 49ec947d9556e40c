#include "check/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "report/phrases.h"

namespace unwedge {
namespace {

std::vector<std::string> spec_files_in(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::error_code ignored; entry->path().extension() == ".uw" && !entry->is_directory(ignored)) {
      files.push_back(entry->path().string());
    }
  }
  if (failure)
    throw InputError("unreadable-file", fmt::format("cannot read '{}': {}", folder, failure.message()));
  if (files.empty()) throw InputError("no-spec-files", fmt::format("there is no .uw file in '{}'", folder));
  std::ranges::sort(files);
  return files;
}

Spec load_spec(const std::string& path) {
  if (path != "-") return Spec::load(path);
  // Enough to be refused for its size, without reading an endless stream to its end.
  constexpr std::size_t kMostBytes = std::size_t{128} << 20;
  std::string text;
  std::string block(1 << 16, '\0');
  while (text.size() < kMostBytes && std::cin.read(block.data(), std::ssize(block)).gcount() > 0) {
    text.append(block, 0, std::cin.gcount());
  }
  return Spec::from_text("<stdin>", std::move(text));
}

System lower(const Spec& spec, const std::optional<std::string>& scenario, const Selection& selection,
             const std::vector<Setting>& further) {
  std::vector<Setting> settings = selection.settings;
  settings.insert(settings.end(), further.begin(), further.end());
  System system = spec.lower(scenario, settings);
  system.weak_fairness = system.weak_fairness || selection.weak_fairness;
  return system;
}

void require_known(const std::string& name, const std::set<std::string>& known, const std::string& noun) {
  if (known.contains(name)) return;
  const std::vector<std::string> candidates(known.begin(), known.end());
  std::string hint = suggest(name, candidates);
  if (hint.empty()) {
    hint = known.empty() ? fmt::format("there are no {}s", noun)
                         : fmt::format("the {}s are: {}", noun, report::listed(candidates, 12));
  }
  throw InputError("unknown-" + noun, fmt::format("there is no {} named '{}'", noun, name), hint);
}

class Loader {
 public:
  Loader(const Selection& selection, std::vector<Diagnostic>& errors)
      : selection_(selection), errors_(errors) {}

  std::vector<Input> load() {
    for (const std::string& path : selection_.paths) {
      std::error_code ignored;
      if (path == "-" || !std::filesystem::is_directory(path, ignored)) {
        load_file(path, false);
        continue;
      }
      noting_errors([&] {
        for (const std::string& file : spec_files_in(path)) load_file(file, true);
      });
    }
    // A file that did not load may be the one that has the name.
    if (errors_.empty()) {
      for (const std::string& name : selection_.scenarios) require_known(name, scenario_names_, "scenario");
      for (const Setting& setting : selection_.settings) require_known(setting.name, option_names_, "option");
    }
    return std::move(inputs_);
  }

 private:
  template <class Work>
  void noting_errors(Work work) {
    try {
      work();
    } catch (const InputError& error) {
      add_errors(errors_, error);
    }
  }

  void load_file(const std::string& path, bool from_folder) {
    noting_errors([&] {
      const Spec spec = load_spec(path);
      const std::vector<std::string> names = spec.scenarios(selection_.settings);
      scenario_names_.insert(names.begin(), names.end());
      if (names.empty() && selection_.scenarios.empty()) load_scenario(spec, std::nullopt, from_folder);
      for (const std::string& name : names) {
        if (selection_.scenarios.empty() || std::ranges::count(selection_.scenarios, name) > 0) {
          noting_errors([&] { load_scenario(spec, name, from_folder); });
        }
      }
    });
  }

  void load_scenario(const Spec& spec, const std::optional<std::string>& scenario, bool from_folder) {
    inputs_.push_back({spec, lower(spec, scenario, selection_, {}), from_folder});
    for (const Option& option : inputs_.back().system.options) option_names_.insert(option.name);
  }

  const Selection& selection_;
  std::vector<Diagnostic>& errors_;
  std::vector<Input> inputs_;
  std::set<std::string> scenario_names_;
  std::set<std::string> option_names_;
};

}  // namespace

System lower_again(const Input& input, const Selection& selection, const std::vector<Setting>& settings) {
  return lower(input.spec, input.system.scenario, selection, settings);
}

void add_errors(std::vector<Diagnostic>& errors, const InputError& error) {
  for (const Diagnostic& diagnostic : error.diagnostics()) {
    if (std::ranges::count(errors, diagnostic) == 0) errors.push_back(diagnostic);
  }
}

std::vector<Input> load_inputs(const Selection& selection, std::vector<Diagnostic>& errors) {
  return Loader(selection, errors).load();
}

Input load_one_input(const Selection& selection) {
  std::vector<Diagnostic> errors;
  std::vector<Input> inputs = load_inputs(selection, errors);
  if (!errors.empty()) throw InputError(std::move(errors));
  if (inputs.size() == 1) return std::move(inputs.front());
  std::vector<std::string> names;
  names.reserve(inputs.size());
  for (const Input& input : inputs) names.push_back(input.system.scenario.value_or(input.system.file));
  throw InputError("several-scenarios", "this command takes one scenario, and there are several",
                   "name one file, and choose with --scenario: " + report::listed(names, 12));
}

}  // namespace unwedge
