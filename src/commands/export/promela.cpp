#include "commands/export/promela.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "base/diagnostic.h"

namespace unwedge {
namespace {

constexpr Range kPromelaInt{-2'147'483'647, 2'147'483'647};
constexpr std::size_t kMostBytes = std::size_t{256} << 20;

/// The user's text, unable to end the comment or to reach the C preprocessor that SPIN runs.
std::string comment(std::string_view text) {
  std::string safe = printable(text);
  std::ranges::replace(safe, '*', '+');
  std::ranges::replace(safe, '\\', '/');
  return "/* " + safe + " */";
}

std::string both(const std::string& a, const std::string& b) {
  if (a == "1" || b == "1") return a == "1" ? b : a;
  return fmt::format("({} && {})", a, b);
}

std::string choose(const std::string& condition, const std::string& if_true, const std::string& if_false) {
  return if_true == if_false ? if_true : fmt::format("({} -> {} : {})", condition, if_true, if_false);
}

class Exporter {
 public:
  explicit Exporter(const System& system) : system_(system) {}

  std::string model() {
    std::string rules;
    for (const Property& property : system_.properties) rules += property_rules(property);
    for (const Step& step : system_.steps) {
      if (step.is_explored()) rules += step_rules(step);
    }
    if (rules.empty()) rules = "  :: false\n";

    std::string text = comment("Exported by unwedge from " + system_.file +
                               (system_.scenario ? ", scenario " + *system_.scenario : "")) +
                       "\n/* Generate with `spin -o2 -a`, which keeps variables that are never read. */\n\n";
    std::string choices;
    for (const VariableId id : system_.variables.ids()) {
      text += declaration(id);
      const std::vector<Value>& initial = system_.variables[id].initial;
      if (initial.size() == 1) continue;
      choices += "    if";
      for (const Value value : initial) choices += fmt::format(" :: {} = {}", name(id), value);
      choices += " fi;\n";
    }
    if (scratch_ > 0) text += fmt::format("hidden int scratch[{}];\n", scratch_);
    text += "\nactive proctype system() {\n";
    if (!choices.empty())
      text += "  /* This choice adds one state to SPIN's count. */\n  atomic {\n" + choices + "  }\n";
    return text + "end:\n  do\n" + rules + "  od\n}\n";
  }

 private:
  [[noreturn]] void refuse(Span span, const std::string& why) const {
    throw InputError(
        {diagnose(*system_.sources, span, "cannot-export", "Promela cannot express this: " + why)});
  }

  std::string name(VariableId id) const {
    constexpr std::size_t kLongest = 48;
    std::string text = fmt::format("v{}_{}", id.index, system_.variables[id].name).substr(0, kLongest);
    std::ranges::replace_if(text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return text;
  }

  std::string declaration(VariableId id) const {
    const Variable& variable = system_.variables[id];
    if (!kPromelaInt.contains(variable.range)) refuse(variable.span, "a range beyond 32 bits");
    const auto width =
        std::max<std::size_t>(1, std::bit_width(static_cast<std::uint64_t>(variable.range.high)));
    const std::string typed = variable.range.low < 0 || width > 30
                                  ? "int " + name(id)
                                  : fmt::format("unsigned {} : {}", name(id), width);
    return fmt::format("{} = {}; {}\n", typed, variable.initial.front(), comment(variable.name));
  }

  std::string joined(const Expr& expr, const char* sign) {
    std::string text;
    for (const ExprId operand : expr.operands) text += (text.empty() ? "(" : sign) + value(operand);
    return text + ")";
  }

  template <class Render>
  std::string selection(const Expr& expr, std::string otherwise, Render render) {
    for (std::size_t index = expr.operands.size() - 1; index > 0; --index) {
      otherwise = choose(fmt::format("({} == {})", value(expr.operands[0]), index - 1),
                         render(expr.operands[index]), otherwise);
    }
    return otherwise;
  }

  std::string value(ExprId id) {
    const Expr& expr = system_.expressions[id];
    if (!kPromelaInt.contains(expr.range)) refuse(current_, "arithmetic beyond 32 bits");
    written_ += 8;
    if (written_ > kMostBytes) refuse(current_, "written out, the model would be larger than 256 MB");
    switch (expr.op) {
      case Op::Constant:
        return expr.value < 0 ? fmt::format("({})", expr.value) : std::to_string(expr.value);
      case Op::Variable:
        return name(expr.variable());
      case Op::Named:
        return value(expr.operands[0]);
      case Op::Not:
        return "(!" + value(expr.operands[0]) + ")";
      case Op::And:
        return joined(expr, " && ");
      case Op::Or:
        return joined(expr, " || ");
      case Op::Count:
      case Op::Add:
        return joined(expr, " + ");
      case Op::Equal:
        return joined(expr, " == ");
      case Op::Less:
        return joined(expr, " < ");
      case Op::LessEqual:
        return joined(expr, " <= ");
      case Op::Subtract:
        return joined(expr, " - ");
      case Op::Multiply:
        return joined(expr, " * ");
      case Op::Divide:
        return joined(expr, " / ");
      case Op::Remainder:
        return joined(expr, " % ");
      case Op::IfElse:
        return choose(value(expr.operands[0]), value(expr.operands[1]), value(expr.operands[2]));
      case Op::Select:
        return selection(expr, "0", [this](ExprId choice) { return value(choice); });
    }
    throw InternalError("an unknown operator");
  }

  /// The condition under which evaluating the operands in order, up to one that is `decisive`, does not fail.
  std::string all_defined(const std::vector<ExprId>& operands, std::optional<bool> decisive) {
    std::string text = "1";
    for (const ExprId operand : operands | std::views::reverse) {
      if (decisive && text != "1")
        text = choose(value(operand), *decisive ? "1" : text, *decisive ? text : "1");
      text = both(defined(operand), text);
    }
    return text;
  }

  std::string defined(ExprId id) {
    const Expr& expr = system_.expressions[id];
    if (!expr.can_fail) return "1";
    const auto& operands = expr.operands;
    switch (expr.op) {
      case Op::And:
      case Op::Or:
        return all_defined(operands, expr.op == Op::Or);
      case Op::IfElse:
        return both(defined(operands[0]),
                    choose(value(operands[0]), defined(operands[1]), defined(operands[2])));
      case Op::Select:
        return both(defined(operands[0]),
                    selection(expr, "0", [this](ExprId choice) { return defined(choice); }));
      case Op::Divide:
      case Op::Remainder:
        return both(all_defined(operands, std::nullopt), fmt::format("({} != 0)", value(operands[1])));
      case Op::Constant:
      case Op::Variable:
      case Op::Named:
      case Op::Not:
      case Op::Count:
      case Op::Equal:
      case Op::Less:
      case Op::LessEqual:
      case Op::Add:
      case Op::Subtract:
      case Op::Multiply:
        break;
    }
    return all_defined(operands, std::nullopt);
  }

  static std::string rule(const std::string& guard, const std::string& body, const std::string& note) {
    return fmt::format("  :: d_step {{ {} -> {} }} {}\n", guard, body, comment(note));
  }

  static std::string alarm(const std::string& condition, const std::string& note) {
    return rule(condition, "assert(false)", note);
  }

  static std::string checked(const std::string& condition, const std::string& body) {
    return condition == "1" ? body
                            : fmt::format("if :: {} -> {} :: else -> assert(false) fi", condition, body);
  }

  static std::vector<ExprId> conditions_of(const Step& step) {
    std::vector<ExprId> conditions;
    conditions.reserve(step.guard.size());
    for (const Conjunct& conjunct : step.guard) conditions.push_back(conjunct.condition);
    return conditions;
  }

  std::string guard(const Step& step) {
    std::string text = all_defined(conditions_of(step), false);
    for (const ExprId condition : conditions_of(step)) text = both(text, value(condition));
    return text;
  }

  std::string property_rules(const Property& property) {
    current_ = property.span;
    const std::string is_defined = defined(property.condition);
    std::string rules = is_defined == "1" ? "" : alarm("!" + is_defined, "invalid: " + property.name);
    const std::string is_false = both(is_defined, "(!" + value(property.condition) + ")");
    if (property.kind == Property::Kind::Invariant)
      return rules + alarm(is_false, "invariant " + property.name);
    if (property.kind == Property::Kind::Reachable)
      return rules + "  " + comment("not checked: reachable " + property.name) + "\n";
    std::string stuck = is_false;
    for (const Step& step : system_.steps) {
      // A key that waits for a worker changes nothing, so it is no way on.
      if (step.is_own() && step.role != StepRole::QueueWait) stuck += " && (!" + guard(step) + ")";
    }
    return rules + alarm(stuck, property.name + ", checked only where no step is enabled");
  }

  /// `copy_to` gives the scratch slot that also gets each value assigned, if it is not empty.
  std::string statements(const std::vector<Effect>& effects, const std::vector<VariableId>& copy_to) {
    std::string text;
    for (const Effect& effect : effects) {
      const std::string computed = value(effect.expr);
      std::string is_valid = defined(effect.expr);
      std::string statement;
      if (!effect.target) {
        statement = fmt::format("if :: {} -> {} :: else -> {} fi", computed,
                                statements(effect.if_true, copy_to), statements(effect.if_false, copy_to));
      } else {
        const Range range = system_.variables[*effect.target].range;
        if (!range.contains(system_.expressions[effect.expr].range)) {
          is_valid =
              both(is_valid, fmt::format("({0} >= {1} && {0} <= {2})", computed, range.low, range.high));
        }
        statement = name(*effect.target) + " = " + computed;
        if (const auto slot = std::ranges::find(copy_to, *effect.target); slot != copy_to.end()) {
          statement += fmt::format("; scratch[{}] = {}", slot - copy_to.begin(), name(*effect.target));
        }
      }
      text += (text.empty() ? "" : "; ") + checked(is_valid, statement);
    }
    return text.empty() ? "skip" : text;
  }

  /// Blocks must not see one another's writes, so each is undone, and what they wrote is put in at the end.
  std::string reactions(const Step& step) {
    if (step.reactions.size() < 2)
      return step.reactions.empty() ? "" : "; " + statements(step.reactions[0], {});
    const std::vector<VariableId> written = writes_of(Step{.reactions = step.reactions});
    std::string save;
    std::string undo;
    std::string commit;
    for (std::size_t slot = 0; slot < written.size(); ++slot) {
      const std::string variable = name(written[slot]);
      save += fmt::format("; scratch[{0}] = {2}; scratch[{1}] = {2}", slot, written.size() + slot, variable);
      undo += fmt::format("; {} = scratch[{}]", variable, written.size() + slot);
      commit += fmt::format("; {} = scratch[{}]", variable, slot);
    }
    for (const auto& reaction : step.reactions) save += "; " + statements(reaction, written) + undo;
    return save + commit;
  }

  std::string step_rules(const Step& step) {
    current_ = step.span;
    if (step.kind == Step::Kind::Timeout)
      refuse(step.span, "a timeout is enabled only in an end of the system");
    std::size_t slot = step.reactions.size() < 2 ? 0 : 2 * writes_of(step).size();
    std::string before;
    std::string after;
    for (const Wakeup& wakeup : step.wakeups) {
      const std::string watched = value(wakeup.watched);
      const std::string is_defined = defined(wakeup.watched);
      before += checked(is_defined, fmt::format("scratch[{}] = {}", slot, watched)) + "; ";
      after += "; " + checked(is_defined, fmt::format("{0} = ({0} || scratch[{1}] != {2})",
                                                      name(wakeup.queued), slot, watched));
      ++slot;
    }
    scratch_ = std::max(scratch_, slot);
    const std::string is_defined = all_defined(conditions_of(step), false);
    return (is_defined == "1" ? "" : alarm("!" + is_defined, "invalid: " + step.name)) +
           rule(guard(step), before + statements(step.effects, {}) + reactions(step) + after, step.name);
  }

  const System& system_;
  Span current_;
  std::size_t scratch_ = 0;
  std::size_t written_ = 0;
};

}  // namespace

std::string to_promela(const System& system) {
  return Exporter(system).model();
}

}  // namespace unwedge
