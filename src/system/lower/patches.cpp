#include "system/lower/patches.h"

#include <fmt/core.h>

#include <algorithm>

#include "system/lower/evaluate.h"
#include "system/lower/paths.h"
#include "system/lower/variables.h"
#include "system/lower/wording.h"
#include "system/positions.h"

namespace unwedge::lower {
namespace {

class Patcher {
 public:
  Patcher(Draft& draft, const ScopedMember& scoped)
      : draft_(draft), system_(draft.system), scoped_(scoped), patch_(*scoped.member->as<syntax::Patch>()) {}

  void apply() {
    const std::vector<StepTarget> steps = steps_at(draft_, patch_.path, *scoped_.scope);
    const std::vector<StepTarget> others =
        patch_.other ? steps_at(draft_, *patch_.other, *scoped_.scope) : steps;
    ExprId condition = draft_.pool().constant(1);
    const auto read_condition = [&] {
      if (patch_.when) condition = condition_of(draft_, *patch_.when, *scoped_.scope);
    };
    if (steps.empty() || others.empty()) {
      draft_.errors.attempt_dead(read_condition);
      return;
    }
    read_condition();
    if (patch_.kind == Kind::Automate) return automate(steps, condition);
    const CopiesByProcess firsts = places_of(steps, patch_.path);
    const CopiesByProcess lasts = places_of(others, patch_.other ? *patch_.other : patch_.path);
    for (const auto& [process, places] : firsts) {
      if (!lasts.contains(process)) refuse("are not in the same process");
      if (patch_.kind == Kind::Skip) {
        skip(places, lasts.at(process), condition);
      } else {
        move(places, lasts.at(process));
      }
    }
  }

 private:
  using Kind = syntax::Patch::Kind;
  /// The copies of a step that its binders make share a place. Those that `do` and `for` make do not.
  using StepCopies = std::vector<StepTarget>;
  using CopiesByProcess = std::map<ProcessId, std::map<Value, StepCopies>>;

  const std::string& keyword() const { return scoped_.member->name.text; }

  [[noreturn]] void refuse(std::string_view why, std::string hint = {}) const {
    draft_.errors.fail(scoped_.member->span, "bad-patch",
                       fmt::format("'{}' and '{}' {}", patch_.path.name.text, patch_.other->name.text, why),
                       std::move(hint));
  }

  CopiesByProcess places_of(const std::vector<StepTarget>& steps, const syntax::Expr& path) const {
    CopiesByProcess places;
    for (const StepTarget& reached : steps) {
      const Step& step = system_.steps[reached.step];
      if (!step.process || !step.is_own()) {
        draft_.errors.fail(
            path.span, "bad-patch",
            fmt::format("'{}' takes a step of a process, and {} is not one", keyword(), step.name),
            "to hold a step back, write 'needs'");
      }
      places[*step.process][position_before(system_, step)].push_back(reached);
    }
    return places;
  }

  std::vector<StepId> moves_from(ProcessId process, Value position) const {
    draft_.errors.charge(scoped_.member->span, 1 + system_.steps.size() / 64);
    std::vector<StepId> moves;
    for (const StepId id : system_.steps.ids()) {
      const Step& step = system_.steps[id];
      if (step.process == process && position_before(system_, step) == position) moves.push_back(id);
    }
    return moves;
  }

  /// The resets of locals, which are the process's doing and have no text of their own.
  static bool is_reset(const Step& step, const Effect& effect) {
    return &effect != &step.effects.front() && effect.span == step.span;
  }

  static void copy_resets(const Step& step, std::vector<Effect>& effects) {
    for (const Effect& effect : step.effects) {
      if (is_reset(step, effect)) effects.push_back(effect);
    }
  }

  /// A move that does nothing but take the process from where `first` starts to where the route ends.
  Step passage(const std::vector<StepId>& route, std::string description) const {
    const Step& first = system_.steps[route.front()];
    const QualifiedName& owner = system_.instances[first.instance].path;
    Step step{declared_as(owner.member(keyword()).with_arguments({simple_name(patch_.path.name.text)}),
                          std::move(description), scoped_.member->name.span, first.instance)};
    step.role = StepRole::Bypass;
    step.process = first.process;
    step.from_scenario = first.from_scenario;
    for (const Conjunct& part : first.guard) {
      if (part.origin <= Conjunct::Origin::Running) step.guard.push_back(part);
    }
    step.effects.push_back(system_.steps[route.back()].effects.front());
    for (const StepId id : route) copy_resets(system_.steps[id], step.effects);
    for (Effect& effect : step.effects) effect.span = step.span;
    return step;
  }

  std::string description_or(std::string fallback) const {
    const std::string& written = scoped_.member->description;
    return written.empty() ? std::move(fallback) : describe(draft_, written, *scoped_.scope);
  }

  void automate(const std::vector<StepTarget>& steps, ExprId condition) {
    const auto is_remedy = [&](const StepTarget& each) {
      return system_.steps[each.step].kind == Step::Kind::Remedy;
    };
    if (std::ranges::none_of(steps, is_remedy)) {
      draft_.errors.fail(patch_.path.span, "bad-patch",
                         fmt::format("'{}' is not a remedy", path_text(draft_, patch_.path)),
                         "only what is declared with 'remedy' can be automated");
    }
    for (const StepTarget& reached : steps) {
      if (!is_remedy(reached)) continue;
      Step step = system_.steps[reached.step];
      draft_.errors.charge(patch_.path.span, 2 + step.guard.size() + step.effects.size());
      step.kind = Step::Kind::Ordinary;
      step.description = description_or(step.description);
      step.guard.push_back({Conjunct::Origin::When, draft_.pool().all({reached.condition, condition}),
                            patch_.when ? patch_.when->span : patch_.path.span});
      system_.steps.add(std::move(step));
    }
  }

  /// The fewest moves from `first` to one of the `lasts`, both included. Empty if there is no way.
  std::vector<StepId> route(StepId first, const std::map<Value, StepCopies>& lasts) const {
    std::vector<std::vector<StepId>> routes = {{first}};
    std::set<Value> seen;
    for (std::size_t index = 0; index < routes.size(); ++index) {
      const StepId id = routes[index].back();
      const Step& step = system_.steps[id];
      const auto last = lasts.find(position_before(system_, step));
      if (last != lasts.end() && last->second.front().step == id) return routes[index];
      if (!seen.insert(position_after(system_, step)).second) continue;
      for (const StepId next : moves_from(*step.process, position_after(system_, step))) {
        // Only onwards in the text: round a loop, every step comes after every other.
        if (next <= id) continue;
        std::vector<StepId> longer = routes[index];
        longer.push_back(next);
        routes.push_back(std::move(longer));
      }
    }
    return {};
  }

  void skip(const std::map<Value, StepCopies>& firsts, const std::map<Value, StepCopies>& lasts,
            ExprId condition) {
    bool has_route = false;
    const Span span = patch_.when ? patch_.when->span : patch_.path.span;
    for (const auto& [position, place] : firsts) {
      const std::vector<StepId> skipped = route(place.front().step, lasts);
      if (skipped.empty()) continue;
      has_route = true;
      Step step = passage(
          skipped, description_or(fmt::format("{}{} is skipped.", patch_.path.name.text,
                                              patch_.other ? " through " + patch_.other->name.text : "")));
      const ExprId applies = draft_.pool().all({place.front().condition, condition});
      step.guard.push_back({Conjunct::Origin::When, applies, span});
      for (const StepId id : moves_from(*step.process, position))
        system_.steps[id].guard.push_back({Conjunct::Origin::When, draft_.pool().negation(applies), span});
      system_.steps.add(std::move(step));
    }
    if (!has_route) refuse("do not come in that order");
  }

  void move(const std::map<Value, StepCopies>& moved_places,
            const std::map<Value, StepCopies>& anchor_places) {
    if (moved_places.size() > 1 || anchor_places.size() > 1)
      refuse("must each stand in only one place of their process", "a 'for' or a second 'do' makes copies");
    const auto& [old_position, moved] = *moved_places.begin();
    const auto& [anchor_position, anchor] = *anchor_places.begin();
    if (old_position == anchor_position) refuse("stand in the same place");
    if (draft_.pool().constant_value(moved.front().condition) != 1)
      refuse("are named through a reference, which 'move' cannot follow");
    const ProcessId process = *system_.steps[moved.front().step].process;
    // Its failed attempts go with it, if they only requeue.
    std::vector<StepId> failures;
    for (const StepTarget& each : moved) {
      for (const StepId id : draft_.refusals[each.step]) {
        const auto requeues = [&](const Effect& effect) {
          return effect.target && system_.variables[*effect.target].role == Variable::Role::Queued;
        };
        if (std::ranges::any_of(system_.steps[id].effects, requeues)) failures.push_back(id);
      }
    }
    if (moves_from(process, old_position).size() != moved.size() + failures.size())
      refuse(
          "cannot be reordered: the first begins a branch of 'either', or has an 'or fault' or an 'or "
          "refused'");

    const VariableId variable = system_.processes[process].position;
    const Value added = ++system_.variables[variable].range.high;
    const auto start_at = [&](Step& step, Value position) {
      step.guard.front().condition = equals(draft_, variable, position);
    };
    Step gap = passage({moved.front().step}, fmt::format("{} has moved from here.", patch_.path.name.text));
    Value from = anchor_position;
    Value to = added;
    std::vector<Effect> resets;
    if (patch_.kind == Kind::MoveAfter) {
      from = added;
      to = position_after(system_, system_.steps[anchor.front().step]);
      copy_resets(system_.steps[anchor.front().step], resets);
      for (const StepTarget& each : anchor) lead_to(system_.steps[each.step], added, {});
    } else {
      for (const StepId id : moves_from(process, anchor_position)) start_at(system_.steps[id], added);
    }
    for (const StepTarget& each : moved) {
      start_at(system_.steps[each.step], from);
      lead_to(system_.steps[each.step], to, resets);
    }
    for (const StepId id : failures) start_at(system_.steps[id], from);
    system_.steps.add(std::move(gap));
  }

  void lead_to(Step& step, Value position, const std::vector<Effect>& resets) const {
    std::vector<Effect> effects;
    for (const Effect& effect : step.effects) {
      if (!is_reset(step, effect)) effects.push_back(effect);
    }
    effects.front().expr = draft_.pool().constant(position);
    for (const Effect& reset : resets) effects.emplace_back(reset).span = step.span;
    step.effects = std::move(effects);
  }

  Draft& draft_;
  System& system_;
  const ScopedMember& scoped_;
  const syntax::Patch& patch_;
};

}  // namespace

void apply_patches(Draft& draft, const std::vector<ScopedMember>& members) {
  for (const bool moves : {true, false}) {
    for (const ScopedMember& scoped : members) {
      const auto* patch = scoped.member->as<syntax::Patch>();
      if (patch != nullptr && patch->is_move() == moves)
        draft.errors.attempt([&] { Patcher(draft, scoped).apply(); });
    }
  }
}

}  // namespace unwedge::lower
