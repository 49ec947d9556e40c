#include "commands/replay/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "base/phrases.h"
#include "commands/replay/recheck.h"
#include "commands/replay/retrace.h"

namespace unwedge {
namespace {

namespace fs = std::filesystem;

/// A result may cover a whole folder, and the spec may have been moved or copied since.
void keep_traces_of(const std::string& spec, std::vector<SavedTrace>& traces) {
  std::set<std::string> files;
  for (const SavedTrace& trace : traces) files.insert(trace.file);
  if (files.size() == 1) return;
  std::vector<std::string> same;
  std::vector<std::string> namesakes;
  for (const std::string& file : files) {
    if (std::error_code ignored; fs::equivalent(file, spec, ignored)) same.push_back(file);
    if (fs::path(file).filename() == fs::path(spec).filename()) namesakes.push_back(file);
  }
  if (same.empty() && namesakes.size() == 1) same = namesakes;
  if (same.empty()) {
    throw InputError(
        "no-trace",
        fmt::format("the result has traces of several files, and it is not clear which is {}", spec),
        "they are: " + listed({files.begin(), files.end()}, 12));
  }
  std::erase_if(traces, [&](const SavedTrace& trace) { return std::ranges::count(same, trace.file) == 0; });
}

void keep_scenarios(const std::vector<std::string>& scenarios, std::vector<SavedTrace>& traces) {
  if (scenarios.empty()) return;
  std::set<std::string> saved;
  for (const SavedTrace& trace : traces) {
    if (trace.scenario) saved.insert(*trace.scenario);
  }
  for (const std::string& name : scenarios) require_known(name, saved, "scenario");
  std::erase_if(traces,
                [&](const SavedTrace& trace) { return std::ranges::count(scenarios, trace.scenario) == 0; });
}

std::optional<Divergence> missing_scenario(const Spec& spec, const SavedTrace& saved,
                                           const std::vector<Setting>& settings) {
  const std::vector<std::string> names = spec.scenarios(settings);
  if (!saved.scenario || std::ranges::count(names, *saved.scenario) > 0) return std::nullopt;
  const std::string hint = suggest(*saved.scenario, names);
  return Divergence{Divergence::Kind::NoScenario,
                    "The scenario no longer exists" + (hint.empty() ? "." : "; " + hint)};
}

void run(const System& system, const CheckOptions& options, Replay& replay) {
  for (const Option& option : system.options) {
    if (!option.is_default) replay.options.push_back({option.name, option.value});
  }
  try {
    const std::vector<ReplayedPath> ways = retrace(system, options, replay);
    for (const ReplayedPath& way : ways) {
      RecheckResult rechecked = recheck(system, replay.saved, way, options);
      replay.finding_stands = rechecked.stands;
      replay.conclusion = std::move(rechecked.sentence);
      if (rechecked.stands) break;
    }
  } catch (const LimitReached&) {
    replay.incomplete = true;
    replay.finding_stands.reset();
    replay.conclusion =
        "A limit or an interrupt ended the search, so whether the finding stands is not known.";
  }
}

}  // namespace

std::string read_result_file(const std::string& path) {
  constexpr std::size_t kMostBytes = std::size_t{128} << 20;
  std::string text;
  if (path == "-") {
    text = read_standard_input();
  } else {
    std::ifstream stream(path, std::ios::binary);
    std::array<char, 16384> block{};
    while (text.size() < kMostBytes && stream.read(block.data(), block.size()).gcount() > 0) {
      text.append(block.data(), stream.gcount());
    }
    if (!stream && !stream.eof()) {
      throw InputError("unreadable-file",
                       fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
    }
  }
  if (text.size() >= kMostBytes) {
    throw InputError(
        "limit", fmt::format("{} is larger than the limit of {} MiB for a result", path, kMostBytes >> 20));
  }
  return to_utf8(std::move(text));
}

ReplayReport replay_all(const Selection& selection, const CheckOptions& options) {
  const std::string& spec_path = selection.paths.front();
  const std::string& result_path = selection.paths.back();
  if (spec_path == "-" && result_path == "-") {
    throw InputError("usage", "only one of the spec and the result can come from standard input");
  }
  if (spec_path.ends_with(".json") && result_path.ends_with(".uw")) {
    throw InputError("usage", "the spec comes first, and then the result");
  }
  const Spec spec = load_spec(spec_path);
  std::vector<SavedTrace> traces =
      read_saved_traces(result_path == "-" ? "standard input" : result_path, read_result_file(result_path));
  keep_traces_of(spec_path, traces);
  keep_scenarios(selection.scenarios, traces);

  ReplayReport report{spec_path};
  std::optional<std::set<std::string>> option_names;
  for (SavedTrace& trace : traces) {
    Replay& replay = report.replays.emplace_back(Replay{std::move(trace)});
    std::vector<Setting> settings;
    settings.reserve(replay.saved.options.size());
    for (const Binding& option : replay.saved.options)
      settings.push_back({option.name, to_text(option.value)});
    settings.insert(settings.end(), selection.settings.begin(), selection.settings.end());
    replay.divergence = missing_scenario(spec, replay.saved, settings);
    if (replay.divergence) continue;
    const System system = spec.lower(replay.saved.scenario, settings);
    if (!option_names) option_names.emplace();
    for (const Option& option : system.options) option_names->insert(option.name);
    run(system, options, replay);
  }
  for (const Setting& setting : selection.settings) {
    if (option_names) require_known(setting.name, *option_names, "option");
  }
  return report;
}

}  // namespace unwedge
