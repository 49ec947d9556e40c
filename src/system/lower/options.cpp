#include "system/lower/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/duration.h"
#include "language/limits.h"
#include "system/lower/arguments.h"
#include "system/lower/evaluate.h"
#include "system/lower/names.h"
#include "system/lower/wording.h"

namespace unwedge::lower {
namespace {

using Kind = Term::Kind;

Term default_of(Draft& draft, const Symbol& symbol) {
  const auto& option = *symbol.declaration.as<syntax::Option>();
  const Scope& scope = symbol.block->scope;
  const Term term = option.type ? evaluate_as(draft, option.value, scope, *option.type, scope)
                                : evaluate(draft, option.value, scope);
  if (!term.is_scalar()) {
    fail_type(draft, option.value.span, "a bool, an int, an enum member, a duration or a string", term);
  }
  require_constant(draft, term.expr, option.value.span, "an option");
  return read_only({term.kind, term.expr, term.enumeration});
}

std::optional<Value> parse_integer(std::string_view text, Range range) {
  Value value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_valid = error == std::errc() && end == text.data() + text.size() && range.contains(value);
  return is_valid ? std::optional(value) : std::nullopt;
}

const Setting* last_for(const std::vector<Setting>& settings, const Symbol& option) {
  const auto last = std::ranges::find(settings.rbegin(), settings.rend(), option.name(), &Setting::name);
  return last == settings.rend() ? nullptr : &*last;
}

/// What the option is in this scenario unless it is given.
Term usual_value(Draft& draft, const Symbol& option) {
  const Setting* setting = last_for(draft.scenario_settings, option);
  return setting != nullptr ? setting_value(draft, option, *setting) : default_of(draft, option);
}

}  // namespace

Setting setting_of(const syntax::Setting& written) {
  const Span span{written.option.span.file, written.option.span.begin, written.value.span.end};
  return {written.option.text, written.value.text, span};
}

void read_scenario_settings(Draft& draft, const syntax::Members& body) {
  for (const syntax::Member& member : body) {
    if (const auto* set = member.as<syntax::Set>()) {
      for (const syntax::Setting& written : set->settings) {
        const auto first = std::ranges::find(draft.scenario_settings, written.option.text, &Setting::name);
        if (first != draft.scenario_settings.end()) report_duplicate(draft, written.option, *first->span);
        draft.scenario_settings.push_back(setting_of(written));
      }
    }
  }
}

Term setting_value(Draft& draft, const Symbol& option, const Setting& setting) {
  Term term = default_of(draft, option);
  const std::string& text = setting.value;
  std::optional<Value> value;
  std::string wanted;
  std::string hint;
  if (term.kind == Kind::String) {
    const bool is_quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
    return read_only(string_term(draft, is_quoted ? text.substr(1, text.size() - 2) : text));
  }
  if (term.kind == Kind::Duration) {
    value = parse_duration(text);
    wanted = "a duration such as 1m30s";
  } else if (term.kind == Kind::Integer) {
    const auto& type = option.declaration.as<syntax::Option>()->type;
    const auto range = type ? element_type_of(draft, *type, option.block->scope).range : std::nullopt;
    value = parse_integer(text, range.value_or(Range{-limits::kLiteral, limits::kLiteral}));
    wanted = range ? fmt::format("a whole number in {}..{}", range->low, range->high) : "a whole number";
  } else {
    const std::vector<std::string> members = term.kind == Kind::Boolean
                                                 ? std::vector<std::string>{"false", "true"}
                                                 : draft.system.types[term.enumeration->type].members;
    if (const auto at = std::ranges::find(members, text); at != members.end()) value = at - members.begin();
    for (const std::string& member : members) {
      wanted += (wanted.empty() ? "" : &member == &members.back() ? " or " : ", ") + member;
    }
    hint = suggest(text, members);
  }
  if (!value) {
    draft.errors.fail(setting.span, "bad-setting",
                      fmt::format("the option '{}' takes {}, not '{}'", setting.name, wanted, text), hint);
  }
  term.expr = draft.pool().constant(*value);
  return term;
}

Term declare_option(Draft& draft, Symbol& symbol) {
  const Setting* given = last_for(draft.settings, symbol);
  return given != nullptr ? setting_value(draft, symbol, *given) : usual_value(draft, symbol);
}

void list_option(Draft& draft, Symbol& symbol) {
  const Term term = value_of(draft, symbol, symbol.span());
  const auto [first, is_first] = draft.options.emplace(symbol.name(), &symbol);
  if (!is_first) {
    // One setting would change both, so options in components share one set of names with the file's.
    if (first->second->span() != symbol.span())
      report_duplicate(draft, *symbol.declaration.name, first->second->span());
    return;
  }
  const Type::Kind kind = term.kind == Kind::Boolean   ? Type::Kind::Boolean
                          : term.kind == Kind::Integer ? Type::Kind::Integer
                                                       : Type::Kind::Enumeration;
  draft.system.options.push_back(
      {{symbol.name(), symbol.declaration.member->description, symbol.span(), symbol.block->id},
       kind,
       *constant_text(draft, term),
       term.expr == usual_value(draft, symbol).expr});
}

}  // namespace unwedge::lower
