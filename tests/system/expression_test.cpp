#include "system/expression.h"

#include "support/catch.h"

namespace unwedge {

TEST_CASE("equal expressions share an id, and constants fold") {
  Expressions pool;
  const ExprId x = pool.variable(VariableId(0), {0, 1});
  const ExprId y = pool.variable(VariableId(1), {0, 1});
  CHECK(pool.all({x, y}) == pool.all({x, pool.constant(1), y}));
  CHECK(pool.constant_value(pool.any({x, pool.constant(1)})) == 1);
  CHECK(pool.constant_value(pool.binary(Op::Divide, pool.constant(-7), pool.constant(2))) == -3);
  CHECK(pool[pool.binary(Op::Divide, pool.constant(1), pool.constant(0))].can_fail);
}

TEST_CASE("an expression's range holds every value that it can have") {
  const Op op = GENERATE(Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder);
  const Range left = GENERATE(Range{0, 5}, Range{-7, 3}, Range{-4, -2});
  const Range right = GENERATE(Range{0, 3}, Range{-3, 9}, Range{-2, -1});
  Expressions pool;
  const ExprId expr =
      pool.binary(op, pool.variable(VariableId(0), left), pool.variable(VariableId(1), right));
  for (Value a = left.low; a <= left.high; ++a) {
    for (Value b = right.low; b <= right.high; ++b) {
      const auto value = apply_binary(op, a, b);
      REQUIRE((value ? pool[expr].range.contains(*value) : pool[expr].can_fail));
    }
  }
}

TEST_CASE("arithmetic that could overflow is refused") {
  Expressions pool;
  const ExprId large = pool.variable(VariableId(0), {0, Value{1} << 40});
  CHECK_THROWS_AS(pool.binary(Op::Multiply, large, large), RangeOverflow);
}

}  // namespace unwedge
