#include "solve/guesses.h"

#include <algorithm>
#include <set>

#include "language/diagnostic.h"
#include "solve/walk.h"
#include "system/describe.h"

namespace unwedge::solve {
namespace {

constexpr std::size_t kMostGuesses = 8000;
constexpr Value kMostValues = 32;

bool is_explored(const Step& step) {
  return step.is_explored();
}

std::vector<State> sample_states(const System& system, Effort& effort, std::mt19937_64& random) {
  const std::size_t count = std::clamp<std::size_t>(32 * system.steps.size(), 256, 4096);
  const std::size_t longest = std::clamp<std::size_t>(2 * system.steps.size(), 16, count / 4);
  Charge memory(effort.session().budget(), count * system.variables.size() * sizeof(Value));
  std::set<State> seen;
  State state;
  for (std::size_t taken = 0, length = longest; taken < count; ++taken, ++length) {
    effort.spend(1);
    if (length == longest || !take_random_step(system, state, is_explored, random)) {
      state = {};
      for (const Variable& variable : system.variables)
        state.add(variable.initial[random() % variable.initial.size()]);
      length = 0;
    }
    seen.insert(state);
  }
  return {seen.begin(), seen.end()};
}

class Guesser {
 public:
  Guesser(Encoding& encoding, Effort& effort, std::vector<State> samples)
      : encoding_(encoding),
        system_(encoding.system),
        expressions_(encoding.expressions),
        effort_(effort),
        samples_(std::move(samples)) {}

  std::vector<ExprId> guesses() {
    for (const Property& property : system_.properties) {
      if (property.kind == Property::Kind::Invariant) guess_parts(property.condition);
    }
    for (const VariableId id : system_.variables.ids()) guess_values(id);
    guess_counts();
    guess_pairs();
    return guesses_;
  }

 private:
  bool is_full() const { return guesses_.size() >= kMostGuesses; }
  bool is_narrow(VariableId id) const {
    return system_.variables[id].range.high - system_.variables[id].range.low < kMostValues;
  }

  void guess(ExprId condition) {
    if (is_full() || expressions_.constant_value(condition) || expressions_[condition].can_fail) return;
    if (known_.insert(condition).second) guesses_.push_back(condition);
  }

  std::set<Value> values_seen(ExprId id) {
    effort_.spend(samples_.size() / 8);
    std::set<Value> values;
    for (const State& state : samples_) values.insert(evaluate(expressions_, id, state));
    return values;
  }

  void guess_parts(ExprId condition) {
    const Expr expr = expressions_[condition];
    if (expr.op != Op::And && expr.op != Op::Named) return guess(condition);
    for (const ExprId part : expr.operands) guess_parts(part);
  }

  void guess_bounds(ExprId number) {
    const std::set<Value> seen = values_seen(number);
    const Range range = expressions_[number].range;
    if (*seen.begin() > range.low)
      guess(expressions_.binary(Op::LessEqual, expressions_.constant(*seen.begin()), number));
    if (*seen.rbegin() < range.high)
      guess(expressions_.binary(Op::LessEqual, number, expressions_.constant(*seen.rbegin())));
  }

  void guess_values(VariableId id) {
    if (is_full()) return;
    const std::set<Value> seen = values_seen(encoding_.read(id));
    const Range range = system_.variables[id].range;
    if (is_narrow(id)) {
      for (Value value = range.low; value <= range.high; ++value) {
        if (!seen.contains(value)) guess(expressions_.negation(encoding_.has_value(id, value)));
      }
      return;
    }
    guess_bounds(encoding_.read(id));
    if (std::ssize(seen) > kMostValues) return;
    std::vector<ExprId> values;
    for (const Value value : seen) values.push_back(encoding_.has_value(id, value));
    guess(expressions_.any(values));
  }

  void guess_counts() {
    constexpr Value kFew = 4;
    std::map<std::pair<std::string, Value>, std::vector<ExprId>> families;
    std::vector<ExprId> counters;
    for (const VariableId id : system_.variables.ids()) {
      const Variable& variable = system_.variables[id];
      const std::string family = without_indexes(variable.name);
      if (family == variable.name) {
        if (variable.role == Variable::Role::Data && system_.types[variable.type].kind == Type::Kind::Integer)
          counters.push_back(encoding_.read(id));
      } else if (is_narrow(id)) {
        for (Value value = variable.range.low; value <= variable.range.high; ++value)
          families[{family, value}].push_back(encoding_.has_value(id, value));
      }
    }
    std::vector<ExprId> amounts = counters;
    for (const auto& [family, members] : families) {
      if (members.size() < 2 || is_full()) continue;
      amounts.push_back(expressions_.count(members));
      // Sums are hard for Z3, so a bound is guessed only where it looks like a rule and not like chance.
      const Value most = *values_seen(amounts.back()).rbegin();
      if (most > 0 && most <= kFew && most < std::ssize(members))
        guess(expressions_.binary(Op::LessEqual, amounts.back(), expressions_.constant(most)));
    }
    for (std::size_t first = 0; first < counters.size(); ++first) {
      for (std::size_t second = first + 1; second < amounts.size(); ++second) {
        if (values_seen(amounts[first]).size() == 1 || values_seen(amounts[second]).size() == 1) continue;
        for (const Op op : {Op::Add, Op::Subtract}) {
          const ExprId sum = expressions_.binary(op, amounts[first], amounts[second]);
          if (const std::set<Value> seen = values_seen(sum); seen.size() == 1)
            guess(expressions_.binary(Op::Equal, sum, expressions_.constant(*seen.begin())));
        }
      }
    }
  }

  void guess_pair(VariableId first, VariableId second) {
    if (first == second || is_full() || !is_narrow(first) || !is_narrow(second)) return;
    if (!paired_.insert(std::minmax(first, second)).second) return;
    effort_.spend(samples_.size() / 64);
    const Range rows = system_.variables[first].range;
    const Range columns = system_.variables[second].range;
    std::vector<std::uint64_t> seen(kMostValues);
    for (const State& state : samples_)
      seen[state[first] - rows.low] |= std::uint64_t{1} << (state[second] - columns.low);
    for (Value row = rows.low; row <= rows.high; ++row) {
      for (Value column = columns.low; column <= columns.high; ++column) {
        if ((seen[row - rows.low] >> (column - columns.low) & 1) != 0) continue;
        guess(expressions_.any({expressions_.negation(encoding_.has_value(first, row)),
                                expressions_.negation(encoding_.has_value(second, column))}));
      }
    }
  }

  /// Variables of one instance, and then those that meet in a step.
  void guess_pairs() {
    constexpr std::size_t kMostNeighbours = 24;
    const auto pair_up = [&](const std::vector<VariableId>& some, const std::vector<VariableId>& others) {
      if (others.size() > kMostNeighbours) return;
      for (const VariableId first : some) {
        for (const VariableId second : others) guess_pair(first, second);
      }
    };
    std::map<InstanceId, std::vector<VariableId>> by_instance;
    for (const VariableId id : system_.variables.ids()) by_instance[system_.variables[id].instance].push_back(id);
    for (const auto& [instance, variables] : by_instance) pair_up(variables, variables);
    for (const Step& step : system_.steps) {
      if (!step.is_explored() || is_full()) continue;
      const std::vector<VariableId> writes = writes_of(step);
      pair_up(writes, writes);
      pair_up(writes, reads_of(system_, step));
    }
  }

  Encoding& encoding_;
  const System& system_;
  Expressions& expressions_;
  Effort& effort_;
  std::vector<State> samples_;
  std::vector<ExprId> guesses_;
  std::set<ExprId> known_;
  std::set<std::pair<VariableId, VariableId>> paired_;
};

std::vector<ExprId> surviving(Encoding& encoding, Effort& effort, const std::vector<ExprId>& guesses,
                              std::mt19937_64& random) {
  struct Guess {
    ExprId condition;
    z3::expr is_assumed;
    z3::expr is_broken;
  };
  Solver solver(effort, Solver::For::FewHardQueries);
  Reader now(encoding.context, encoding.expressions, encoding.now);
  Reader next(encoding.context, encoding.expressions, encoding.next);
  std::vector<Guess> alive;
  Formulas breaks;
  for (const ExprId condition : guesses) {
    const Guess& guess = alive.emplace_back(Guess{condition, solver.fresh(), solver.fresh()});
    solver.add(z3::implies(guess.is_assumed, now.holds(condition)));
    solver.add(z3::implies(guess.is_broken, !next.holds(condition)));
    breaks.push_back(guess.is_broken);
  }
  solver.add(encoding.in_range && disjunction(encoding.context, breaks));
  const z3::expr starts = solver.fresh();
  solver.add(z3::ite(starts, encoding.at(encoding.next, encoding.is_one_of(encoding.initial_values())),
                     encoding.follows && encoding.enabled));

  const auto drop_those_false_in = [&](const State& state) {
    effort.spend(alive.size() / 8);
    std::vector<Guess> kept;
    for (const Guess& guess : alive) {
      if (is_true(encoding.expressions, guess.condition, state)) {
        kept.push_back(guess);
      } else {
        solver.add(!guess.is_broken && !guess.is_assumed);
      }
    }
    alive.swap(kept);
    return alive.size() < kept.size();
  };
  for (const bool at_start : {true, false}) {
    while (true) {
      Formulas assumptions{at_start ? starts : !starts};
      for (std::size_t at = 0; !at_start && at < alive.size(); ++at) assumptions.push_back(alive[at].is_assumed);
      if (!solver.satisfiable(assumptions)) break;
      State state = encoding.state_in(solver.model(), encoding.next);
      if (!drop_those_false_in(state)) throw InternalError("Z3 and the interpreter disagree about a lemma");
      // The lemmas that will be left hold here, and so in all that follows.
      constexpr int kPatience = 4;
      for (int idle = 0; idle < kPatience && take_random_step(encoding.system, state, is_explored, random);)
        idle = drop_those_false_in(state) ? 0 : idle + 1;
    }
  }
  std::vector<ExprId> lemmas;
  for (const Guess& guess : alive) lemmas.push_back(guess.condition);
  return lemmas;
}

}  // namespace

Facts facts_by_guessing(Encoding& encoding, Effort& effort) {
  std::mt19937_64 random(0);
  const std::vector<ExprId> guesses =
      Guesser(encoding, effort, sample_states(encoding.system, effort, random)).guesses();
  std::vector<ExprId> lemmas;
  try {
    lemmas = surviving(encoding, effort, guesses, random);
  } catch (const OutOfEffort&) {
    return {{}, encoding.in_range};
  }
  const std::set<ExprId> all(lemmas.begin(), lemmas.end());
  std::erase_if(lemmas, [&](ExprId lemma) {
    const Expr& expr = encoding.expressions[lemma];
    return expr.op == Op::Or && std::ranges::any_of(expr.operands, [&](ExprId part) { return all.contains(part); });
  });
  return {lemmas, encoding.in_range && encoding.holds(encoding.expressions.all(lemmas))};
}

}  // namespace unwedge::solve
