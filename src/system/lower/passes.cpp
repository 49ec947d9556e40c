#include "system/lower/passes.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "system/lower/informers.h"
#include "system/lower/variables.h"
#include "system/positions.h"
#include "system/substitution.h"

namespace unwedge::lower {
namespace {

using CopySet = std::set<VariableId>;

class PassShaper {
 public:
  PassShaper(Draft& draft, ProcessVariables& key, std::vector<ProcessStep>& steps)
      : draft_(draft), pool_(draft.pool()), key_(key), controller_(*key.controller()), steps_(steps) {
    for (const auto& [field, copy] : key.copies) idle_values_[copy] = draft.system.variables[copy].initial[0];
    for (const auto& [object, flag] : key.stale) idle_values_[flag] = draft.system.variables[flag].initial[0];
  }

  void run() {
    take_first_tests();
    drop_unreached_tests();
    let_events_end_waits();
    for (ProcessStep& each : steps_) {
      add_replies(each);
      all_.push_back(&each.step);
      for (ProcessStep& failure : each.failures) all_.push_back(&failure.step);
    }
    find_live_copies();
    for (Step* step : all_) keep_live_copies(*step);
    // Nothing mentions the others any more.
    for (const auto& [copy, idle] : idle_values_) {
      if (!controller_.idle_values.contains(copy)) draft_.stand_ins[copy] = pool_.constant(idle);
    }
  }

 private:
  Value from(const Step& step) const { return position_before(draft_.system, step); }
  Value to(const Step& step) const { return position_after(draft_.system, step); }

  /// Whether the step is a test that reads only what this pass has to itself, and leads onwards.
  bool is_settled_test(const Step& step) const {
    const auto is_own = [&](VariableId id) { return draft_.variable_owners[id] == key_.symbol; };
    return step.role == StepRole::Test && (to(step) > from(step) || to(step) == 0) &&
           std::ranges::all_of(pool_.variables_in({step.guard.back().condition}), is_own);
  }

  std::vector<Conjunct> either_of(const std::vector<std::vector<Conjunct>>& ways) const {
    if (ways.size() == 1) return ways[0];
    std::vector<ExprId> alternatives;
    for (const std::vector<Conjunct>& way : ways) {
      std::vector<ExprId> parts;
      parts.reserve(way.size());
      for (const Conjunct& part : way) parts.push_back(part.condition);
      alternatives.push_back(pool_.all(parts));
    }
    return {{Conjunct::Origin::When, pool_.any(alternatives), ways.back().back().span}};
  }

  /// Gives the pass one way to wake for each place that its first tests can lead to.
  void take_first_tests() {
    const ProcessStep wake = steps_.front();
    std::multimap<Value, const Step*> leaving;
    for (const ProcessStep& each : steps_) leaving.emplace(from(each.step), &each.step);
    std::map<Value, std::vector<std::vector<Conjunct>>> ways = {{to(wake.step), {{}}}};
    for (auto at = ways.upper_bound(0); at != ways.end();) {
      const auto [first, last] = leaving.equal_range(at->first);
      if (first == last ||
          !std::all_of(first, last, [&](const auto& each) { return is_settled_test(*each.second); })) {
        ++at;
        continue;
      }
      for (const Step* test : std::ranges::subrange(first, last) | std::views::values) {
        const Conjunct& outcome = test->guard.back();
        std::vector<Conjunct>& way = ways[to(*test)].emplace_back(either_of(at->second));
        way.push_back({Conjunct::Origin::When, outcome.condition, outcome.span});
        draft_.errors.charge(outcome.span, way.size());
      }
      at = ways.erase(at);
    }
    std::vector<ProcessStep> wakes;
    for (const auto& [position, alternatives] : ways) {
      Step& step = wakes.emplace_back(wake).step;
      step.effects.front().expr = pool_.constant(position);
      step.description = fmt::format("{} reads its cache, and {}{}.", controller_.symbol->path().text(),
                                     position == 0 ? "finds nothing to do" : "begins a pass",
                                     key_.symbol->key.empty() ? "" : " for " + key_.symbol->key[0].text());
      for (Conjunct part : either_of(alternatives)) {
        part.condition = Substitution(pool_, sources_of(copies_in(part.condition)))(part.condition);
        step.guard.push_back(part);
      }
    }
    steps_.erase(steps_.begin());
    steps_.insert(steps_.begin(), wakes.begin(), wakes.end());
  }

  void drop_unreached_tests() {
    for (bool has_dropped = true; has_dropped;) {
      std::set<Value> reached;
      for (const ProcessStep& each : steps_) {
        reached.insert(to(each.step));
        for (const ProcessStep& failure : each.failures) reached.insert(to(failure.step));
      }
      draft_.errors.charge(key_.symbol->span(), steps_.size());
      has_dropped = std::erase_if(steps_, [&](const ProcessStep& each) {
                      return each.step.role == StepRole::Test && !reached.contains(from(each.step));
                    }) > 0;
    }
  }

  /// After `requeue after 30s`, an event brings the next pass sooner.
  void let_events_end_waits() {
    std::vector<ProcessStep> sooner;
    for (const ProcessStep& each : steps_) {
      if (each.step.role != StepRole::Requeue || !each.step.delay) continue;
      Step& step = sooner.emplace_back(ProcessStep{each.step}).step;
      step.description = fmt::format("An event cuts short the wait of {}.", key_.locals->path.text());
      step.guard.push_back({Conjunct::Origin::When, read(draft_, *key_.queued), step.span});
      step.delay.reset();
    }
    steps_.insert(steps_.end(), sooner.begin(), sooner.end());
  }

  /// The reply to a write makes the copy of that object fresh, as with a Go client.
  void add_replies(ProcessStep& each) {
    for (const auto& [name, write] : each.writes) {
      const auto object = controller_.cache.find(name);
      if (!write.is_certain || object == controller_.cache.end()) continue;
      for (const auto& [live, field] : object->second.fields) {
        if (const auto copy = key_.copies.find(live); copy != key_.copies.end())
          each.step.effects.push_back({.target = copy->second, .expr = live, .span = write.span});
      }
      if (const auto flag = key_.stale.find(name); flag != key_.stale.end())
        each.step.effects.push_back(assignment(draft_, flag->second, 0, write.span));
    }
  }

  CopySet copies_in(ExprId expr) const {
    CopySet copies;
    for (const VariableId id : pool_.variables_in({expr})) {
      if (idle_values_.contains(id)) copies.insert(id);
    }
    return copies;
  }

  /// What each is as the pass begins.
  SymbolicValues sources_of(const CopySet& copies) {
    SymbolicValues sources;
    for (auto& [name, object] : controller_.cache) {
      for (auto& [live, field] : object.fields) {
        const auto copy = key_.copies.find(live);
        if (copy != key_.copies.end() && copies.contains(copy->second))
          sources[copy->second] = read(draft_, cached_variable(draft_, controller_, field));
      }
      if (const auto flag = key_.stale.find(name); flag != key_.stale.end() && copies.contains(flag->second))
        sources[flag->second] = read(draft_, behind_flag(draft_, controller_, object));
      draft_.errors.charge(key_.symbol->span(), 1 + object.fields.size() / 8);
    }
    return sources;
  }

  /// Goes back through the effects from the copies that are live after them, and drops assignments to others.
  /// An assignment does not end a copy's life, since a `skip` may take it away.
  void trim(std::vector<Effect>& effects, CopySet& live) const {
    for (std::size_t index = effects.size(); index-- > 0;) {
      Effect& effect = effects[index];
      if (effect.target && idle_values_.contains(*effect.target) && !live.contains(*effect.target)) {
        effects.erase(effects.begin() + static_cast<std::ptrdiff_t>(index));
        continue;
      }
      trim(effect.if_true, live);
      trim(effect.if_false, live);
      live.merge(copies_in(effect.expr));
    }
  }

  void find_live_copies() {
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const Step* step : all_ | std::views::reverse) {
        if (from(*step) == 0) continue;
        CopySet live = live_[to(*step)];
        std::vector<Effect> effects = step->effects;
        trim(effects, live);
        for (const Conjunct& part : step->guard) live.merge(copies_in(part.condition));
        CopySet& before = live_[from(*step)];
        const std::size_t known = before.size();
        before.merge(live);
        has_grown = has_grown || before.size() > known;
        draft_.errors.charge(step->span, 4 + before.size());
      }
    }
    if (!draft_.has_moves) return;
    // A `move` may put any step last.
    CopySet every;
    for (const auto& [position, live] : live_) every.insert(live.begin(), live.end());
    for (auto& [position, live] : live_) {
      if (position != 0) live = every;
    }
  }

  void keep_live_copies(Step& step) {
    const CopySet& after = live_[to(step)];
    if (from(step) == 0) {
      for (const auto& [copy, source] : sources_of(after)) {
        step.effects.push_back({.target = copy, .expr = source, .span = step.span});
        controller_.idle_values[copy] = idle_values_.at(copy);
      }
      return;
    }
    CopySet live = draft_.has_moves ? live_[from(step)] : after;
    trim(step.effects, live);
    for (const VariableId copy : live_[from(step)]) {
      controller_.idle_values[copy] = idle_values_.at(copy);
      if (!after.contains(copy))
        step.effects.push_back(assignment(draft_, copy, idle_values_.at(copy), step.span));
    }
  }

  Draft& draft_;
  Expressions& pool_;
  ProcessVariables& key_;
  Controller& controller_;
  std::vector<ProcessStep>& steps_;
  std::vector<Step*> all_;
  std::map<VariableId, Value> idle_values_;  ///< Of every copy that the pass mentions.
  std::map<Value, CopySet> live_;            ///< By position.
};

}  // namespace

void shape_pass(Draft& draft, ProcessVariables& key, std::vector<ProcessStep>& steps) {
  PassShaper(draft, key, steps).run();
}

}  // namespace unwedge::lower
