#include "report/replays.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "base/phrases.h"
#include "report/json.h"
#include "report/page.h"
#include "report/phrases.h"

namespace unwedge::report {
namespace {

/// The saved step at which the replay diverges, if it diverges at one.
const SavedTrace::Step* step_at_fault(const Replay& replay) {
  using Kind = Divergence::Kind;
  const auto& divergence = replay.divergence;
  if (!divergence || divergence->kind == Kind::NoScenario || divergence->kind == Kind::OtherStart)
    return nullptr;
  return &replay.saved.steps[replay.steps_replayed];
}

void write_replay(Page& page, const std::string& file, const Replay& replay) {
  const SavedTrace& saved = replay.saved;
  page.line(fmt::format("{}{}{}: {}", file, saved.scenario ? ", scenario " + *saved.scenario : "",
                        replay.options.empty() ? "" : ", with " + assignments(replay.options),
                        replay.divergence   ? "diverges"
                        : replay.incomplete ? "incomplete"
                                            : "replays"));
  page.line(
      "  ",
      fmt::format("The saved {}{} has {}, and {} replay{}.", name_of(saved.verdict),
                  saved.property ? " of " + *saved.property : " result", counted(saved.steps.size(), "step"),
                  replay.steps_replayed == saved.steps.size() && !replay.divergence ? "all"
                  : replay.steps_replayed == 0                                      ? "none"
                                               : fmt::format("the first {}", replay.steps_replayed),
                  replay.divergence && replay.steps_replayed <= 1 ? "s" : ""));
  if (!replay.divergence) return page.line("  ", replay.conclusion);
  const SavedTrace::Step* step = step_at_fault(replay);
  page.line("  ", step == nullptr ? replay.divergence->message
                                  : fmt::format("Step {}, {}: {}", replay.steps_replayed + 1, step->name,
                                                replay.divergence->message));
  if (const auto& place = replay.divergence->location)
    page.line(fmt::format("  at {}:{}", place->file, place->line));
}

Json divergence_json(const Replay& replay) {
  constexpr std::array<const char*, 6> kKinds = {"no_scenario", "other_start",   "no_step",
                                                 "not_enabled", "other_changes", "invalid"};
  if (!replay.divergence) return nullptr;
  const SavedTrace::Step* step = step_at_fault(replay);
  Json json;
  json["kind"] = kKinds[static_cast<std::size_t>(replay.divergence->kind)];
  json["index"] = step != nullptr ? Json(replay.steps_replayed) : Json();
  json["step"] = step != nullptr ? Json(step->name) : Json();
  json["message"] = replay.divergence->message;
  if (const auto& place = replay.divergence->location) {
    json["file"] = place->file;
    json["line"] = place->line;
  }
  return json;
}

Json replay_json(const std::string& file, const Replay& replay) {
  const SavedTrace& saved = replay.saved;
  Json json;
  json["file"] = file;
  json["scenario"] = nullable(saved.scenario);
  json["options"] = json_of(replay.options);
  json["saved_verdict"] = name_of(saved.verdict);
  json["property"] = nullable(saved.property);
  json["steps"] = saved.steps.size();
  json["steps_replayed"] = replay.steps_replayed;
  json["divergence"] = divergence_json(replay);
  json["finding_stands"] = replay.finding_stands ? Json(*replay.finding_stands) : Json();
  json["conclusion"] = replay.divergence ? Json() : Json(replay.conclusion);
  json["incomplete"] = replay.incomplete;
  return json;
}

}  // namespace

std::string render(const ReplayReport& report, std::string_view format) {
  if (format == "json") {
    Json json;
    json["schema"] = kSchema;
    for (const Replay& replay : report.replays) json["replays"].push_back(replay_json(report.file, replay));
    return dump(json);
  }
  Page page;
  for (const Replay& replay : report.replays) {
    if (&replay != &report.replays.front()) page.line("");
    write_replay(page, report.file, replay);
  }
  return page.take();
}

}  // namespace unwedge::report
