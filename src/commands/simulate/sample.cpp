#include "commands/simulate/sample.h"

#include "engines/simulate/run.h"

namespace unwedge::simulate {

TimedPath sample_run(const System& system, std::uint64_t seed, std::size_t most_steps) {
  const CompiledSimulation plan(system);
  Run run(plan, most_steps);
  run.start(seed, 0);
  TimedPath sample{{run.machine().state()}};
  run.advance(most_steps, kLongestTime);
  for (const Event& event : std::span(run.log()).subspan(1)) {
    sample.path.steps.push_back(event.step);
    sample.times.emplace_back(event.time);
  }
  return sample;
}

}  // namespace unwedge::simulate
