#include "engines/smt/end_candidates.h"

#include <set>

#include "base/diagnostic.h"
#include "engines/smt/induction.h"
#include "engines/smt/walk.h"
#include "engines/tuning.h"

namespace unwedge::smt {

EndCandidates::EndCandidates(Encoding& encoding, const Facts& facts, Effort& effort, Of of,
                             const Property* property)
    : encoding_(encoding),
      facts_(facts),
      effort_(effort),
      of_(of),
      property_(property),
      solver_(effort, Solver::For::ManyEasyQueries),
      bounds_(solver_, encoding.system, encoding.now),
      is_quiet_(solver_.fresh()),
      is_taken_(solver_.fresh()) {
  solver_.add(facts.invariant && encoding.follows);
  const z3::expr may_time_out = of == Of::QuietStates ? encoding.context.bool_val(false) : is_quiet_;
  suppose(is_taken_ ==
          (encoding.enabled && !encoding.is_fault && z3::implies(encoding.is_timeout, may_time_out)));
  if (property != nullptr && property->kind == Property::Kind::Recurring) {
    const z3::expr unmet = !encoding.holds(property->condition);
    suppose(unmet && z3::implies(is_taken_, encoding.at(encoding.next, unmet)));
    conditions_.push_back(unmet);
    good_traps_.push_back(property->condition);
  }
}

void EndCandidates::suppose(const z3::expr& formula) {
  solver_.add(formula);
  supposed_.push_back(formula);
}

void EndCandidates::catch_up() {
  for (; of_ != Of::QuietStates && quiet_known_ < facts_.quiet.size(); ++quiet_known_)
    suppose(z3::implies(is_quiet_, facts_.quiet[quiet_known_]));
}

void EndCandidates::add_measure(const Measure& measure) {
  const z3::expr number = encoding_.value(measure.number);
  suppose(z3::implies(is_taken_, number == encoding_.at(encoding_.next, number)));
  narrowings_.push_back({measure.rises ? EndRefinement::Rule::Rises : EndRefinement::Rule::Falls, number});
  measures_.push_back(measure.number);
}

void EndCandidates::add_cleared(const EndRefinement& narrowing) {
  const z3::expr outside = !narrowing.term;
  const z3::expr stays_outside = z3::implies(is_taken_, encoding_.at(encoding_.next, outside));
  suppose(narrowing.only_if_quiet ? z3::implies(is_quiet_, outside && (encoding_.is_timeout || stays_outside))
                                  : outside && stays_outside);
  narrowings_.push_back(narrowing);
  conditions_.push_back(outside);
}

z3::expr EndCandidates::keeps_measures() const {
  Formulas kept;
  for (const ExprId measure : measures_) {
    const z3::expr number = encoding_.value(measure);
    kept.push_back(number == encoding_.at(encoding_.next, number));
  }
  return conjunction(encoding_.context, kept);
}

std::vector<EndCandidates::Measure> EndCandidates::monotonic_among(std::vector<Measure> measures) {
  ExpressionEncoder before(encoding_.context, encoding_.expressions, encoding_.now);
  for (const auto& [id, move] : encoding_.moves) {
    if (!encoding_.system.steps[id].is_own()) continue;
    ExpressionEncoder later(encoding_.context, encoding_.expressions, encoding_.now, &move.changes);
    while (true) {
      Formulas turns_back;
      for (const auto& [number, rises, variable] : measures) {
        if (!move.changes.contains(variable)) continue;
        const z3::expr was = before.value(number);
        const z3::expr is = later.value(number);
        turns_back.push_back(negated(rises ? is_at_most(was, is) : is_at_most(is, was)));
      }
      const z3::expr any_does = disjunction(encoding_.context, turns_back);
      if (any_does.is_false()) break;
      const z3::expr is_asked = solver_.name(encoding_.chooses(id) && any_does);
      if (!solver_.satisfiable({is_taken_, is_asked})) break;
      const z3::model model = solver_.model();
      const State from = encoding_.state_in(model, encoding_.now);
      const State to = encoding_.state_in(model, encoding_.next);
      const auto dropped = std::erase_if(measures, [&](const Measure& measure) {
        const Value change = evaluate(encoding_.expressions, measure.number, to) -
                             evaluate(encoding_.expressions, measure.number, from);
        return measure.rises ? change < 0 : change > 0;
      });
      if (dropped == 0) throw InternalError("Z3 and the interpreter disagree about a measure");
    }
  }
  return measures;
}

void EndCandidates::add_exits(const std::vector<Measure>& measures) {
  std::map<VariableId, std::set<ExprId>> reading;
  for (const Measure& measure : measures) {
    for (const VariableId id : encoding_.expressions.variables_in({measure.number}))
      reading[id].insert(measure.number);
  }
  ExpressionEncoder before(encoding_.context, encoding_.expressions, encoding_.now);
  for (const auto& [id, move] : encoding_.moves) {
    const Step& step = encoding_.system.steps[id];
    if (!step.is_own() || (of_ == Of::QuietStates && !is_prompt(step))) continue;
    effort_.spend(1);
    ExpressionEncoder later(encoding_.context, encoding_.expressions, encoding_.now, &move.changes);
    Formulas changes;
    for (const auto& [variable, value] : move.changes) {
      for (const ExprId number : reading[variable]) {
        const z3::expr was = before.value(number);
        changes.push_back(was != later.value(number));
      }
    }
    if (changes.empty()) continue;
    add_cleared({EndRefinement::Rule::Exit, move.enabled && disjunction(encoding_.context, changes), id,
                 !is_prompt(step)});
  }
}

void EndCandidates::try_goal_as_good_trap() {
  if (of_ != Of::BadEnds || !good_traps_.empty()) return;
  const z3::expr met = encoding_.holds(property_->condition);
  if (solver_.model_with(is_taken_ && met && !encoding_.at(encoding_.next, met))) return;
  add_cleared({EndRefinement::Rule::GoodTrap, met});
  good_traps_.push_back(property_->condition);
}

void EndCandidates::find_measures() {
  std::vector<Measure> open;
  for (const VariableId id : encoding_.system.variables.ids()) {
    const auto consider = [&](ExprId number) {
      open.insert(open.end(), {{number, true, id}, {number, false, id}});
    };
    consider(encoding_.read(id));
    const Range range = encoding_.system.variables[id].range;
    if (range.high - range.low < 2 || range.high - range.low >= tuning::kMostValuesAsMeasures) continue;
    for (Value value = range.low; value <= range.high; ++value) consider(encoding_.has_value(id, value));
  }
  catch_up();
  try {
    while (true) {
      try_goal_as_good_trap();
      const std::vector<Measure> found = monotonic_among(open);
      if (found.empty()) return;
      std::vector<Measure> added;
      std::set<ExprId> constant;
      for (const Measure& measure : found) {
        // A variable comes before its values, which add nothing once it is constant.
        const ExprId variable = encoding_.read(measure.variable);
        const bool is_new = !constant.contains(variable) && !constant.contains(measure.number);
        constant.insert(measure.number);
        if (is_new) add_measure(added.emplace_back(measure));
      }
      std::erase_if(open, [&](const Measure& measure) { return constant.contains(measure.number); });
      if (of_ != Of::BadLoops) add_exits(added);
    }
  } catch (const OutOfEffort&) {
    return;
  }
}

std::optional<ExprId> EndCandidates::closed_set(const State& inside, const z3::expr& avoided) {
  catch_up();
  const z3::expr supposed = conjunction(encoding_.context, supposed_);
  Question question{encoding_, facts_, {}, supposed && is_taken_, {supposed, avoided}};
  for (const Value value : inside) question.starts.add({value});
  const std::optional<Answer> answer = Induction(question, effort_).search(SIZE_MAX);
  if (answer->path) return std::nullopt;
  return encoding_.expressions.all(answer->lemmas);
}

bool EndCandidates::clear_good_trap(const State& inside) {
  const std::optional<ExprId> good_trap = closed_set(inside, !encoding_.holds(property_->condition));
  if (!good_trap) return false;
  add_cleared({EndRefinement::Rule::GoodTrap, encoding_.holds(*good_trap)});
  good_traps_.push_back(*good_trap);
  return true;
}

bool EndCandidates::separate(const State& inside, const State& outside) {
  const std::optional<ExprId> closed = closed_set(inside, encoding_.is(outside));
  if (!closed) return false;
  add_measure({*closed, true});
  add_exits({{*closed, true}});
  return true;
}

}  // namespace unwedge::smt
