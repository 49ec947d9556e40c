#include <array>
#include <random>
#include <set>

#include "support/catch.h"
#include "system/value_set.h"

namespace unwedge::testing {

TEST_CASE("the possible values of arithmetic hold every result, and no more where they are exact") {
  std::mt19937_64 random(0);
  for (int trial = 0; trial < 2000; ++trial) {
    INFO("trial " << trial);
    const Value widest = trial % 2 == 0 ? 4 : 200;
    const Op op = std::array{Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder}[trial % 5];
    Expressions expressions;
    const ExprId left = expressions.variable(VariableId(0), {-widest, widest});
    const ExprId right = expressions.variable(VariableId(1), {-widest, widest});
    const ExprId whole = expressions.binary(op, left, right);
    Table<ExprId, std::set<Value>> members(expressions.size());
    Table<ExprId, ValueSet> known(expressions.size());
    for (const ExprId operand : {left, right, left, right, left}) {
      const Value value = static_cast<Value>(random() % (2 * widest + 1)) - widest;
      members[operand].insert(value);
      known[operand] = known[operand].with(ValueSet::only(value));
    }
    ValueSet results;
    for (const Value first : members[left]) {
      for (const Value second : members[right]) {
        if (const auto result = apply_binary(op, first, second))
          results = results.with(ValueSet::only(*result));
      }
    }
    const ValueSet possible = possible_values(expressions[whole], {}, known);
    REQUIRE(possible.with(results) == possible);
    if (known[left].is_exact() && known[right].is_exact()) REQUIRE(possible == results);
  }
}

}  // namespace unwedge::testing
