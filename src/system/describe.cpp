#include "system/describe.h"

#include <fmt/core.h>

#include <algorithm>

namespace unwedge {
namespace {

enum class Precedence { Choice, Or, And, Comparison, Sum, Product, Unary };

struct Text {
  std::string text;
  Precedence precedence = Precedence::Unary;

  std::string within(Precedence outer) const { return precedence < outer ? "(" + text + ")" : text; }
};

class Describer {
 public:
  Describer(const System& system, const Expressions& expressions, IndexStyle indexes = IndexStyle::Kept)
      : system_(system), expressions_(expressions), indexes_(indexes) {}

  const std::vector<QualifiedName>& names() const { return names_; }

  Text condition(ExprId id, bool wanted) {
    if (++parts_ > kMostParts) return {"..."};
    const Expr& expr = expressions_[id];
    switch (expr.op) {
      case Op::Constant:
        return {(expr.value != 0) == wanted ? "true" : "false"};
      case Op::Not:
        return condition(expr.operands[0], !wanted);
      case Op::And:
      case Op::Or:
        return junction(expr, wanted);
      case Op::Equal:
        return equality(expr, wanted);
      case Op::Less:
      case Op::LessEqual:
        return ordering(expr, wanted);
      case Op::IfElse:
        return {fmt::format("{} ? {} : {}", condition(expr.operands[0], true).within(Precedence::Or),
                            condition(expr.operands[1], wanted).within(Precedence::Or),
                            condition(expr.operands[2], wanted).text),
                Precedence::Choice};
      case Op::Variable:
      case Op::Named:
      case Op::Count:
      case Op::Add:
      case Op::Subtract:
      case Op::Multiply:
      case Op::Divide:
      case Op::Remainder:
      case Op::Select:
        break;
    }
    return wanted ? value(id, nullptr) : Text{"!" + value(id, nullptr).within(Precedence::Unary)};
  }

 private:
  static constexpr int kMostParts = 60;
  static constexpr std::size_t kLongestList = 5;

  std::string name(const QualifiedName& path) {
    names_.push_back(path);
    return path.text(indexes_);
  }

  std::string constant(VariableId variable, Value value) {
    const std::vector<QualifiedName>& paths = system_.types[system_.variables[variable].type].paths;
    const bool is_path = value >= 0 && value < std::ssize(paths) && !paths[value].empty();
    return is_path ? name(paths[value]) : describe_value(system_, variable, value);
  }

  /// A variable whose type gives the expression's values their names, if there is one.
  const Expr* typed_variable(ExprId id) const {
    const Expr& expr = expressions_[id];
    if (expr.op == Op::Variable) return &expr;
    if (expr.op == Op::Named || expr.op == Op::Select) return typed_variable(expr.operands.back());
    if (expr.op != Op::IfElse) return nullptr;
    const Expr* found = typed_variable(expr.operands[1]);
    return found != nullptr ? found : typed_variable(expr.operands[2]);
  }

  Text value(ExprId id, const Expr* typed) {
    if (++parts_ > kMostParts) return {"..."};
    const Expr& expr = expressions_[id];
    const auto infix = [&](const char* sign, Precedence precedence, Precedence tighter) {
      const std::string left = value(expr.operands[0], nullptr).within(precedence);
      return Text{fmt::format("{} {} {}", left, sign, value(expr.operands[1], nullptr).within(tighter)),
                  precedence};
    };
    switch (expr.op) {
      case Op::Constant:
        return {typed != nullptr ? constant(typed->variable(), expr.value) : std::to_string(expr.value)};
      case Op::Variable:
        return {name(system_.variables[expr.variable()].path)};
      case Op::Named:
        return {name(system_.definitions[expr.definition()].path)};
      case Op::Count:
        return {"count(" + list(expr, 0, ", ", [&](ExprId part) { return condition(part, true).text; }) +
                ")"};
      case Op::Add:
        return infix("+", Precedence::Sum, Precedence::Product);
      case Op::Subtract:
        return infix("-", Precedence::Sum, Precedence::Product);
      case Op::Multiply:
        return infix("*", Precedence::Product, Precedence::Unary);
      case Op::Divide:
        return infix("/", Precedence::Product, Precedence::Unary);
      case Op::Remainder:
        return infix("%", Precedence::Product, Precedence::Unary);
      case Op::IfElse:
        return {fmt::format("{} ? {} : {}", condition(expr.operands[0], true).within(Precedence::Or),
                            value(expr.operands[1], typed).within(Precedence::Or),
                            value(expr.operands[2], typed).text),
                Precedence::Choice};
      case Op::Select:
        return {fmt::format("[{}][{}]",
                            list(expr, 1, ", ", [&](ExprId part) { return value(part, typed).text; }),
                            value(expr.operands[0], nullptr).text)};
      case Op::Not:
      case Op::And:
      case Op::Or:
      case Op::Equal:
      case Op::Less:
      case Op::LessEqual:
        break;
    }
    return condition(id, true);
  }

  template <class Render>
  std::string list(const Expr& expr, std::size_t first, const char* separator, Render render) {
    const std::size_t count = expr.operands.size() - first;
    const std::size_t shown = count > kLongestList ? 3 : count;
    std::string text;
    for (std::size_t index = 0; index < shown; ++index) {
      text += (index > 0 ? separator : "") + render(expr.operands[first + index]);
    }
    return shown < count ? fmt::format("{}{}... {} more", text, separator, count - shown) : text;
  }

  bool compares_with_member(const Expr& expr) const {
    if (expr.op != Op::Equal || !expressions_.constant_value(expr.operands[1])) return false;
    const Expr& left = expressions_[expr.operands[0]];
    return left.op == Op::Variable &&
           system_.types[system_.variables[left.variable()].type].kind == Type::Kind::Enumeration;
  }

  std::string member(const Expr& equality) {
    return constant(expressions_[equality.operands[0]].variable(), expressions_[equality.operands[1]].value);
  }

  Text membership(const Expr& equality, const std::string& members, bool wanted) {
    const Variable& variable = system_.variables[expressions_[equality.operands[0]].variable()];
    if (variable.role == Variable::Role::Lock && members == "none") {
      return {fmt::format("{}{}.held", wanted ? "!" : "", name(variable.path))};
    }
    const QualifiedName& instance = system_.instances[variable.instance].path;
    const bool by_instance = variable.role == Variable::Role::State && !instance.empty();
    return {fmt::format("{} is {}{}", name(by_instance ? instance : variable.path), wanted ? "" : "not ",
                        members),
            Precedence::Comparison};
  }

  Text junction(const Expr& expr, bool wanted) {
    const Expr& first = expressions_[expr.operands[0]];
    const auto is_alternative = [&](ExprId id) {
      return compares_with_member(expressions_[id]) && expressions_[id].operands[0] == first.operands[0];
    };
    if (expr.op == Op::Or && std::ranges::all_of(expr.operands, is_alternative)) {
      return membership(first, list(expr, 0, " | ", [&](ExprId id) { return member(expressions_[id]); }),
                        wanted);
    }
    const bool needs_all = (expr.op == Op::And) == wanted;
    const Precedence precedence = needs_all ? Precedence::And : Precedence::Or;
    return {list(expr, 0, needs_all ? " && " : " || ",
                 [&](ExprId id) { return condition(id, wanted).within(precedence); }),
            precedence};
  }

  /// `(c ? A : B) == A` says `c`, and no variable is there to give A and B their names.
  std::optional<std::pair<ExprId, bool>> as_test(const Expr& equality) const {
    const Expr& choice = expressions_[equality.operands[0]];
    const ExprId value = equality.operands[1];
    if (choice.op != Op::IfElse || !expressions_.constant_value(choice.operands[1]) ||
        !expressions_.constant_value(choice.operands[2]))
      return std::nullopt;
    if (value != choice.operands[1] && value != choice.operands[2]) return std::nullopt;
    return std::pair(choice.operands[0], value == choice.operands[1]);
  }

  Text equality(const Expr& expr, bool wanted) {
    const Expr* typed = typed_variable(expr.operands[0]);
    const Variable* position = typed != nullptr ? &system_.variables[typed->variable()] : nullptr;
    if (position != nullptr && position->role == Variable::Role::Position) {
      const Process& process = system_.processes[*position->process];
      const std::optional<Value> place = expressions_.constant_value(expr.operands[1]);
      if (place && place == process.done) return {(wanted ? "" : "!") + name(process.path.member("done"))};
      if (place == position->initial[0])
        return {fmt::format("{} is {}at its start", name(process.path), wanted ? "" : "not "),
                Precedence::Comparison};
    }
    if (compares_with_member(expr)) return membership(expr, member(expr), wanted);
    if (const auto test = as_test(expr)) return condition(test->first, test->second == wanted);
    if (typed == nullptr) typed = typed_variable(expr.operands[1]);
    return comparison(expr, wanted ? "==" : "!=", typed, false);
  }

  Text ordering(const Expr& expr, bool wanted) {
    const bool strict = (expr.op == Op::Less) == wanted;
    const bool mirrored = expressions_.constant_value(expr.operands[0]).has_value();
    return comparison(expr, wanted != mirrored ? (strict ? "<" : "<=") : (strict ? ">" : ">="), nullptr,
                      mirrored);
  }

  Text comparison(const Expr& expr, const char* sign, const Expr* typed, bool mirrored) {
    const std::string left = value(expr.operands[mirrored ? 1 : 0], typed).within(Precedence::Sum);
    const std::string right = value(expr.operands[mirrored ? 0 : 1], typed).within(Precedence::Sum);
    return {fmt::format("{} {} {}", left, sign, right), Precedence::Comparison};
  }

  const System& system_;
  const Expressions& expressions_;
  IndexStyle indexes_;
  std::vector<QualifiedName> names_;
  int parts_ = 0;
};

}  // namespace

std::string describe_value(const System& system, VariableId variable, Value value) {
  const Type& type = system.types[system.variables[variable].type];
  if (type.kind == Type::Kind::Boolean) return value != 0 ? "true" : "false";
  return value >= 0 && value < std::ssize(type.members) ? type.members[value] : std::to_string(value);
}

std::string describe_condition(const System& system, const Expressions& expressions, ExprId condition,
                               bool wanted, IndexStyle indexes) {
  return Describer(system, expressions, indexes).condition(condition, wanted).text;
}

std::vector<QualifiedName> names_in(const System& system, const Expressions& expressions, ExprId condition) {
  Describer describer(system, expressions);
  describer.condition(condition, true);
  return describer.names();
}

}  // namespace unwedge
