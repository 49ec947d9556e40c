#pragma once

// Runs a step on all states at once: what the interpreter does with values, this does with functions.

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engines/symbolic/diagrams/functions.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/symbolic/levels.h"
#include "engines/work.h"
#include "system/system.h"

namespace unwedge::symbolic {

/// The new values of the variables that have been assigned.
using Assignments = std::map<VariableId, Function>;

/// What a step does. The conditions never fail.
struct Update {
  /// Where `when` holds, the step would give a variable a value that its open domain lacks.
  struct Escape {
    VariableId variable;
    Function when;
    Function value;
  };

  Function enabled;  ///< It can be taken, without an error or an escape.
  Function fails;    ///< The interpreter would throw.
  Assignments assigned;
  std::vector<Escape> escapes;
};

class Translator {
 public:
  /// The system and the levels must outlive this.
  Translator(const System& system, const Levels& levels, Work& work);

  Function value(ExprId id);
  Function value_after(ExprId id, const Assignments& assigned);
  Function variable(VariableId id);
  Update update(const Step& step);
  /// Where the step is enabled and leads to another state.
  Function changes_state(const Update& update);
  /// The new value of each level that holds an assigned variable.
  std::map<Level, Function> level_values(const Assignments& assigned);

  Functions& functions() { return functions_; }

 private:
  /// Expressions' values after some assignments.
  struct View {
    const Assignments& assigned;
    std::unordered_map<ExprId, Function> values;
  };

  /// Without a view, the value is that before any assignment.
  Function value(ExprId id, View* view);
  Function translate(const Expr& expr, View* view);
  /// The operand of a comparison. A count is not followed past `other`, if that is a constant.
  Function compared(ExprId id, ExprId other, View* view);
  Function count(const Expr& expr, Value most, View* view);
  /// The lowest first, so that each is added on top of the rest.
  std::vector<Function> operands_by_level(const Expr& expr, View* view);

  /// The effects read and write `assigned`, where `active` holds. They also write `copy`, unless it is null.
  void run(const std::vector<Effect>& effects, Function active, Assignments& assigned, Assignments* copy,
           Update& update);
  void assign(VariableId target, Function active, Function value, Assignments& assigned);
  void check_assignment(VariableId target, Function active, Function value, Update& update);
  void check_failure(Function function, Function active, Update& update);

  const System& system_;
  const Levels& levels_;
  Work& work_;
  Functions functions_;
  Table<ExprId, std::optional<Function>> values_;
  Table<VariableId, std::optional<Function>> variables_;
};

}  // namespace unwedge::symbolic
