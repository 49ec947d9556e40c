#include "language/names/errors.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.h"

namespace unwedge::names {
namespace {

NameError left_out(const syntax::Name& name) {
  return {name.span, "left-out",
          fmt::format("'{}' is declared in an 'if' that these options leave out", name.text)};
}

bool is_declared(const syntax::Name& name, const Visible& visible) {
  return std::ranges::any_of(visible.blocks,
                             [&](const Declarations* block) { return block->by_name.contains(name.text); });
}

void for_each_declaration(const Visible& visible, const std::function<void(const Declaration&)>& visit) {
  for (const Declarations* block : visible.blocks) {
    for (const auto& [name, declarations] : block->by_name) std::ranges::for_each(declarations, visit);
  }
}

Candidates values_in(const Visible& visible, bool with_enum_members) {
  Candidates values = {"true", "false", "none", "self"};
  values.insert(values.end(), visible.binders.begin(), visible.binders.end());
  for_each_declaration(visible, [&](const Declaration& declaration) {
    if (!declaration.is_type()) values.push_back(declaration.name->text);
    if (const auto* members = members_of(declaration); members != nullptr && with_enum_members) {
      for (const syntax::Name& member : *members) values.push_back(member.text);
    }
  });
  return values;
}

}  // namespace

std::string enum_name(const syntax::Member& declaration, const syntax::Member* component) {
  const bool is_of_component = declaration.is<syntax::States>() && component != nullptr;
  return is_of_component ? component->name.text + ".state" : declaration.name.text;
}

NameError unknown_name(const syntax::Name& name, const Visible& visible) {
  if (is_declared(name, visible)) return left_out(name);
  return {name.span, "unknown-name", fmt::format("unknown name '{}'", name.text),
          suggest(name.text, values_in(visible, true))};
}

NameError unknown_name(const syntax::Name& name, const Visible& visible, std::string_view wanted,
                       const Candidates& members) {
  if (is_declared(name, visible)) return left_out(name);
  std::string hint = suggest(name.text, members);
  if (hint.empty()) hint = suggest(name.text, values_in(visible, false));
  if (hint.empty()) {
    for (const std::string& member : members)
      hint.append(hint.empty() ? "its members are " : ", ").append(member);
  }
  return {name.span, "unknown-name", fmt::format("'{}' is not a member of {}", name.text, wanted), hint};
}

NameError unknown_type(const syntax::Name& name, const Visible& visible) {
  Candidates types;
  for_each_declaration(visible, [&](const Declaration& declaration) {
    if (declaration.is_type()) types.push_back(declaration.name->text);
  });
  if (std::ranges::count(types, name.text) > 0) return left_out(name);
  types.insert(types.begin(), {"bool", "int", "duration", "string"});
  return {name.span, "unknown-type", fmt::format("there is no component or enum '{}'", name.text),
          suggest(name.text, types)};
}

NameError unknown_member(const syntax::Name& name, std::string_view owner, const Declarations& declared,
                         Candidates built_in) {
  if (declared.by_name.contains(name.text)) return left_out(name);
  if (declared.steps.contains(name.text))
    return {name.span, "type-mismatch", fmt::format("'{}' is a step, and has no value", name.text)};
  Candidates members = std::move(built_in);
  for (const auto& member : declared.by_name) members.emplace_back(member.first);
  return unknown_member(name, owner, members);
}

NameError unknown_member(const syntax::Name& name, std::string_view owner, const Candidates& members) {
  return {name.span, "unknown-member", fmt::format("{} has no member '{}'", owner, name.text),
          suggest(name.text, members)};
}

NameError member_of_array(const syntax::Name& name) {
  return {name.span, "unknown-member", fmt::format("an array has no member '{}'", name.text),
          "pick one element with xs[0], or test them with xs.all(x, ...), exists or count"};
}

NameError unknown_argument(const syntax::Name& name, std::string_view callee, const Candidates& parameters) {
  return {name.span, "unknown-argument", fmt::format("{} has no parameter '{}'", callee, name.text),
          suggest(name.text, parameters)};
}

NameError unknown_argument(const syntax::Expr& labelled, const Distribution& distribution) {
  NameError error = unknown_argument({labelled.name.text, labelled.span}, distribution.name, {});
  error.hint = distribution.usage();
  return error;
}

NameError unknown_distribution(const syntax::Name& name) {
  return {name.span, "unknown-name", fmt::format("there is no distribution or def '{}'", name.text),
          "write a range such as 1s..30s, or call exponential, normal, lognormal or backoff"};
}

NameError unknown_step(const syntax::Name& name, std::string_view owner, const Candidates& steps) {
  std::string hint = suggest(name.text, steps);
  const std::string ending = "." + name.text;
  for (const std::string& step : steps) {
    if (hint.empty() && step.ends_with(ending)) hint = fmt::format("did you mean '{}'?", step);
  }
  return {name.span, "unknown-step",
          owner.empty() ? fmt::format("there is no step '{}'", name.text)
                        : fmt::format("{} has no step '{}'", owner, name.text),
          hint};
}

NameError unknown_in_spec(const syntax::Name& name, std::string_view noun, const Candidates& known) {
  return {name.span, fmt::format("unknown-{}", noun), fmt::format("there is no {} '{}'", noun, name.text),
          suggest(name.text, known)};
}

}  // namespace unwedge::names
