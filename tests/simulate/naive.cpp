#include "simulate/naive.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace unwedge::testing {
namespace {

using Nanoseconds = std::chrono::nanoseconds;

Nanoseconds naive_delay(const Delay& delay, int firings, std::mt19937_64& random) {
  const auto centre = static_cast<double>(delay.centre.count());
  const auto spread = static_cast<double>(delay.spread.count());
  if (delay.shape == Delay::Shape::Backoff)
    return std::min(delay.latest, delay.earliest * (1 << std::min(firings, 20)));
  if (delay.shape == Delay::Shape::Uniform)
    return Nanoseconds(std::uniform_int_distribution(delay.earliest.count(), delay.latest.count())(random));
  while (true) {
    const double drawn =
        delay.shape == Delay::Shape::Exponential ? std::exponential_distribution(1 / centre)(random)
        : delay.shape == Delay::Shape::Normal
            ? std::normal_distribution(centre, spread)(random)
            : std::lognormal_distribution(std::log(centre), std::log(spread / centre) / 2.326348)(random);
    const Nanoseconds time(std::llround(drawn));
    if (delay.earliest <= time && time <= delay.latest) return time;
  }
}

}  // namespace

simulate::TimedPath naive_run(const System& system, std::uint64_t seed, std::size_t most_steps) {
  std::mt19937_64 random(seed);
  State state;
  for (const Variable& variable : system.variables)
    state.add(variable.initial[random() % variable.initial.size()]);
  simulate::TimedPath run{{state}};
  std::map<StepId, std::pair<Nanoseconds, std::uint64_t>> clocks;
  std::map<StepId, int> firings;
  Nanoseconds now{};
  while (run.times.size() < most_steps) {
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!(step.is_own() || (step.is_explored() && step.delay)) || !guard_holds(system, step, state)) {
        clocks.erase(id);
      } else if (!clocks.contains(id)) {
        clocks[id] = {now + naive_delay(system.delay_of(step), firings[id], random), random()};
      }
    }
    if (clocks.empty()) break;
    const auto [id, clock] =
        *std::ranges::min_element(clocks, {}, [](const auto& entry) { return entry.second; });
    now = clock.first;
    clocks.erase(id);
    ++firings[id];
    state = successor(system, system.steps[id], state);
    run.path.steps.push_back(id);
    run.times.push_back(now);
  }
  return run;
}

double ks_score(std::vector<double> first, std::vector<double> second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  const auto share_to = [](const std::vector<double>& sample, double value) {
    return static_cast<double>(std::ranges::upper_bound(sample, value) - sample.begin()) /
           static_cast<double>(sample.size());
  };
  double gap = 0;
  for (const auto* sample : {&first, &second}) {
    for (const double value : *sample)
      gap = std::max(gap, std::abs(share_to(first, value) - share_to(second, value)));
  }
  return gap * std::sqrt(static_cast<double>(first.size() * second.size()) /
                         static_cast<double>(first.size() + second.size()));
}

}  // namespace unwedge::testing
