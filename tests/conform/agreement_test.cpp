// On random specs with one variable made visible, `conform` must agree with the textbook construction of the
// sets of states that a sequence of observations allows.

#include <random>
#include <set>

#include "conform/log.h"
#include "random/random_spec.h"
#include "system/audit.h"
#include "system/interpreter.h"

namespace unwedge::testing {
namespace {

/// One object, whose `value` is that of the variable.
void make_visible(System& system, VariableId variable) {
  AuditView view;
  const ObjectId object = view.objects.add({InstanceId(), "boxes", "box"});
  const Range range = system.variables[variable].range;
  Expressions& pool = system.expressions;
  for (Value value = range.low; value <= range.high; ++value) {
    const BodyTest field{BodyTest::Kind::Member, "value", 0, {{BodyTest::Kind::Bound}}};
    const BodyTest test{
        BodyTest::Kind::Equal, "", 0, {field, {BodyTest::Kind::Constant, std::to_string(value)}}};
    const ExprId condition = pool.binary(Op::Equal, pool.variable(variable, range), pool.constant(value));
    view.objects[object].fields.push_back(view.fields.add({object, condition, test}));
  }
  system.audit = std::make_shared<AuditView>(std::move(view));
  system.properties = {};
}

std::set<State> steps_to_value(const System& system, const std::set<State>& states, VariableId variable,
                               Value value) {
  std::set<State> reached;
  for (const State& state : states) {
    for (const Step& step : system.steps) {
      if (!step.is_explored() || !guard_holds(system, step, state)) continue;
      State next = successor(system, step, state);
      if (next[variable] == value) reached.insert(std::move(next));
    }
  }
  return reached;
}

std::set<State> with_unseen_steps(const System& system, std::set<State> states, VariableId variable) {
  for (std::set<State> fresh = states; !fresh.empty();) {
    if (states.size() > 300) throw LimitReached(Limit::States);
    fresh = steps_to_value(system, fresh, variable, (*fresh.begin())[variable]);
    std::erase_if(fresh, [&](const State& state) { return !states.insert(state).second; });
  }
  return states;
}

TEST_CASE("a log is followed exactly as far as the spec allows, through exactly the states that it allows") {
  const conform::ConformOptions limited{.limits = {.max_states = 20'000}};
  std::size_t accepted = 0;
  std::size_t rejected = 0;
  for (std::uint64_t seed = 0; seed < seed_count(150); ++seed) {
    std::mt19937_64 random(seed);
    System system = lower_text(random_spec(seed));
    const VariableId variable(random() % system.variables.size());
    const Variable& shown = system.variables[variable];
    const Value size = shown.range.high - shown.range.low + 1;
    if (shown.initial.size() != 1 || size < 2 || size > 16) continue;
    make_visible(system, variable);

    std::set<State> states;
    for_each_initial_state(system, [&](const State& state) {
      states.insert(state);
      return states.size() <= 300;
    });
    std::vector<Logged> events;
    try {
      states = with_unseen_steps(system, states, variable);
      while (!states.empty() && events.size() <= seed % 4) {
        const Value offset =
            (*states.begin())[variable] - shown.range.low + 1 + static_cast<Value>(random() % (size - 1));
        const Value value = shown.range.low + offset % size;
        events.push_back({"system:x", "patch", "boxes", "box", fmt::format(R"({{"value":{}}})", value)});
        states = with_unseen_steps(system, steps_to_value(system, states, variable, value), variable);
      }
      const Conformance reported = hold(system, log_of(events), limited);
      INFO("seed " << seed);
      CHECK(reported.conforms == !states.empty());
      CHECK((reported.mismatch ? reported.mismatch->event.line : reported.events.size()) == events.size());
      if (reported.conforms) CHECK(reported.possible_states == states.size());
      ++(reported.conforms ? accepted : rejected);
    } catch (const LimitReached&) {
      continue;
    } catch (const EvaluationError&) {
      CHECK_THROWS_AS(hold(system, log_of(events), limited), InputError);
    }
  }
  CHECK(accepted > 10);
  CHECK(rejected > 10);
}

}  // namespace
}  // namespace unwedge::testing
