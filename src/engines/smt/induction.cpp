#include "engines/smt/induction.h"

#include <algorithm>
#include <set>

#include "base/diagnostic.h"

namespace unwedge::smt {

Induction::Induction(const Question& question, Effort& effort)
    : question_(question),
      encoding_(question.encoding),
      effort_(effort),
      solver_(effort, Solver::For::ManyEasyQueries),
      now_(solver_, encoding_.system, encoding_.now),
      next_(solver_, encoding_.system, encoding_.next),
      is_moving_(solver_.fresh()),
      is_target_(solver_.fresh()),
      uses_(encoding_.system.variables.size()) {
  solver_.add(encoding_.in_range && question.facts.invariant && encoding_.follows);
  solver_.add(z3::implies(is_moving_, question.moves));
  add_level();
  solver_.add(z3::implies(levels_[0].is_on, encoding_.is_one_of(question.starts)));
}

void Induction::catch_up() {
  for (const Formulas& quiet = question_.facts.quiet; quiet_known_ < quiet.size(); ++quiet_known_)
    solver_.add(z3::implies(is_moving_ && encoding_.is_timeout, quiet[quiet_known_]));
  for (; target_known_ < question_.target.size(); ++target_known_)
    solver_.add(z3::implies(is_target_, question_.target[target_known_]));
}

void Induction::add_level() {
  const z3::expr is_on = solver_.fresh();
  if (!levels_.empty()) solver_.add(z3::implies(levels_.back().is_on, is_on));
  levels_.push_back({is_on});
}

Formulas Induction::assume_level(std::size_t level) const {
  if (level == 0) return {levels_[0].is_on};
  return {levels_[level].is_on, !levels_[level - 1].is_on};
}

bool Induction::meets_start(const Cube& cube) const {
  return std::ranges::all_of(cube, [&](const Bound& bound) {
    return std::ranges::any_of(question_.starts[bound.variable], [&](Value value) {
      return bound.admits(value) && std::ranges::all_of(cube, [&](const Bound& other) {
               return other.variable != bound.variable || other.admits(value);
             });
    });
  });
}

bool Induction::is_blocked(const State& state, std::size_t level) const {
  return std::any_of(levels_.begin() + std::ptrdiff_t(level), levels_.end(), [&](const Level& later) {
    return std::ranges::any_of(later.blocked, [&](const Cube& cube) { return contains(cube, state); });
  });
}

bool Induction::can_enter(Cube& cube, std::size_t level, std::pair<State, StepId>* from) {
  const z3::expr is_outside = solver_.fresh();
  Formulas clause{!is_outside};
  for (const z3::expr& bound : now_.of(cube)) clause.push_back(!bound);
  solver_.add(disjunction(encoding_.context, clause));

  Formulas assumptions = assume_level(level - 1);
  assumptions.insert(assumptions.end(), {is_moving_, is_outside});
  for (const z3::expr& bound : next_.of(cube)) assumptions.push_back(bound);
  const bool can = solver_.satisfiable(assumptions);
  if (can && from != nullptr) {
    const z3::model model = solver_.model();
    *from = {encoding_.state_in(model, encoding_.now), encoding_.step_in(model)};
  }
  if (!can) {
    Cube wider = next_.needed(cube);
    if (meets_start(wider)) {
      // One variable's bounds keep a cube apart from the start.
      const auto with_bounds_on = [&](VariableId variable) {
        Cube with = wider;
        for (const Bound& bound : cube) {
          if (bound.variable == variable && !std::ranges::binary_search(wider, bound)) with.push_back(bound);
        }
        std::ranges::sort(with);
        return with;
      };
      const auto apart = [&](const Bound& bound) { return !meets_start(with_bounds_on(bound.variable)); };
      wider = with_bounds_on(std::ranges::find_if(cube, apart)->variable);
    }
    cube = std::move(wider);
  }
  solver_.add(!is_outside);
  return can;
}

std::size_t Induction::widen_and_block(Cube cube, std::size_t level) {
  Cube order = cube;
  std::ranges::stable_sort(order, {}, [&](const Bound& bound) { return uses_[bound.variable]; });
  for (const Bound& bound : order) {
    if (!std::ranges::binary_search(cube, bound)) continue;
    Cube wider = without(cube, bound);
    if (!meets_start(wider) && !can_enter(wider, level)) cube = std::move(wider);
  }
  while (level < top_ && !can_enter(cube, level + 1)) ++level;
  for (const Bound& bound : cube) ++uses_[bound.variable];
  block(cube, level);
  return level;
}

void Induction::block(const Cube& cube, std::size_t level) {
  for (std::size_t earlier = 1; earlier <= level; ++earlier)
    std::erase_if(levels_[earlier].blocked, [&](const Cube& other) { return contains(cube, other); });
  levels_[level].blocked.push_back(cube);
  Formulas clause{!levels_[level].is_on};
  for (const z3::expr& bound : now_.of(cube)) clause.push_back(!bound);
  solver_.add(disjunction(encoding_.context, clause));
}

std::optional<Path> Induction::trace_back(const State& target) {
  struct Link {
    State state;
    StepId step;
    std::size_t leads_to = 0;
  };
  std::vector<Link> links{{target}};
  Charge memory(effort_.session().budget());
  // The lowest level first, and there the newest link.
  std::set<std::pair<std::size_t, std::ptrdiff_t>> queue{{top_, 0}};
  while (!queue.empty()) {
    const auto [level, age] = *queue.begin();
    const auto index = static_cast<std::size_t>(-age);
    Cube cube = cube_of(encoding_.system, links[index].state);
    if (meets_start(cube)) {
      Path path{links[index].state};
      for (std::size_t at = index; at != 0; at = links[at].leads_to) path.steps.push_back(links[at].step);
      return path;
    }
    std::size_t blocked_at = level;
    if (!is_blocked(links[index].state, level)) {
      if (std::pair<State, StepId> from; can_enter(cube, level, &from)) {
        memory.add(sizeof(Link) + from.first.size() * sizeof(Value));
        queue.emplace(level - 1, -std::ssize(links));
        links.push_back({std::move(from.first), from.second, index});
        continue;
      }
      blocked_at = widen_and_block(std::move(cube), level);
    }
    queue.erase(queue.begin());
    if (blocked_at < top_) queue.emplace(blocked_at + 1, age);
  }
  return std::nullopt;
}

std::optional<std::size_t> Induction::push_lemmas() {
  for (std::size_t level = 1; level <= top_; ++level) {
    for (Cube cube : std::vector(levels_[level].blocked)) {
      if (std::ranges::count(levels_[level].blocked, cube) > 0 && !can_enter(cube, level + 1))
        block(cube, level + 1);
    }
    if (levels_[level].blocked.empty()) return level;
  }
  return std::nullopt;
}

Answer Induction::proof_from(std::size_t level) {
  Answer answer;
  for (; level < levels_.size(); ++level) {
    for (const Cube& cube : levels_[level].blocked)
      answer.lemmas.push_back(encoding_.expressions.negation(condition_of(encoding_, cube)));
  }
  z3::context& context = encoding_.context;
  const z3::expr all = encoding_.holds(encoding_.expressions.all(answer.lemmas));
  const z3::expr may_fire = z3::implies(encoding_.is_timeout, conjunction(context, question_.facts.quiet));
  Solver checker(effort_, Solver::For::FewHardQueries);
  checker.add(encoding_.in_range && question_.facts.invariant && encoding_.follows);
  checker.add(disjunction(context, {encoding_.is_one_of(question_.starts) && !all,
                                    all && question_.moves && may_fire && !encoding_.at(encoding_.next, all),
                                    all && conjunction(context, question_.target)}));
  if (checker.satisfiable({})) throw InternalError("a proof by induction does not stand when checked again");
  return answer;
}

std::optional<Answer> Induction::search(std::size_t most_levels) {
  catch_up();
  for (; top_ <= most_levels; ++top_) {
    while (levels_.size() < top_ + 2) add_level();
    Formulas assumptions = assume_level(top_);
    assumptions.push_back(is_target_);
    while (solver_.satisfiable(assumptions)) {
      if (auto path = trace_back(encoding_.state_in(solver_.model(), encoding_.now))) return Answer{path};
    }
    if (const auto level = push_lemmas()) return proof_from(*level);
  }
  return std::nullopt;
}

}  // namespace unwedge::smt
