#include "engines/smt/guesses.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>
#include <set>

#include "engines/smt/walk.h"
#include "engines/tuning.h"

namespace unwedge::smt {
namespace {

std::vector<State> sample_states(const System& system, Effort& effort) {
  std::mt19937_64 random(0);
  const std::size_t most =
      std::max<std::size_t>(256, tuning::kMostValuesSampled / (1 + system.variables.size()));
  const std::size_t count = std::clamp<std::size_t>(system.steps.size() * system.steps.size(), 256, most);
  const std::size_t longest = std::clamp<std::size_t>(2 * system.steps.size(), 16, count / 16);
  Charge memory(effort.session().budget(), count * system.variables.size() * sizeof(Value));
  std::set<State> seen;
  State state;
  // Each walk does without some kinds of step, or one such as `abort` would cut nearly all of them short.
  std::map<std::string, std::size_t> kinds;
  std::vector<std::size_t> kind_of;
  for (const Step& step : system.steps)
    kind_of.push_back(kinds.try_emplace(step.path.text(IndexStyle::Dropped), kinds.size()).first->second);
  std::vector<bool> is_held_back(kinds.size());
  const auto may_take = [&](const Step& step) {
    return step.is_explored() && !is_held_back[kind_of[&step - &*system.steps.begin()]];
  };
  for (std::size_t taken = 0, length = longest; taken < count; ++taken, ++length) {
    effort.spend(1);
    if (length == longest || (!take_random_step(system, state, may_take, random) &&
                              !take_random_step(system, state, &Step::is_explored, random))) {
      for (auto held_back : is_held_back)
        held_back = random() % std::max<std::size_t>(4, kinds.size() / 4) == 0;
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
    guess_triples();
    return guesses_;
  }

 private:
  bool is_full() const { return guesses_.size() >= tuning::kMostGuesses; }
  bool is_narrow(VariableId id) const {
    return system_.variables[id].range.high - system_.variables[id].range.low < tuning::kMostValuesGuessedAt;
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
    if (std::ssize(seen) > tuning::kMostValuesGuessedAt) return;
    std::vector<ExprId> values;
    values.reserve(seen.size());
    for (const Value value : seen) values.push_back(encoding_.has_value(id, value));
    guess(expressions_.any(values));
  }

  void guess_counts() {
    std::map<std::pair<std::string, Value>, std::vector<ExprId>> families;
    std::vector<ExprId> counters;
    for (const VariableId id : system_.variables.ids()) {
      const Variable& variable = system_.variables[id];
      const std::string family = variable.path.text(IndexStyle::Dropped);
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
      // Sums are hard for Z3, so a bound is guessed only if it is one, or if the spec takes this count too.
      const bool is_in_spec = amounts.back().index < system_.expressions.size();
      const Value most = *values_seen(amounts.back()).rbegin();
      if ((most == 1 || is_in_spec) && most < std::ssize(members))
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
    std::vector<std::uint64_t> seen(tuning::kMostValuesGuessedAt);
    for (const State& state : samples_)
      seen[state[first] - rows.low] |= std::uint64_t{1} << (state[second] - columns.low);
    // A value that never occurs at all has a guess of its own.
    const std::uint64_t occurring =
        std::accumulate(seen.begin(), seen.end(), std::uint64_t{0}, std::bit_or());
    for (Value row = rows.low; row <= rows.high; ++row) {
      const std::uint64_t missing = seen[row - rows.low] == 0 ? 0 : occurring & ~seen[row - rows.low];
      for (Value column = columns.low; column <= columns.high; ++column) {
        if ((missing >> (column - columns.low) & 1) == 0) continue;
        guess(expressions_.any({expressions_.negation(encoding_.has_value(first, row)),
                                expressions_.negation(encoding_.has_value(second, column))}));
      }
    }
  }

  /// A combination of three values that never occurs, although each two of them do.
  void guess_triple(const std::array<VariableId, 3>& ids) {
    std::array<Value, 3> lows{};
    std::array<Value, 3> sizes{};
    for (std::size_t at = 0; at < 3; ++at) {
      lows[at] = system_.variables[ids[at]].range.low;
      sizes[at] = system_.variables[ids[at]].range.high - lows[at] + 1;
    }
    const Value combinations = sizes[0] * sizes[1] * sizes[2];
    if (combinations > tuning::kMostCombinationsGuessedAt) return;
    effort_.spend(samples_.size() / 64);
    const std::array<Value, 3> strides{1, sizes[0], sizes[0] * sizes[1]};
    std::bitset<tuning::kMostCombinationsGuessedAt> seen;
    for (const State& state : samples_) {
      Value code = 0;
      for (std::size_t at = 0; at < 3; ++at) code += (state[ids[at]] - lows[at]) * strides[at];
      seen.set(code);
    }
    for (Value code = 0; code < combinations; ++code) {
      std::vector<ExprId> clause;
      for (std::size_t at = 0; at < 3 && !seen[code]; ++at) {
        const Value digit = code / strides[at] % sizes[at];
        bool rest_is_seen = false;
        for (Value other = 0; other < sizes[at]; ++other)
          rest_is_seen |= seen[code + (other - digit) * strides[at]];
        if (rest_is_seen)
          clause.push_back(expressions_.negation(encoding_.has_value(ids[at], lows[at] + digit)));
      }
      if (clause.size() == 3) guess(expressions_.any(clause));
    }
  }

  /// Two variables of an array's element, and a neighbour of either. Induction would have to find such a
  /// lemma for each element in turn.
  void guess_triples() {
    std::map<VariableId, std::set<VariableId>> neighbours;
    for (const auto& [first, second] : paired_) {
      neighbours[first].insert(second);
      neighbours[second].insert(first);
    }
    for (const auto& [first, second] : paired_) {
      const InstanceId instance = system_.variables[first].instance;
      if (instance != system_.variables[second].instance || !system_.instances[instance].path.index())
        continue;
      std::set<VariableId> thirds = neighbours[first];
      thirds.insert(neighbours[second].begin(), neighbours[second].end());
      for (const VariableId third : thirds) {
        const bool is_repeat = system_.variables[third].instance == instance && third <= second;
        if (!is_full() && !is_repeat) guess_triple({first, second, third});
      }
    }
  }

  /// Variables of one instance, and then those that meet in a step.
  void guess_pairs() {
    const auto pair_up = [&](const std::vector<VariableId>& some, const std::vector<VariableId>& others) {
      if (others.size() > tuning::kMostNeighboursGuessedAt) return;
      for (const VariableId first : some) {
        for (const VariableId second : others) guess_pair(first, second);
      }
    };
    std::map<InstanceId, std::vector<VariableId>> by_instance;
    for (const VariableId id : system_.variables.ids())
      by_instance[system_.variables[id].instance].push_back(id);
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

}  // namespace

std::vector<ExprId> guess_lemmas(Encoding& encoding, Effort& effort) {
  return Guesser(encoding, effort, sample_states(encoding.system, effort)).guesses();
}

}  // namespace unwedge::smt
