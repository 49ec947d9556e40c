#include "commands/lint/rule_checks.h"

#include <fmt/core.h>

#include "base/phrases.h"
#include "commands/lint/circles.h"
#include "commands/lint/inner_writes.h"
#include "language/lexer.h"
#include "system/audit.h"
#include "system/describe.h"
#include "system/possible_values.h"

namespace unwedge::lint {
namespace {

constexpr std::size_t kMostListed = 8;

class Reviewer {
 public:
  Reviewer(const System& system, AnnotationsOf& annotations, const std::function<bool(Rule, Span)>& wanted)
      : system_(system), annotations_(annotations), wanted_(wanted), cases_(system) {}

  Remarks run() {
    review_writes();
    review_reads();
    review_steps(review_circles());
    review_properties();
    review_scenario();
    for (const InnerWrite& write : system_.inner_writes)
      note(Rule::InnerState, write.span, true,
           [&] { return Words{message_of(system_, write), hint_of(write)}; });
    return std::move(remarks_);
  }

 private:
  using Words = std::pair<std::string, std::string>;

  bool is_open(Rule rule, Span span) const {
    const auto known = remarks_.find({rule, span});
    return known != remarks_.end() ? !known->second.is_cleared : wanted_(rule, span);
  }

  void note(Rule rule, Span span, bool has_fault, const std::function<Words()>& words) {
    if (!is_open(rule, span)) return;
    Remark& remark = remarks_[{rule, span}];
    remark.is_cleared = !has_fault;
    if (has_fault && remark.message.empty()) std::tie(remark.message, remark.hint) = words();
  }

  static bool is_declared(const Variable& variable) {
    return variable.role == Variable::Role::Data || variable.role == Variable::Role::State;
  }

  std::string_view own_name(const Variable& variable) const {
    return variable.role == Variable::Role::State ? "state" : system_.sources->text(variable.span);
  }

  /// Resets do not count, nor any other assignment of the initial value. `oneof` is a write of its own.
  void review_writes() {
    Table<VariableId, bool> changes(system_.variables.size());
    for (const Step& step : system_.steps) {
      for_each_effect(step, [&](const Effect& effect) {
        if (!effect.target) return;
        const Value initial = system_.variables[*effect.target].initial.front();
        if (system_.expressions.constant_value(effect.expr) != initial) changes[*effect.target] = true;
      });
    }
    for (const VariableId id : system_.variables.ids()) {
      const Variable& variable = system_.variables[id];
      if (!is_declared(variable)) continue;
      note(Rule::NeverWritten, variable.span, !changes[id] && variable.initial.size() == 1, [&] {
        return Words{fmt::format("'{}' is always {}: nothing assigns it another value", own_name(variable),
                                 describe_value(system_, id, variable.initial.front())),
                     "add the step that changes it, or make it a 'def' or an 'option'"};
      });
    }
  }

  std::vector<ExprId> all_that_is_evaluated() const {
    std::vector<ExprId> roots;
    for (const Step& step : system_.steps) {
      // A cache's own step only compares it with its source.
      if (step.role != StepRole::Sync) {
        for (const Conjunct& part : step.guard) roots.push_back(part.condition);
      }
      for (const Wakeup& wakeup : step.wakeups) roots.push_back(wakeup.watched);
      for_each_effect(step, [&](const Effect& effect) { roots.push_back(effect.expr); });
    }
    for (const Property& property : system_.properties) roots.push_back(property.condition);
    for (const Definition& definition : system_.definitions) roots.push_back(definition.body);
    if (system_.audit) {
      for (const AuditedField& field : system_.audit->fields) roots.push_back(field.condition);
      for (const AuditedWrite& write : system_.audit->writes) {
        if (write.again) roots.push_back(*write.again);
      }
      for (const AuditedAnswer& answer : system_.audit->answers) roots.push_back(answer.condition);
    }
    return roots;
  }

  void review_reads() {
    const std::vector<VariableId> read = system_.expressions.variables_in(all_that_is_evaluated());
    for (const VariableId id : system_.variables.ids()) {
      const Variable& variable = system_.variables[id];
      if (!is_declared(variable) || !is_open(Rule::NeverRead, variable.span)) continue;
      const auto is_audited_in = [&](FileId file) {
        return annotations_(*system_.sources, file).audited.contains(own_name(variable));
      };
      const bool is_read = std::ranges::binary_search(read, id) || is_audited_in(variable.span.file) ||
                           is_audited_in(FileId(0));
      note(Rule::NeverRead, variable.span, !is_read, [&] {
        return Words{fmt::format("'{}' is never read", own_name(variable)),
                     "test it in a step or a property, or remove it"};
      });
    }
  }

  std::string wait_of(const Circle::Link& link) const {
    const std::string& name = system_.steps[link.step].name;
    if (link.waits_for->origin == Conjunct::Origin::Position) return name + " waits for its turn";
    return fmt::format("{} {} {}", name,
                       link.waits_for->origin == Conjunct::Origin::Needs ? "needs" : "waits for",
                       describe_condition(system_, system_.expressions, link.waits_for->condition));
  }

  Words words_for(const Circle& circle) const {
    std::string chain;
    std::vector<std::string> waits;
    bool is_in_line = false;
    for (const Circle::Link& link : circle.links) {
      // Of the steps that wait for their turn in a process, the last stands for all.
      const bool waits_in_line = link.waits_for->origin == Conjunct::Origin::Position;
      if (std::exchange(is_in_line, waits_in_line) && waits_in_line) continue;
      if (waits.size() == kMostListed) {
        chain += "... -> ";
        break;
      }
      chain += system_.steps[link.step].name + " -> ";
      waits.push_back(wait_of(link));
    }
    std::vector<std::string> after;
    after.reserve(circle.after.size());
    for (const StepId step : circle.after) after.push_back(system_.steps[step].name);
    return {fmt::format("{}these steps wait in a circle: {}{}",
                        after.empty() ? "" : fmt::format("after {}, ", listed(after, kMostListed)), chain,
                        system_.steps[circle.links[0].step].name),
            listed(waits)};
  }

  /// Returns the steps that a circle accounts for.
  std::set<StepId> review_circles() {
    Circles circles =
        find_circles(system_, cases_, [&](Span span) { return wanted_(Rule::NeedsCircle, span); });
    for (const Circle& circle : circles.found)
      note(Rule::NeedsCircle, circle.links[0].waits_for->span, true, [&] { return words_for(circle); });
    return std::move(circles.held_up);
  }

  /// The positions of processes that only an earlier step's fault keeps them from, so that it is told once.
  std::set<std::pair<VariableId, Value>> positions_past_steps(const PossibleValues& possible) const {
    std::set<std::pair<VariableId, Value>> positions;
    for (const Step& step : system_.steps) {
      if (!step.process || (step.kind == Step::Kind::Branch && possible[step.guard[0].condition].has(1)))
        continue;
      const Effect& move = step.effects.front();
      if (const auto to = system_.expressions.constant_value(move.expr)) positions.emplace(*move.target, *to);
    }
    return positions;
  }

  std::string reason_against(const Step& step, const PossibleValues& possible) const {
    const auto unmet = std::ranges::find_if(
        step.guard, [&](const Conjunct& part) { return !possible[part.condition].has(1); });
    if (unmet == step.guard.end()) return "its conditions cannot all hold at once";
    if (unmet->origin == Conjunct::Origin::Position) return "its process never gets there";
    if (system_.expressions.constant_value(unmet->condition)) {
      return "this is false whatever the state: " + syntax::one_line(*system_.sources, unmet->span);
    }
    return "this is never so: " + describe_condition(system_, system_.expressions, unmet->condition);
  }

  /// Every fault and remedy is taken to be possible, since another scenario may allow it.
  void review_steps(const std::set<StepId>& held_up) {
    const auto is_reviewed = [&](const Step& step) {
      const bool is_supplied =
          step.role == StepRole::Test || step.role == StepRole::Sync || step.role == StepRole::Start;
      return !is_supplied && is_open(Rule::NeverEnabled, step.span);
    };
    if (std::ranges::none_of(system_.steps, is_reviewed)) return;
    const PossibleValues possible(system_, initial_values_of(system_), [](const Step&) { return true; });
    const std::set<std::pair<VariableId, Value>> later = positions_past_steps(possible);
    for (const StepId id : system_.steps.ids()) {
      const Step& step = system_.steps[id];
      if (!is_reviewed(step)) continue;
      if (step.process && !possible[step.guard[0].condition].has(1)) {
        const Expr& is_there = system_.expressions[step.guard[0].condition];
        if (later.contains(
                {system_.processes[*step.process].position, system_.expressions[is_there.operands[1]].value}))
          continue;
      }
      std::vector<ExprId> conditions;
      for (const Conjunct& part : step.guard) {
        if (part.origin != Conjunct::Origin::Position) conditions.push_back(part.condition);
      }
      const bool is_dead =
          !possible.might_be_enabled(step) ||
          !cases_.might_all_be(true, conditions, [&](VariableId variable) { return possible[variable]; });
      note(Rule::NeverEnabled, step.span, is_dead && !held_up.contains(id), [&] {
        return Words{fmt::format("'{}' can never be enabled", system_.sources->text(step.span)),
                     reason_against(step, possible)};
      });
    }
  }

  /// Only the types count. That a property holds because of what the steps do is what a check is for.
  void review_properties() {
    const auto is_reviewed = [&](const Property& each) { return is_open(Rule::ConstantProperty, each.span); };
    if (std::ranges::none_of(system_.properties, is_reviewed)) return;
    const PossibleValues possible(system_, all_values_of(system_), [](const Step&) { return false; });
    for (const Property& property : system_.properties) {
      if (!is_reviewed(property)) continue;
      const auto might_be = [&](bool truth) {
        return possible[property.condition].has(truth ? 1 : 0) &&
               cases_.might_all_be(truth, {property.condition},
                                   [&](VariableId each) { return possible[each]; });
      };
      note(Rule::ConstantProperty, property.span, !might_be(true) || !might_be(false), [&] {
        return Words{fmt::format("'{}' is {} whatever the state", system_.sources->text(property.span),
                                 might_be(true)),
                     "its verdict says nothing about the steps"};
      });
    }
  }

  void review_scenario() {
    if (!system_.scenario) return;
    const auto [begin, end] = annotations_(*system_.sources, FileId(0)).scenario_names.at(*system_.scenario);
    note(Rule::NoExpect, {FileId(0), begin, end}, system_.expectations.empty(), [&] {
      return Words{
          fmt::format("the scenario '{}' has no `expect` line, so `test` passes over it", *system_.scenario),
          "add one, such as `expect ok`"};
    });
  }

  const System& system_;
  AnnotationsOf& annotations_;
  const std::function<bool(Rule, Span)>& wanted_;
  ConditionEnumerator cases_;
  Remarks remarks_;
};

}  // namespace

Remarks remarks_on(const System& system, AnnotationsOf& annotations,
                   const std::function<bool(Rule, Span)>& wanted) {
  return Reviewer(system, annotations, wanted).run();
}

}  // namespace unwedge::lint
