#include "check/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/description.h"
#include "check/doubts.h"
#include "check/limit_name.h"
#include "check/reduction_notes.h"
#include "check/timed_check.h"
#include "check/unreduced.h"
#include "explain/explainer.h"
#include "explain/narrate.h"
#include "solve/window/window.h"

namespace unwedge {
namespace {

report::Scalar option_value(const Option& option) {
  if (option.kind == Type::Kind::Boolean) return option.value == "true";
  if (option.kind == Type::Kind::Integer) return std::int64_t{std::stoll(option.value)};
  return option.value;
}

void add_coverage(const Exploration& exploration, Reductions allowed, report::Result& result) {
  const StateSpace* space = exploration.space();
  result.verdict = exploration.verdict();
  result.states = exploration.states();
  result.depth = space != nullptr ? space->depth : 0;
  if (const auto limit = exploration.limit()) {
    result.incomplete = {limit_name(*limit), space != nullptr ? space->expanded : 0,
                         advice_on_size(exploration, allowed)};
  }
}

void add_witnesses(const Exploration& exploration, report::Result& result) {
  const System& system = exploration.system();
  for (const PropertyId property : system.properties.ids()) {
    if (system.properties[property].kind != Property::Kind::Reachable) continue;
    const StateSpace& space = *exploration.space();
    result.witnesses.push_back({system.properties[property].name,
                                narrate(system, exploration.path_to(space.seen[property].first_true))});
  }
}

/// Which steps fired is read from `shown`, which knows of those that slicing dropped if it is unreduced.
report::Stats stats_of(const Exploration& exploration, const Exploration& shown, Reductions allowed,
                       unsigned threads, std::chrono::duration<double> elapsed) {
  report::Stats stats{elapsed.count(), threads,
                      exploration.model() ? exploration.model()->layout().bits() : 0,
                      exploration.ends() != nullptr ? exploration.ends()->all().size() : 0};
  if (shown.is_exhaustive()) {
    for (const StepId step : unfired_steps(shown)) {
      stats.unfired_steps.push_back(exploration.system().steps[step].name);
    }
  }
  stats.reductions = reduction_notes(exploration, allowed);
  return stats;
}

/// A shortest trace reads best. So where the whole space is small, it is searched again without reductions
/// to give one, which also checks them. Null if it is not small.
std::unique_ptr<Exploration> explore_again_unreduced(const Exploration& reduced,
                                                     const ExploreOptions& options) {
  constexpr std::size_t kSmall = 300'000;
  if (reduced.reductions() == Reductions()) return nullptr;
  std::unique_ptr<Exploration> plain = explore_unreduced_if_small(reduced, options, kSmall);
  if (!plain) return nullptr;
  // Of a violation and something invalid, each search reports whichever it comes to first.
  if (std::max(plain->verdict(), Verdict::Violation) != std::max(reduced.verdict(), Verdict::Violation)) {
    throw InternalError("a reduction changed the verdict; --no-reduce gives the right one");
  }
  return plain;
}

}  // namespace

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

std::string subject_of_error(const System& system) {
  return system.scenario ? fmt::format("{}, scenario {},", system.file, *system.scenario) : system.file;
}

void require_property(const System& system) {
  if (system.properties.empty()) {
    throw InputError(
        "no-property",
        fmt::format("{} has no property, so there is nothing to check", subject_of_error(system)),
        "add a goal, an invariant, or a recurring or reachable condition");
  }
}

report::Result check(const System& system, const CheckOptions& options) {
  require_property(system);
  if (system.timed) return check_timed(system, options, describe_check(system));
  const auto started = std::chrono::steady_clock::now();
  Budget budget(options.limits);
  const ExploreOptions explore_options{.threads = options.threads,
                                       .on_progress = options.on_progress,
                                       .reductions = options.reduce ? Reductions::all() : Reductions(),
                                       .keep_going = options.keep_going};
  Exploration exploration(system, explore_options, budget);
  report::Result result = describe_check(system);
  add_coverage(exploration, explore_options.reductions, result);

  const bool has_witness =
      std::ranges::count(system.properties, Property::Kind::Reachable, &Property::kind) > 0;
  const std::unique_ptr<Exploration> plain =
      exploration.finding() || options.stats || (has_witness && options.in_full)
          ? explore_again_unreduced(exploration, explore_options)
          : nullptr;
  Exploration& shown = plain ? *plain : exploration;
  result.verdict = shown.verdict();
  if (shown.finding()) {
    Explainer explainer(shown, options.threads,
                        options.in_full ? Explainer::Depth::Full : Explainer::Depth::Waits, result.warnings);
    for (const Finding& finding :
         options.keep_going ? explainer.distinct_findings() : std::vector{*shown.finding()}) {
      result.findings.push_back(explainer.explain(finding));
      if (options.in_full) result.findings.back().window = solve::window_of(system, finding, budget);
    }
  }
  if (result.verdict == Verdict::Ok && options.in_full) {
    add_witnesses(shown, result);
    result.warnings = doubts_about_pass(shown, options.threads);
  }
  if (options.stats) {
    result.stats = stats_of(exploration, shown, explore_options.reductions, options.threads,
                            std::chrono::steady_clock::now() - started);
  }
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
