#include "commands/simulate/example.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"
#include "base/phrases.h"
#include "base/rounding.h"
#include "commands/simulate/explanation.h"

namespace unwedge::simulate {
namespace {

/// The kinds of step among the run's last.
std::string last_steps(const Run& run) {
  constexpr std::size_t kLookedAt = 200;
  std::vector<std::string> names;
  for (const Event& event : std::span(run.log()).last(std::min(kLookedAt, run.log().size() - 1))) {
    const std::string name = run.plan().system.steps[event.step].path.text(IndexStyle::Dropped);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return listed(names, 8);
}

std::string ok_summary(const Run& run, const RunResult& result) {
  const bool has_goal =
      std::ranges::count(run.plan().system.properties, Property::Kind::Goal, &Property::kind) > 0;
  const std::string rest =
      result.stop == RunResult::Stop::Horizon ? "nothing went wrong up to the horizon" : "nothing went wrong";
  return has_goal ? fmt::format("The goal was met at {}, and after that {}.",
                                rough_duration(run.goals_met()->time), rest)
                  : fmt::format("In {}, {}.", counted(run.now().event.index, "step"), rest);
}

/// `entered` is when the run entered its end, if that is known.
std::string summary_of(const Run& run, const RunResult& result, Time horizon, std::optional<Time> entered) {
  const System& system = run.plan().system;
  const std::string property = result.property ? system.properties[*result.property].name : "";
  const std::string now = rough_duration(run.now().time);
  switch (result.ending) {
    case RunEnding::Ok:
      return ok_summary(run, result);
    case RunEnding::Slow:
      return fmt::format("At the horizon, {}, {} did not hold. The next step would have been {}, at {}.",
                         duration_text(horizon), property, system.steps[run.clocks().next()->step].name,
                         rough_duration(run.clocks().next()->due));
    case RunEnding::Incomplete:
      if (result.stop == RunResult::Stop::Standstill)
        return fmt::format("Time stood still at {}: steps with no delay keep enabling one another ({}).", now,
                           last_steps(run));
      return fmt::format("--max-steps ended the run at {}, undecided. It was busy with {}.", now,
                         last_steps(run));
    case RunEnding::Deadlock:
    case RunEnding::Livelock:
      if (entered) return fmt::format("It was stuck by {}.", rough_duration(*entered));
      return fmt::format(
          "By {}, {} was out of reach. What is left of the run has too many states to explain within "
          "--max-states, or can be invalid.",
          now, property);
    case RunEnding::Invalid:
    case RunEnding::Violation:
      break;
  }
  return fmt::format("It went wrong at {}.", now);
}

}  // namespace

ExampleRun describe_run(const CompiledSimulation& plan, RunMonitor& monitor, std::uint64_t seed,
                        std::uint64_t number, bool in_full, const Limits& limits) {
  constexpr std::size_t kStepsShown = 300;
  constexpr std::size_t kStepsInFull = 10'000;
  Run run(plan, monitor.limits().most_steps);
  run.start(seed, number);
  const RunResult result = monitor.play(run);
  ExampleRun example{.ending = result.ending, .run = number};

  const bool ends_at_goal = result.ending == RunEnding::Ok && run.goals_met()->event.index > 0;
  EventPath history = history_to(ends_at_goal ? run.goals_met()->event : run.now().event);
  std::optional<Time> entered;
  if (result.ending <= RunEnding::Livelock) {
    history = without_loops(run, history);
    if (const auto explained = explain_run(run, history, monitor.limits(), limits)) {
      example.finding = *explained;
      example.error = explained->findings[0].error;
      entered = history.empty() ? 0 : run.log()[history.back().index].time;
    }
  }
  if (ends_at_goal && history.size() > kStepsShown) history = without_loops(run, history);
  example.summary = summary_of(run, result, monitor.limits().horizon, entered);
  example.timeline = in_full ? timeline_of(run, history_to(run.now().event), kStepsInFull)
                             : timeline_of(run, history, kStepsShown);
  return example;
}

}  // namespace unwedge::simulate
