#include "commands/lint/warnings.h"

#include <algorithm>
#include <filesystem>

#include "commands/lint/option_space.h"
#include "commands/lint/unknown_names.h"
#include "language/limits.h"

namespace unwedge::lint {
namespace {

/// In variables, steps and terms lowered for one file: about a second.
constexpr std::size_t kMostTrialWork = 1'000'000;
/// Lowering costs about this much even when it fails or makes nothing.
constexpr std::size_t kWorkForEachTrial = 100;

std::string real_path_of(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

std::size_t size_of(const System& system) {
  return system.instances.size() + system.variables.size() + system.steps.size() + system.expressions.size();
}

bool is_circle(const std::pair<std::uint32_t, Rule>& place) {
  return place.second == Rule::NeedsCircle;
}

}  // namespace

Warnings::Warnings(const std::vector<Input>& inputs) : inputs_(inputs) {
  for (const Input& input : inputs) {
    // A file with nothing to check is judged by its importers, and only a folder is likely to have them all.
    if (input.system.properties.empty() && !input.from_folder) continue;
    const auto [file, is_new] =
        by_identity_.try_emplace(real_path_of(input.system.file), JudgedFile{&input.system});
    if (is_new) in_order_.push_back(&file->second);
  }
}

void Warnings::review(const System& system) {
  if (!system.properties.empty()) take_in(system, true);
}

std::vector<Diagnostic> Warnings::conclude() {
  std::set<const Sources*> resolved;
  std::set<const Sources*> tried;
  for (const Input& input : inputs_) {
    if (resolved.insert(input.system.sources.get()).second) resolve_names(input);
    if (!input.system.properties.empty() && tried.insert(input.system.sources.get()).second)
      try_other_settings(input);
  }
  std::vector<Diagnostic> warnings;
  for (const JudgedFile* file : in_order_) {
    const Sources& sources = *file->system->sources;
    std::vector<Diagnostic> own = annotations_(sources, FileId(0)).bad_comments;
    for (const names::NameError& error : file->unknown_names.value_or(std::vector<names::NameError>())) {
      if (own.size() >= limits::kDiagnostics) break;
      own.push_back(diagnose(sources, {FileId(0), error.span.begin, error.span.end}, error.code,
                             error.message, error.hint));
    }
    for (const auto& [place, suspect] : file->suspects) {
      if (own.size() >= limits::kDiagnostics) break;
      own.push_back(diagnose(sources, {FileId(0), place.first, suspect.end},
                             std::string(code_of(place.second)), suspect.remark.message,
                             suspect.remark.hint));
    }
    std::ranges::stable_sort(own, {}, [](const Diagnostic& each) { return each.location->line; });
    warnings.insert(warnings.end(), own.begin(), own.end());
  }
  return warnings;
}

Warnings::JudgedFile* Warnings::judged(const std::string& path) {
  const auto [known, is_new] = by_path_.try_emplace(path);
  if (!is_new) return known->second;
  const auto file = by_identity_.find(real_path_of(path));
  return known->second = file != by_identity_.end() ? &file->second : nullptr;
}

std::vector<Warnings::JudgedFile*> Warnings::files_of(const Sources& sources) {
  std::vector<JudgedFile*> files;
  for (FileId file; file.index < sources.size(); ++file.index) files.push_back(judged(sources.path(file)));
  return files;
}

void Warnings::take_in(const System& system, bool adds_suspects) {
  const std::vector<JudgedFile*> files = files_of(*system.sources);
  const auto wanted = [&](Rule rule, Span span) {
    const JudgedFile* file = files[span.file.index];
    const std::pair place(span.begin, rule);
    if (file == nullptr || file->cleared.contains(place)) return false;
    return adds_suspects || (file->suspects.contains(place) && !is_circle(place));
  };
  for (const auto& [subject, remark] : remarks_on(system, annotations_, wanted)) {
    const auto [rule, span] = subject;
    JudgedFile& file = *files[span.file.index];
    const Sources& own = *file.system->sources;
    const std::pair place(span.begin, rule);
    if (remark.is_cleared) {
      file.suspects.erase(place);
      file.cleared.insert(place);
    } else if (!annotations_(own, FileId(0)).accepts(rule, span.begin)) {
      file.suspects.try_emplace(place, Suspect{span.end, remark});
    }
  }
}

void Warnings::resolve_names(const Input& input) {
  const std::vector<JudgedFile*> files = files_of(*input.system.sources);
  const std::vector<names::NameError> errors = unknown_names(input.spec, annotations_);
  for (FileId id; id.index < files.size(); ++id.index) {
    if (files[id.index] == nullptr) continue;
    std::optional<std::vector<names::NameError>>& standing = files[id.index]->unknown_names;
    std::vector<names::NameError> own = errors;
    std::erase_if(own, [&](const names::NameError& error) {
      const auto is_same = [&](const names::NameError& other) {
        return other.span.begin == error.span.begin;
      };
      return error.span.file != id || (standing && std::ranges::none_of(*standing, is_same));
    });
    standing = std::move(own);
  }
}

void Warnings::try_other_settings(const Input& input) {
  std::vector<JudgedFile*> files = files_of(*input.system.sources);
  std::erase(files, nullptr);
  const auto has_suspects = [](const JudgedFile* file) {
    return !std::ranges::all_of(file->suspects | std::views::keys, is_circle);
  };
  OptionSpace space;
  std::size_t work = 0;
  while (work < kMostTrialWork && std::ranges::any_of(files, has_suspects)) {
    const bool is_single = !space.has_tried_each_value();
    const std::optional<std::vector<Setting>> settings = space.next();
    if (!settings) return;
    const auto attempt = [&](const auto& lowering) {
      work += kWorkForEachTrial;
      try {
        lowering();
      } catch (const InputError& error) {
        const std::string& code = error.diagnostics().front().code;
        if (code == "limit") work += kMostTrialWork / 10;
        if (code == "bad-setting" && is_single && !settings->empty()) space.drop(settings->front());
      }
    };
    const auto try_scenario = [&](const std::optional<std::string>& scenario) {
      attempt([&] {
        const System system = input.spec.lower(scenario, *settings);
        work += size_of(system);
        space.learn(system, annotations_);
        take_in(system, false);
      });
    };
    attempt([&] {
      const std::vector<std::string> scenarios = input.spec.scenarios(*settings);
      if (scenarios.empty()) try_scenario(std::nullopt);
      for (const std::string& scenario : scenarios) try_scenario(scenario);
    });
  }
  if (space.has_tried_each_value()) return;
  // Any of the values that are left might have cleared them.
  for (JudgedFile* file : files)
    std::erase_if(file->suspects, [](const auto& each) { return !is_circle(each.first); });
}

}  // namespace unwedge::lint
