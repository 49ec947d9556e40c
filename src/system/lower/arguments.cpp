#include "system/lower/arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "language/lexer.h"
#include "language/limits.h"
#include "system/lower/access.h"
#include "system/lower/choices.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Form = syntax::Expr::Kind;
using Kind = Term::Kind;

bool is_array(const syntax::Expr& type) {
  return type.kind == Form::Slice || type.kind == Form::Repeat;
}

bool names_a_type(Draft& draft, const syntax::Expr& type, const Scope& scope) {
  const Referent referent = look_up(draft, type.name.text, scope);
  return !draft.program.sources->is_built_in(type.span.file) && referent.is_known() && !referent.is_value();
}

/// Checks values against one written type.
struct TypeCheck {
  Draft& draft;
  const ElementType& element_type;
  const Scope& type_scope;
  Span span;

  void check(const Term& term, const syntax::Expr& type) const {
    if (term.kind == Kind::Missing) return;
    if (term.kind == Kind::Choice) return check_each(*term.list, type);
    if (!is_array(type)) return check_single(term);
    if (term.kind != Kind::List) fail_type(draft, span, "an array", term);
    if (type.kind == Form::Repeat) {
      const Value size = constant_integer(draft, type.operands[0], type_scope, "an array's size");
      if (size != std::ssize(term.list->items)) {
        draft.errors.fail(
            span, "type-mismatch",
            fmt::format("expected an array of {}, found one of {}", size, term.list->items.size()));
      }
    }
    check_each(*term.list, type.operands.back());
  }

  void check_each(const List& list, const syntax::Expr& type) const {
    if (!draft.checked_lists.emplace(&list, &type).second) return;
    for (const Term& item : list.items) check(item, type);
  }

  void check_single(const Term& term) const {
    if (element_type.component != nullptr) {
      if (term.kind == Kind::None ||
          (term.kind == Kind::Instance && term.block->component == element_type.component)) {
        return;
      }
      fail_type(draft, span, "an instance of " + element_type.component->name.text, term);
    }
    if (element_type.like.kind == Kind::Callable) {
      if (!is_action(term)) fail_type(draft, span, "an action, such as pod.delete", term);
      return;
    }
    if (term.kind != element_type.like.kind || term.enumeration != element_type.like.enumeration) {
      fail_type(draft, span, type_phrase(element_type.like), term);
    }
    const auto value = draft.pool().constant_value(term.expr);
    if (value && element_type.range) require_within(draft, *value, *element_type.range, span);
  }
};

}  // namespace

ElementType element_type_of(Draft& draft, const syntax::Expr& type, const Scope& scope) {
  if (type.kind == Form::Range) {
    const Range range{constant_integer(draft, type.operands[0], scope, "a range"),
                      constant_integer(draft, type.operands[1], scope, "a range")};
    if (range.low > range.high) {
      draft.errors.fail(type.span, "out-of-range",
                        fmt::format("the range {}..{} is empty", range.low, range.high));
    }
    return {integer({}), nullptr, range};
  }
  if (type.kind != Form::Name) {
    draft.errors.fail(type.span, "type-mismatch", "expected a type, such as bool, 0..3 or an enum's name");
  }
  if (type.name.text == "bool") return {{Kind::Boolean}};
  if (type.name.text == "int") return {{Kind::Integer}};
  if (type.name.text == "duration") return {{Kind::Duration}};
  if (type.name.text == "string") return {{Kind::String}};
  if (type.name.text == "action" && !names_a_type(draft, type, scope)) return {{Kind::Callable}};
  const Symbol& symbol = look_up_type(draft, type.name, scope);
  const syntax::Member& member = *symbol.declaration.member;
  if (member.is<syntax::Component>()) return {{Kind::None}, &member};
  return {{Kind::Enumeration, {}, &enumeration_of(draft, member, *symbol.block)}};
}

Term evaluate_as(Draft& draft, const syntax::Expr& value, const Scope& scope, const syntax::Expr& type,
                 const Scope& type_scope) {
  const syntax::Expr* element = &type;
  while (is_array(*element)) element = &element->operands.back();
  const ElementType element_type = element_type_of(draft, *element, type_scope);
  const Term term = evaluate(draft, value, scope, element_type.like.enumeration);
  TypeCheck{draft, element_type, type_scope, value.span}.check(term, type);
  // As an argument it is an array like any other.
  if (term.kind == Kind::List && term.list->is_joined)
    return list_term(draft, elements_of(draft, term, value.span), value.span);
  return term;
}

void require_within(Draft& draft, Value value, Range range, Span span) {
  if (range.contains(value)) return;
  draft.errors.fail(span, "out-of-range",
                    fmt::format("{} is outside the range {}..{}", value, range.low, range.high));
}

std::vector<const syntax::Expr*> match_arguments(Draft& draft, const std::string& callee,
                                                 const std::vector<syntax::Parameter>& parameters,
                                                 const syntax::Expr& call) {
  if (parameters.size() > limits::kNesting) draft.errors.refuse(call.span, "parameters", limits::kNesting);
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const syntax::Parameter& parameter : parameters) names.push_back(parameter.name.text);
  std::vector<const syntax::Expr*> matched(parameters.size());
  bool has_label = false;
  for (std::size_t at = 1; call.kind == Form::Call && at < call.operands.size(); ++at) {
    const syntax::Expr& argument = call.operands[at];
    const bool is_labelled = argument.kind == Form::Labelled;
    const std::size_t index =
        is_labelled ? std::ranges::find(names, argument.name.text) - names.begin() : at - 1;
    if (is_labelled && index == names.size())
      draft.errors.fail(names::unknown_argument(argument.name, callee, names));
    if (index >= names.size()) {
      draft.errors.fail(argument.span, "argument-count",
                        fmt::format("too many arguments: {} takes {}", callee, names.size()));
    }
    if (matched[index] != nullptr) {
      draft.errors.fail(argument.span, "argument-count", fmt::format("'{}' is given twice", names[index]),
                        has_label && !is_labelled ? "an argument with no name goes by its position" : "");
    }
    has_label = has_label || is_labelled;
    matched[index] = is_labelled ? argument.operands.data() : &argument;
  }
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (matched[index] != nullptr || parameters[index].fallback) continue;
    draft.errors.fail(call.span, "argument-count",
                      fmt::format("{} needs an argument for '{}'", callee, names[index]));
  }
  return matched;
}

bool is_builtin_call(Draft& draft, const syntax::Expr& expr, std::string_view name, const Scope& scope) {
  return expr.kind == Form::Call && expr.operands[0].kind == Form::Name &&
         expr.operands[0].name.text == name &&
         (draft.program.sources->is_built_in(expr.span.file) || !look_up(draft, name, scope).is_known());
}

Arguments::Arguments(Draft& draft, const Symbol& callee, const std::vector<syntax::Parameter>& parameters,
                     const syntax::Expr& call, const Scope& caller)
    : draft_(draft) {
  const std::vector<const syntax::Expr*> matched = match_arguments(draft, callee.name(), parameters, call);
  links_.reserve(parameters.size() + 1);  // Each link points to the one before.
  links_.push_back(callee.block->scope);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const syntax::Parameter& parameter = parameters[index];
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      const syntax::Name& other = parameters[earlier].name;
      if (other.text == parameter.name.text) report_duplicate(draft, parameter.name, other.span);
    }
    const syntax::Expr& value = matched[index] != nullptr ? *matched[index] : *parameter.fallback;
    const Term term =
        evaluate_as(draft, value, matched[index] != nullptr ? caller : scope(), parameter.type, scope());
    links_.push_back(scope().with(parameter.name.text, read_only(term)));
    spans_.push_back(value.span);
  }
}

std::vector<Term> Arguments::terms() const {
  std::vector<Term> terms;
  terms.reserve(spans_.size());
  for (const Scope& link : links_ | std::views::drop(1)) terms.push_back(link.bound);
  return terms;
}

void Arguments::change(const std::function<Term(const Term&)>& image) {
  for (Scope& link : links_ | std::views::drop(1)) link.bound = image(link.bound);
}

Labels Arguments::names() const {
  Labels names;
  names.reserve(spans_.size());
  for (std::size_t index = 0; index < spans_.size(); ++index) {
    const std::optional<QualifiedName> name = argument_name(draft_, links_[index + 1].bound);
    names.push_back(name ? *name : simple_name(syntax::one_line(*draft_.program.sources, spans_[index])));
  }
  return names;
}

}  // namespace unwedge::lower
