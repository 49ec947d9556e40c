#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "engines/explicit/arithmetic.h"
#include "engines/explicit/circuit.h"
#include "engines/explicit/layout.h"
#include "system/system.h"

namespace unwedge {

/// Turns expressions and steps into circuits whose inputs are the bits of a packed state. It mirrors
/// the interpreter case by case, with a `fails` wire where that throws.
class Encoder {
 public:
  struct Condition {
    Wire holds = kTrue;
    Wire fails = kFalse;
  };

  struct NewBit {
    std::size_t position = 0;
    Wire value;
  };

  struct Update {
    std::vector<NewBit> bits;  ///< Those that may change, in order of position.
    Wire fails = kFalse;
  };

  Encoder(const System& system, const Layout& layout, Circuit& circuit)
      : system_(system), layout_(layout), circuit_(circuit), arithmetic_(circuit) {}

  Condition condition(ExprId expr);
  Condition guard(const Step& step);
  /// What the step does, supposing that its guard holds.
  Update outcome(const Step& step);

 private:
  struct Number {
    Bits bits;
    Wire fails = kFalse;
  };

  struct Assigned {
    Bits code;           ///< As packed, with a false sign after it.
    Wire when = kFalse;  ///< Whether an assignment ran.
  };

  /// A state in the middle of a step.
  struct View {
    std::map<VariableId, Assigned> assigned;
    std::unordered_map<ExprId, Number> known;
  };

  Bits code_of(VariableId variable, const View& view) const;
  Number number(ExprId id, View& view);
  Number compute(const Expr& expr, View& view);
  Number junction(const Expr& expr, View& view);
  Number select(const Expr& expr, View& view);
  Number binary(const Expr& expr, View& view);
  void assign(VariableId variable, const Bits& code, Wire active, View& view);
  Wire run(const std::vector<Effect>& effects, Wire active, View& view);

  const System& system_;
  const Layout& layout_;
  Circuit& circuit_;
  Arithmetic arithmetic_;
  View before_;
};

}  // namespace unwedge
