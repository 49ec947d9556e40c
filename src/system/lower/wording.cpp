#include "system/lower/wording.h"

#include <fmt/core.h>

#include <utility>

#include "base/capital.h"
#include "base/duration.h"
#include "language/lexer.h"
#include "language/limits.h"
#include "system/lower/names.h"

namespace unwedge::lower {
namespace {

using Kind = Term::Kind;

std::optional<Term> placeholder_term(Draft& draft, std::string_view name, const Scope& scope) {
  std::optional<Term> term;
  draft.errors.attempt([&] {
    const Referent referent = look_up(draft, name, scope);
    if (referent.bound != nullptr) {
      term = *referent.bound;
    } else if (referent.symbol != nullptr) {
      if (referent.symbol->declaration.parameter != nullptr ||
          referent.symbol->declaration.as<syntax::Instance>() != nullptr)
        term = value_of(draft, *referent.symbol, referent.symbol->span());
    } else if (name == "self" && scope.block->instance->component != nullptr) {
      term = Term{.kind = Kind::Instance, .block = scope.block->instance};
    }
  });
  return term;
}

}  // namespace

std::string type_phrase(const Term& term) {
  switch (term.kind) {
    case Kind::Boolean:
      return "a bool";
    case Kind::Integer:
      return "an int";
    case Kind::Enumeration:
      return "a value of " + term.enumeration->name;
    case Kind::Duration:
      return "a duration";
    case Kind::String:
      return "a string";
    case Kind::Instance:
      return term.block->component == nullptr ? "the file"
                                              : "an instance of " + term.block->component->name.text;
    case Kind::None:
    case Kind::Missing:
      return "none";
    case Kind::List:
      return "an array";
    case Kind::Choice:
      return type_phrase(term.list->sample);
    case Kind::Record:
      return "a cache with fields";
    case Kind::Mutex:
      return "a mutex";
    case Kind::Process:
      return term.symbol->controller != nullptr ? "a controller" : "a process";
    case Kind::Callable:
      if (term.symbol == nullptr || is_action(term)) return "an action";
      return term.symbol->declaration.as<syntax::Def>() != nullptr ? "a def with parameters" : "a sequence";
    case Kind::Type:
      return term.enumeration != nullptr ? "an enum" : "a component";
  }
  throw InternalError("a term of no kind");
}

std::optional<std::string> constant_text(Draft& draft, const Term& term) {
  if (term.kind == Kind::Instance) return term.block->path.text();
  if (term.kind == Kind::None) return "none";
  if (is_action(term)) return term.symbol->path().text();
  const auto value = term.is_scalar() ? draft.pool().constant_value(term.expr) : std::nullopt;
  if (!value) return std::nullopt;
  if (term.kind == Kind::Boolean) return *value != 0 ? "true" : "false";
  if (term.kind == Kind::Enumeration) return draft.system.types[term.enumeration->type].members[*value];
  if (term.kind == Kind::Duration) return duration_text(*value);
  return term.kind == Kind::String ? draft.strings[*value] : std::to_string(*value);
}

std::optional<QualifiedName> argument_name(Draft& draft, const Term& term) {
  if (term.variable) return draft.system.variables[*term.variable].path;
  if (term.kind == Kind::Instance) return term.block->path;
  const std::optional<std::string> text = constant_text(draft, term);
  return text ? std::optional(simple_name(*text)) : std::nullopt;
}

Labels add_label(Draft& draft, Labels labels, const Term& element, std::size_t index) {
  const std::optional<QualifiedName> name = argument_name(draft, element);
  labels.push_back(name ? *name : simple_name(std::to_string(index)));
  return labels;
}

QualifiedName labelled(const QualifiedName& name, const Labels& labels) {
  return labels.empty() ? name : name.with_arguments(labels);
}

std::string path_text(const Draft& draft, const syntax::Expr& path) {
  std::string text;
  for (const char c : syntax::one_line(*draft.program.sources, path.span)) {
    if (c != ' ') text += c;
    if (c == ',') text += ' ';
  }
  return text;
}

void for_each_piece(Draft& draft, std::string_view description, const Scope& scope,
                    const std::function<void(const std::string&, const Term*)>& visit) {
  const Span span = scope.block->span();
  draft.errors.charge(span, description.size() / kBytesPerTerm);
  for (std::string_view rest = description; !rest.empty();) {
    const std::size_t close =
        rest.starts_with('{') ? rest.substr(0, limits::kNameLength + 2).find('}') : std::string_view::npos;
    const auto term = close == std::string_view::npos || close == 1
                          ? std::nullopt
                          : placeholder_term(draft, rest.substr(1, close - 1), scope);
    const auto filled = term ? constant_text(draft, *term) : std::nullopt;
    if (filled) draft.errors.charge(span, filled->size() / kBytesPerTerm);
    const std::string_view taken = rest.substr(0, filled ? close + 1 : rest.find('{', 1));
    visit(filled.value_or(std::string(taken)), filled ? &*term : nullptr);
    rest.remove_prefix(taken.size());
  }
}

std::string describe(Draft& draft, const std::string& description, const Scope& scope) {
  if (description.empty()) return {};
  std::string text;
  for_each_piece(draft, description, scope, [&](const std::string& piece, const Term* filled) {
    if (filled == nullptr || filled->kind != Kind::Instance || !draft.nouns.contains(filled->block)) {
      text += piece;
      return;
    }
    const std::string noun = noun_of(draft, *filled->block);
    draft.errors.charge(scope.block->span(), noun.size() / kBytesPerTerm);
    // A phrase is no sentence, and has no full stop.
    const bool starts_sentence = description.ends_with('.') && (text.empty() || text.ends_with(". "));
    text += starts_sentence ? with_capital(noun) : noun;
  });
  return text;
}

std::string noun_of(Draft& draft, const Block& instance) {
  Draft::Noun& noun = draft.nouns.at(&instance);
  if (const Scope* scope = std::exchange(noun.scope, nullptr)) {
    const ErrorLog::DepthGuard guard(draft.errors, instance.span());
    // Within its own noun, an instance goes by its path.
    const std::string written = std::exchange(noun.text, instance.path.text());
    noun.text = describe(draft, written, *scope);
  }
  return noun.text;
}

void fail_type(Draft& draft, Span span, std::string_view wanted, const Term& found) {
  std::string hint;
  if (wanted == "a duration" && found.kind == Kind::Integer) hint = "give it a unit, as in 30s";
  if (found.kind == Kind::List)
    hint = "pick one element with xs[0], or test them with xs.all(x, ...), exists or count";
  draft.errors.fail(span, "type-mismatch", fmt::format("expected {}, found {}", wanted, type_phrase(found)),
                    hint);
}

std::string place_text(const Draft& draft, Span span) {
  const Location at = draft.program.sources->locate(span);
  return fmt::format("{}:{}:{}", at.file, at.line, at.column);
}

}  // namespace unwedge::lower
