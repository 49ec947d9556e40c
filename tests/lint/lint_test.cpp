// What lint claims of random specs, held against the states that the interpreter reaches.

#include <set>

#include "commands/lint/circles.h"
#include "commands/lint/rule_checks.h"
#include "random/random_spec.h"
#include "support/catch.h"

namespace unwedge::lint {
namespace {

constexpr std::size_t kMostStates = 300;

struct Seen {
  std::set<StepId> enabled;
  std::set<VariableId> changed;
  std::set<std::pair<PropertyId, bool>> truths;
};

Seen walk(const System& system, std::vector<State> open, bool with_remedies) {
  Seen seen;
  std::set<State> known(open.begin(), open.end());
  for (std::size_t at = 0; at < open.size() && at < kMostStates; ++at) {
    const State state = open[at];
    try {
      for (const PropertyId id : system.properties.ids())
        seen.truths.emplace(id, holds(system, system.properties[id].condition, state));
      for (const StepId id : system.steps.ids()) {
        const Step& step = system.steps[id];
        if ((step.kind == Step::Kind::Remedy && !with_remedies) || !guard_holds(system, step, state))
          continue;
        seen.enabled.insert(id);
        const State next = successor(system, step, state);
        for (const VariableId variable : state.ids()) {
          if (next[variable] != state[variable]) seen.changed.insert(variable);
        }
        if (known.insert(next).second) open.push_back(next);
      }
    } catch (const EvaluationError&) {
      continue;
    }
  }
  return seen;
}

std::vector<State> starts_of(const System& system) {
  std::vector<State> starts;
  for_each_initial_state(system, [&](const State& state) {
    starts.push_back(state);
    return true;
  });
  return starts;
}

}  // namespace

TEST_CASE("no run contradicts a warning") {
  std::map<Rule, int> counts;
  for (std::uint64_t seed = 0; seed < testing::seed_count(200); ++seed) {
    const std::string text = testing::random_spec(seed);
    CAPTURE(seed, text);
    const System system = testing::lower_text(text);
    AnnotationsOf annotations;
    const Remarks remarks = remarks_on(system, annotations, [](Rule, Span) { return true; });
    const auto warns = [&](Rule rule, Span span) {
      return remarks.contains({rule, span}) && !remarks.at({rule, span}).is_cleared;
    };
    for (const auto& [subject, remark] : remarks) counts[subject.first] += remark.is_cleared ? 0 : 1;

    const Seen seen = walk(system, starts_of(system), true);
    for (const StepId id : seen.enabled) REQUIRE_FALSE(warns(Rule::NeverEnabled, system.steps[id].span));
    for (const VariableId id : seen.changed)
      REQUIRE_FALSE(warns(Rule::NeverWritten, system.variables[id].span));
    for (const auto& [id, truth] : seen.truths) {
      if (seen.truths.contains({id, !truth}))
        REQUIRE_FALSE(warns(Rule::ConstantProperty, system.properties[id].span));
    }
    ConditionEnumerator cases(system);
    for (const Circle& circle : find_circles(system, cases, [](Span) { return true; }).found) {
      State state = starts_of(system).front();
      for (const StepId step : circle.after) {
        REQUIRE(guard_holds(system, system.steps[step], state));
        state = successor(system, system.steps[step], state);
      }
      const Seen later = walk(system, {state}, false);
      for (const Circle::Link& link : circle.links) REQUIRE_FALSE(later.enabled.contains(link.step));
    }
  }
  for (const Rule rule :
       {Rule::NeverEnabled, Rule::NeverWritten, Rule::ConstantProperty, Rule::NeedsCircle}) {
    CAPTURE(code_of(rule));
    CHECK(counts[rule] > 0);
  }
}

}  // namespace unwedge::lint
