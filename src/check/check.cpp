#include "check/check.h"

#include <fmt/core.h>

#include <array>

#include "check/doubts.h"
#include "explain/explainer.h"
#include "explain/narrate.h"

namespace unwedge {
namespace {

report::Scalar option_value(const Option& option) {
  if (option.kind == Type::Kind::Boolean) return option.value == "true";
  if (option.kind == Type::Kind::Integer) return std::int64_t{std::stoll(option.value)};
  return option.value;
}

report::Result describe_check(const System& system) {
  report::Result result{.file = system.file,
                        .scenario = system.scenario,
                        .description = system.description,
                        .weak_fairness = system.weak_fairness};
  for (const Option& option : system.options) {
    result.options.push_back({{option.name, option_value(option)}, option.is_default});
  }
  for (const Allowance& allowance : system.allowances)
    result.faults.push_back({allowance.name, allowance.max});
  for (const PropertyId property : system.properties.ids())
    result.properties.push_back(refer_to(system, property));
  return result;
}

void add_coverage(const Exploration& exploration, report::Result& result) {
  const StateSpace* space = exploration.space();
  result.verdict = exploration.verdict();
  result.states = exploration.states();
  result.depth = space != nullptr ? space->depth : 0;
  if (const auto limit = exploration.limit()) {
    constexpr std::array<const char*, 4> kNames = {"timeout", "max-memory", "max-states", "interrupt"};
    result.incomplete = {kNames[static_cast<std::size_t>(*limit)], space != nullptr ? space->expanded : 0};
  }
}

void add_witnesses(const Exploration& exploration, report::Result& result) {
  const System& system = exploration.system();
  for (const PropertyId property : system.properties.ids()) {
    if (system.properties[property].kind != Property::Kind::Reachable) continue;
    const StateSpace& space = *exploration.space();
    result.witnesses.push_back(
        {system.properties[property].name, narrate(system, space.path_to(space.seen[property].first_true))});
  }
}

report::Stats stats_of(const Exploration& exploration, unsigned threads,
                       std::chrono::duration<double> elapsed) {
  report::Stats stats{elapsed.count(), threads, exploration.layout().bits(),
                      exploration.ends() != nullptr ? exploration.ends()->all().size() : 0};
  if (exploration.is_exhaustive()) {
    for (const StepId step : unfired_steps(*exploration.space())) {
      stats.unfired_steps.push_back(exploration.system().steps[step].name);
    }
  }
  return stats;
}

}  // namespace

report::Result check(const System& system, const CheckOptions& options) {
  if (system.properties.empty()) {
    throw InputError("no-property",
                     fmt::format("{}{} has no property, so there is nothing to check", system.file,
                                 system.scenario ? ", scenario " + *system.scenario + "," : ""),
                     "add a goal, an invariant, or a recurring or reachable condition");
  }
  const auto started = std::chrono::steady_clock::now();
  Budget budget(options.limits);
  Exploration exploration(
      system,
      {.threads = options.threads, .on_progress = options.on_progress, .keep_going = options.keep_going},
      budget);

  report::Result result = describe_check(system);
  add_coverage(exploration, result);
  if (exploration.finding()) {
    Explainer explainer(exploration, options.threads,
                        options.in_full ? Explainer::Depth::Full : Explainer::Depth::Waits, result.warnings);
    for (const Finding& finding :
         options.keep_going ? explainer.distinct_findings() : std::vector{*exploration.finding()}) {
      result.findings.push_back(explainer.explain(finding));
    }
  }
  if (result.verdict == Verdict::Ok && options.in_full) {
    add_witnesses(exploration, result);
    result.warnings = doubts_about_pass(exploration, options.threads);
  }
  if (options.stats)
    result.stats = stats_of(exploration, options.threads, std::chrono::steady_clock::now() - started);
  return result;
}

report::CheckReport check_all(const Selection& selection, const CheckOptions& options) {
  report::CheckReport report;
  for (const Input& input : load_inputs(selection, report.errors)) {
    if (input.is_import_only()) continue;
    try {
      report.results.push_back(check(input.system, options));
    } catch (const InputError& error) {
      add_errors(report.errors, error);
    }
  }
  if (report.results.empty() && report.errors.empty()) {
    throw InputError("no-property", "none of these files has a property, so there is nothing to check");
  }
  return report;
}

}  // namespace unwedge
