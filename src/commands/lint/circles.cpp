#include "commands/lint/circles.h"

#include <map>

#include "system/possible_values.h"

namespace unwedge::lint {
namespace {

using Link = Circle::Link;

/// Both keep the time linear in the size of the system. Past them, a circle may be missed.
constexpr std::size_t kMostWaitsFollowed = 1'000'000;
constexpr int kMostSetbacksTried = 32;

/// Who waits for whom, among the steps that can never fire from one state.
class Waits {
 public:
  Waits(const System& system, ConditionEnumerator& cases, VariableValues start)
      : system_(system),
        cases_(cases),
        possible_(system, std::move(start), [](const Step& step) { return step.kind != Step::Kind::Remedy; }),
        writes_(system.variables.size()) {
    for (const StepId id : system.steps.ids()) {
      const Step& step = system.steps[id];
      if (!step.is_own() || possible_.might_be_enabled(step)) continue;
      for_each_effect(step, [&](const Effect& effect) {
        if (effect.target) writes_[*effect.target].emplace_back(id, effect.expr);
      });
    }
  }

  /// Whether the step would go ahead but for its `needs`, and this is one that holds it.
  bool is_held_by(const Link& link) const {
    return is_unmet(*link.waits_for) &&
           std::ranges::none_of(system_.steps[link.step].guard, [&](const Conjunct& part) {
             return part.origin != Conjunct::Origin::Needs && is_unmet(part);
           });
  }

  /// The shortest that begins with this link, or nothing.
  std::vector<Link> circle_from(const Link& first) {
    std::map<StepId, Link> reached_by;
    std::vector<Link> queue = {first};
    for (std::size_t at = 0; at < queue.size() && work_ < kMostWaitsFollowed; ++at) {
      const Link link = queue[at];
      for (const StepId helper : helpers_of(link.waits_for->condition)) {
        if (helper == first.step) {
          std::vector<Link> circle = {link};
          while (circle.back().step != first.step) circle.push_back(reached_by.at(circle.back().step));
          return {circle.rbegin(), circle.rend()};
        }
        if (!reached_by.emplace(helper, link).second) continue;
        for (const Conjunct& part : system_.steps[helper].guard) {
          if (is_unmet(part)) queue.push_back({helper, &part});
        }
      }
    }
    return {};
  }

  /// Adds each step that waits for one of these, however indirectly.
  void add_waiters(std::set<StepId>& steps) {
    std::multimap<StepId, StepId> waiters;
    for (const StepId id : system_.steps.ids()) {
      for (const Conjunct& part : system_.steps[id].guard) {
        if (!is_unmet(part) || work_ >= kMostWaitsFollowed) continue;
        for (const StepId helper : helpers_of(part.condition)) waiters.emplace(helper, id);
      }
    }
    for (std::vector<StepId> open(steps.begin(), steps.end()); !open.empty();) {
      const auto [first, last] = waiters.equal_range(open.back());
      open.pop_back();
      for (auto at = first; at != last; ++at) {
        if (steps.insert(at->second).second) open.push_back(at->second);
      }
    }
  }

 private:
  bool is_unmet(const Conjunct& part) const { return !possible_[part.condition].has(1); }

  /// The steps that would give one of the condition's variables a new value with which it might hold.
  const std::vector<StepId>& helpers_of(ExprId condition) {
    const auto [known, is_new] = helpers_.try_emplace(condition);
    std::vector<StepId>& helpers = known->second;
    for (const VariableId variable :
         is_new ? system_.expressions.variables_in({condition}) : std::vector<VariableId>()) {
      work_ += 1 + writes_[variable].size();
      for (const auto& [step, assigned] : writes_[variable]) {
        const std::optional<Value> value = system_.expressions.constant_value(assigned);
        if (!value || (!possible_[variable].has(*value) && suits(condition, variable, *value)))
          helpers.push_back(step);
      }
    }
    work_ += 1 + helpers.size();
    return helpers;
  }

  bool suits(ExprId condition, VariableId variable, Value value) {
    return cases_.might_all_be(true, {condition}, [&](VariableId each) {
      const ValueSet whole = ValueSet::all(system_.variables[each].range);
      return each == variable ? ValueSet::only(value).among(whole) : whole;
    });
  }

  const System& system_;
  ConditionEnumerator& cases_;
  PossibleValues possible_;
  Table<VariableId, std::vector<std::pair<StepId, ExprId>>> writes_;
  std::map<ExprId, std::vector<StepId>> helpers_;
  std::size_t work_ = 0;
};

/// Takes, once each and in order, the steps that leave fewer of the conditions true. Returns those steps.
std::vector<StepId> set_back(const System& system, const std::vector<ExprId>& conditions, State& state) {
  const std::vector<VariableId> needed = system.expressions.variables_in(conditions);
  const auto how_many_hold = [&](const State& there) {
    return std::ranges::count_if(conditions, [&](ExprId each) { return holds(system, each, there); });
  };
  std::vector<StepId> taken;
  int tried = 0;
  for (const StepId id : system.steps.ids()) {
    const Step& step = system.steps[id];
    const bool might_matter = std::ranges::any_of(
        writes_of(step), [&](VariableId written) { return std::ranges::binary_search(needed, written); });
    if (!might_matter || !step.is_explored() || step.kind == Step::Kind::Timeout) continue;
    if (++tried > kMostSetbacksTried) break;
    try {
      if (!guard_holds(system, step, state)) continue;
      State next = successor(system, step, state);
      if (how_many_hold(next) >= how_many_hold(state)) continue;
      state = std::move(next);
      taken.push_back(id);
    } catch (const EvaluationError&) {
      break;  // That is for `check` to report.
    }
  }
  return taken;
}

}  // namespace

Circles find_circles(const System& system, ConditionEnumerator& cases,
                     const std::function<bool(Span)>& counts) {
  std::vector<Link> needs;
  std::vector<ExprId> conditions;
  for (const StepId id : system.steps.ids()) {
    for (const Conjunct& part : system.steps[id].guard) {
      if (part.origin != Conjunct::Origin::Needs || !system.steps[id].is_own() || !counts(part.span))
        continue;
      needs.push_back({id, &part});
      if (std::ssize(conditions) < kMostSetbacksTried) conditions.push_back(part.condition);
    }
  }
  if (needs.empty()) return {};
  std::ranges::stable_sort(needs, {}, [](const Link& link) { return link.waits_for->span; });

  Circles circles;
  std::set<Span> reported;
  const auto look = [&](Waits& waits, const std::vector<StepId>& after) {
    for (const Link& first : needs) {
      if (reported.contains(first.waits_for->span) || !waits.is_held_by(first)) continue;
      std::vector<Link> links = waits.circle_from(first);
      for (const Link& link : links) reported.insert(link.waits_for->span);
      if (!links.empty()) circles.found.push_back({std::move(links), after});
    }
  };
  Waits at_first(system, cases, initial_values_of(system));
  look(at_first, {});
  for (const Circle& circle : circles.found) {
    for (const Link& link : circle.links) circles.held_up.insert(link.step);
  }
  if (!circles.found.empty()) at_first.add_waiters(circles.held_up);

  State state;
  for (const Variable& variable : system.variables) state.add(variable.initial.front());
  if (const std::vector<StepId> after = set_back(system, conditions, state); !after.empty()) {
    Waits later(system, cases, values_in({&state, 1}));
    look(later, after);
  }
  return circles;
}

}  // namespace unwedge::lint
