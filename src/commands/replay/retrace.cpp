#include "commands/replay/retrace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/duration.h"
#include "base/phrases.h"
#include "engines/explicit/exploration.h"
#include "explain/narrate.h"
#include "language/lexer.h"
#include "system/describe.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

using Kind = Divergence::Kind;
using SavedStep = SavedTrace::Step;
using Values = std::map<std::string, std::string>;

Values as_text(const std::vector<Binding>& bindings) {
  Values values;
  for (const Binding& binding : bindings) values.emplace(binding.name, to_text(binding.value));
  return values;
}

/// What the spec now calls something that a saved trace names. The longest alias that fits applies.
std::string present_name(const System& system, const std::string& saved) {
  const Alias* best = nullptr;
  for (const Alias& alias : system.aliases) {
    const std::size_t length = alias.former.size();
    const bool fits =
        length > 0 && saved.starts_with(alias.former) &&
        (saved.size() == length || std::string_view(".[(").find(saved[length]) != std::string_view::npos);
    if (fits && (best == nullptr || length > best->former.size())) best = &alias;
  }
  return best != nullptr ? best->present + saved.substr(best->former.size()) : saved;
}

Values in_present_names(const System& system, std::vector<Binding> saved) {
  for (Binding& binding : saved) binding.name = present_name(system, binding.name);
  return as_text(saved);
}

/// "a = 1, b = 2" for what `these` has and `those` lacks.
std::string only_in(const Values& these, const Values& those) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : these) {
    const auto other = those.find(name);
    if (other == those.end() || other->second != value) parts.push_back(fmt::format("{} = {}", name, value));
  }
  return listed(parts, 8);
}

/// Why one step of today's spec is not the saved one. Of several, the one that got furthest is reported.
struct Mismatch {
  enum class Progress { Elsewhere, Blocked, Taken };

  Progress progress;
  Divergence divergence;
};

class Retracer {
 public:
  Retracer(const System& system, const CheckOptions& options, Replay& replay)
      : system_(system), options_(options), replay_(replay), budget_(options.limits) {
    for (const StepId id : system.steps.ids()) by_name_[system.steps[id].name].push_back(id);
    for (const Alias& alias : system.aliases) {
      if (alias.former.empty()) newer_variables_.insert(alias.present);
    }
  }

  std::vector<ReplayedPath> run() {
    const SavedTrace& saved = replay_.saved;
    std::set<ReplayedPath> ways = starts();
    for (std::size_t index = 0; index < saved.steps.size() && !ways.empty(); ++index) {
      ways = advance(ways, saved.steps[index], index + saved.loop_length == saved.steps.size());
      if (!ways.empty()) ++replay_.steps_replayed;
    }
    return {ways.begin(), ways.end()};
  }

 private:
  Location locate(Span span) const { return system_.sources->locate(span); }

  void add_way(std::set<ReplayedPath>& ways, ReplayedPath way) const {
    budget_.check_time();
    const std::size_t bytes_each = 2 * sizeof(Value) * system_.variables.size() + 128;
    // Two generations of ways are alive at once.
    if (2 * ways.size() * bytes_each > options_.limits.max_memory) throw LimitReached(Limit::Memory);
    if (ways.size() >= options_.limits.max_states) throw LimitReached(Limit::States);
    ways.insert(std::move(way));
  }

  std::set<ReplayedPath> starts() {
    System narrowed{.variables = system_.variables};
    for (const auto& [name, value] : in_present_names(system_, replay_.saved.start)) {
      const auto variable = std::ranges::find(narrowed.variables, name, &Variable::name);
      if (variable == narrowed.variables.end()) {
        replay_.divergence = {
            Kind::OtherStart,
            fmt::format("It starts with {} = {}, and that variable no longer exists.", name, value)};
        return {};
      }
      const VariableId id(variable - narrowed.variables.begin());
      std::erase_if(variable->initial,
                    [&](Value start) { return describe_value(system_, id, start) != value; });
      if (variable->initial.empty()) {
        replay_.divergence = {Kind::OtherStart,
                              fmt::format("It starts with {} = {}, and the spec no longer can.", name, value),
                              locate(variable->span)};
        return {};
      }
    }
    std::set<ReplayedPath> ways;
    for_each_initial_state(narrowed, [&](const State& state) {
      ReplayedPath way{state};
      if (replay_.saved.timed) way.clocks.enter(system_, state);
      add_way(ways, std::move(way));
      return true;
    });
    return ways;
  }

  std::set<ReplayedPath> advance(const std::set<ReplayedPath>& ways, const SavedStep& saved,
                                 bool begins_loop) {
    std::set<ReplayedPath> next;
    std::optional<Mismatch> nearest;
    for (const StepId id : candidates_for(saved)) {
      // A writer that only tries again has no step for its refusal.
      const bool is_attempt = saved.is_refusal && system_.steps[id].role == StepRole::Written;
      for (const ReplayedPath& way : ways) {
        if (auto mismatch =
                is_attempt ? try_refusal(system_.steps[id], way.last) : try_step(id, saved, way)) {
          if (!nearest || mismatch->progress > nearest->progress) nearest = std::move(mismatch);
          continue;
        }
        if (is_attempt) {
          add_way(next, way);
          continue;
        }
        ReplayedPath further{successor(system_, system_.steps[id], way.last),
                             begins_loop ? way.last : way.loop_start, way.clocks};
        if (replay_.saved.timed) further.clocks.fire(system_, id, *saved.time, further.last);
        add_way(next, std::move(further));
      }
    }
    if (next.empty()) replay_.divergence = nearest ? nearest->divergence : no_such_step(saved);
    return next;
  }

  std::vector<StepId> candidates_for(const SavedStep& saved) const {
    const auto named = by_name_.find(present_name(system_, saved.name));
    std::vector<StepId> steps = named == by_name_.end() ? std::vector<StepId>() : named->second;
    std::erase_if(steps, [&](StepId id) {
      const Step& step = system_.steps[id];
      return saved.outcome !=
             (step.kind == Step::Kind::Branch ? std::optional(step.branch_outcome) : std::nullopt);
    });
    return steps;
  }

  Divergence no_such_step(const SavedStep& saved) const {
    std::vector<std::string> names;
    std::string hint;
    for (const Step& step : system_.steps) {
      if (step.kind == Step::Kind::Branch) continue;
      names.push_back(step.name);
      // A step that was renamed outright often keeps its comment.
      if (hint.empty() && !saved.description.empty() && step.description == saved.description) {
        hint = fmt::format("did you mean '{}'?", step.name);
      }
    }
    if (std::string near = suggest(saved.name, names); !near.empty()) hint = std::move(near);
    return {Kind::NoStep, "it no longer exists" + (hint.empty() ? "." : "; " + hint)};
  }

  std::optional<Mismatch> try_refusal(Step attempt, const State& state) {
    const bool is_refused = std::ranges::any_of(attempt.guard, [&](const Conjunct& part) {
      return part.rule && !is_true(system_.expressions, part.condition, state);
    });
    std::erase_if(attempt.guard, [](const Conjunct& part) { return part.rule.has_value(); });
    if (auto blocked = why_blocked(attempt, state)) return blocked;
    if (is_refused) return std::nullopt;
    return Mismatch{Mismatch::Progress::Taken,
                    {Kind::OtherChanges, "it is no longer refused.", locate(attempt.span)}};
  }

  std::optional<Mismatch> try_step(StepId id, const SavedStep& saved, const ReplayedPath& way) {
    const State& state = way.last;
    const Step& step = system_.steps[id];
    try {
      if (auto blocked = why_blocked(step, state)) return blocked;
      successor(system_, step, state);
    } catch (const EvaluationError& error) {
      return Mismatch{Mismatch::Progress::Taken,
                      {Kind::Invalid, fmt::format("it is now invalid: {}.", error.what()),
                       locate(error.span.value_or(step.span))}};
    }
    if (const std::string objection =
            replay_.saved.timed ? way.clocks.objection(system_, id, *saved.time) : "";
        !objection.empty()) {
      return Mismatch{
          Mismatch::Progress::Blocked,
          {Kind::NotEnabled, fmt::format("it cannot fire at {}: {}.", duration_text(*saved.time), objection),
           locate(step.span)}};
    }
    Values now = as_text(narrate(system_, Path{state, {id}}).front().changes);
    const Values before = in_present_names(system_, saved.changes);
    std::erase_if(now, [&](const auto& change) {
      return newer_variables_.contains(change.first) && !before.contains(change.first);
    });
    if (now == before) return std::nullopt;
    std::string message = "it changes something else.";
    if (const std::string lost = only_in(before, now); !lost.empty()) message += " No longer: " + lost + ".";
    if (const std::string gained = only_in(now, before); !gained.empty()) message += " Now: " + gained + ".";
    return Mismatch{Mismatch::Progress::Taken, {Kind::OtherChanges, message, locate(step.span)}};
  }

  std::optional<Mismatch> why_blocked(const Step& step, const State& state) {
    const auto blocked = [&](const std::string& reason, Span span) {
      return Mismatch{Mismatch::Progress::Blocked,
                      {Kind::NotEnabled, "it is not enabled: " + reason + ".", locate(span)}};
    };
    for (const Conjunct& conjunct : step.guard) {
      if (holds(system_, conjunct.condition, state)) continue;
      if (conjunct.origin == Conjunct::Origin::Position) return elsewhere(step, state);
      if (conjunct.origin == Conjunct::Origin::Budget)
        return blocked("the fault's budget is used up", conjunct.span);
      if (conjunct.rule) {
        return Mismatch{Mismatch::Progress::Blocked,
                        {Kind::NotEnabled, "it is now refused. " + system_.rules[*conjunct.rule].description,
                         locate(conjunct.span)}};
      }
      if (step.role == StepRole::Test && conjunct.origin == Conjunct::Origin::Branch) {
        return blocked(fmt::format("the test {} is now {}", step.description, !step.branch_outcome),
                       conjunct.span);
      }
      return blocked(fmt::format("{} {} is false",
                                 conjunct.origin == Conjunct::Origin::Running ? "its process is paused, since"
                                                                              : "its condition",
                                 wording_of(conjunct)),
                     conjunct.span);
    }
    if (step.kind == Step::Kind::DormantFault)
      return blocked("the scenario does not allow this fault", step.span);
    if (step.kind == Step::Kind::Remedy)
      return blocked("it is now a remedy, which is never explored", step.span);
    if (step.kind == Step::Kind::Timeout && !replay_.saved.timed && !is_quiet(state)) {
      return blocked("a timeout waits until nothing else can make progress, and now something can",
                     step.span);
    }
    return std::nullopt;
  }

  /// What options have made constant says nothing once folded, so it is quoted from the source.
  std::string wording_of(const Conjunct& conjunct) const {
    return "`" +
           (system_.expressions.constant_value(conjunct.condition)
                ? syntax::one_line(*system_.sources, conjunct.span)
                : describe_condition(system_, system_.expressions, conjunct.condition)) +
           "`";
  }

  Mismatch elsewhere(const Step& wanted, const State& state) const {
    std::string place = "has ended";
    Span span = wanted.span;
    for (const Step& step : system_.steps) {
      if (step.process != wanted.process || !holds(system_, step.guard.front().condition, state)) continue;
      place = "is at " + (step.kind == Step::Kind::Branch ? "the test " + step.description : step.name);
      span = step.span;
      break;
    }
    return {
        Mismatch::Progress::Elsewhere,
        {Kind::NotEnabled,
         fmt::format("it is not enabled: the process {} {}.", system_.processes[*wanted.process].name, place),
         locate(span)}};
  }

  /// Whether the state lies in an end of the system without timeouts.
  bool is_quiet(const State& state) {
    if (!without_timeouts_) {
      System& system = without_timeouts_.emplace(system_);
      for (Step& step : system.steps) {
        if (step.kind == Step::Kind::Timeout || step.kind == Step::Kind::Fault)
          step.kind = Step::Kind::DormantFault;
      }
      // With a goal that always holds, every end is a good one.
      system.properties = {};
      system.properties.add({{}, Property::Kind::Goal, system.expressions.constant(1)});
      system.weak_fairness = false;
    }
    const Exploration exploration(
        *without_timeouts_,
        {.threads = options_.threads, .on_progress = options_.on_progress, .starts = {state}}, budget_);
    if (exploration.limit()) throw LimitReached(*exploration.limit());
    return exploration.ends() != nullptr &&
           exploration.ends()->is_good(exploration.state_space()->find(state));
  }

  const System& system_;
  const CheckOptions& options_;
  Replay& replay_;
  Budget budget_;
  std::map<std::string_view, std::vector<StepId>> by_name_;
  std::set<std::string> newer_variables_;  ///< Those that the saved trace may lack.
  std::optional<System> without_timeouts_;
};

}  // namespace

std::vector<ReplayedPath> retrace(const System& system, const CheckOptions& options, Replay& replay) {
  return Retracer(system, options, replay).run();
}

}  // namespace unwedge
