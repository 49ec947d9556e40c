#include "engines/smt/houdini.h"

#include <set>

#include "base/diagnostic.h"
#include "engines/smt/guesses.h"
#include "engines/smt/walk.h"
#include "engines/tuning.h"

namespace unwedge::smt {
namespace {

class Houdini {
 public:
  Houdini(Encoding& encoding, Effort& effort) : encoding_(encoding), effort_(effort) {
    for (const ExprId guess : guess_lemmas(encoding, effort)) alive_.insert(guess);
  }

  std::vector<ExprId> survivors() {
    drop_those_false_at_start();
    find_threats();
    for (std::size_t before = 0; before != alive_.size();) {
      before = alive_.size();
      try_every_step();
    }
    return {alive_.begin(), alive_.end()};
  }

 private:
  /// For each guess that a step might break, when it does.
  using Threats = std::vector<std::pair<ExprId, z3::expr>>;

  bool drop_those_false_in(const State& state) {
    effort_.spend(alive_.size() / 8);
    return std::erase_if(alive_,
                         [&](ExprId guess) { return !is_true(encoding_.expressions, guess, state); }) > 0;
  }

  /// The lemmas that will be left hold in this state, and so in all that follow it.
  void learn_from(State state) {
    if (!drop_those_false_in(state)) throw InternalError("Z3 and the interpreter disagree about a lemma");
    for (int idle = 0; idle < tuning::kMostIdleSteps &&
                       take_random_step(encoding_.system, state, &Step::is_explored, random_);)
      idle = drop_those_false_in(state) ? 0 : idle + 1;
  }

  z3::expr all_alive() { return encoding_.holds(encoding_.expressions.all({alive_.begin(), alive_.end()})); }

  void drop_those_false_at_start() {
    Solver solver(effort_, Solver::For::ManyEasyQueries);
    solver.add(encoding_.is_one_of(encoding_.initial_values()));
    while (const auto model = solver.model_with(!all_alive()))
      learn_from(encoding_.state_in(*model, encoding_.now));
  }

  void find_threats() {
    std::map<VariableId, std::vector<ExprId>> reading;
    for (const ExprId guess : alive_) {
      for (const VariableId id : encoding_.expressions.variables_in({guess})) reading[id].push_back(guess);
    }
    for (const auto& [id, move] : encoding_.moves) {
      std::set<ExprId> touched;
      for (const auto& [variable, value] : move.changes)
        touched.insert(reading[variable].begin(), reading[variable].end());
      effort_.spend(touched.size());
      ExpressionEncoder later(encoding_.context, encoding_.expressions, encoding_.now, &move.changes);
      for (const ExprId guess : touched) {
        const z3::expr breaks = negated(later.holds(guess));
        if (!breaks.is_false() && !move.enabled.is_false()) threats_[id].emplace_back(guess, breaks);
      }
    }
  }

  /// It goes on assuming the guesses that it drops, so it may miss some. The next round finds those.
  void try_every_step() {
    Solver solver(effort_, Solver::For::ManyEasyQueries);
    solver.add(encoding_.in_range && all_alive());
    for (const auto& [id, threats] : threats_) {
      while (true) {
        Formulas ways;
        for (const auto& [guess, breaks] : threats) {
          if (alive_.contains(guess)) ways.push_back(breaks);
        }
        if (ways.empty()) break;
        const auto model =
            solver.model_with(encoding_.moves.at(id).enabled && disjunction(encoding_.context, ways));
        if (!model) break;
        std::optional<State> next = try_step(encoding_.system, id, encoding_.state_in(*model, encoding_.now));
        if (!next)
          throw InternalError("Z3 and the interpreter disagree about " + encoding_.system.steps[id].name);
        learn_from(std::move(*next));
      }
    }
  }

  Encoding& encoding_;
  Effort& effort_;
  std::set<ExprId> alive_;
  std::map<StepId, Threats> threats_;
  std::mt19937_64 random_{0};
};

}  // namespace

Facts facts_by_guessing(Encoding& encoding, Effort& effort) {
  try {
    const std::vector<ExprId> lemmas = Houdini(encoding, effort).survivors();
    return {lemmas, encoding.in_range && encoding.holds(encoding.expressions.all(lemmas))};
  } catch (const OutOfEffort&) {
    return {{}, encoding.in_range};
  }
}

}  // namespace unwedge::smt
