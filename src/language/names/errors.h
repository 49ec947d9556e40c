#pragma once

// What is said of a name that is not there, whether the resolver or lowering finds it.

#include <string>
#include <string_view>
#include <vector>

#include "language/names/built_ins.h"
#include "language/names/declarations.h"
#include "language/names/scope.h"
#include "language/syntax.h"

namespace unwedge::names {

struct NameError {
  Span span;
  std::string code;
  std::string message;
  std::string hint;
};

using Candidates = std::vector<std::string>;

/// "Phase", or "Pod.state". `component` is the one that declares it, or null.
std::string enum_name(const syntax::Member& declaration, const syntax::Member* component);

// Where the name is declared after all, these say that the options leave it out.
NameError unknown_name(const syntax::Name& name, const Visible& visible);
/// A bare name where a member of the enum is wanted.
NameError unknown_name(const syntax::Name& name, const Visible& visible, std::string_view wanted,
                       const Candidates& members);
NameError unknown_type(const syntax::Name& name, const Visible& visible);
NameError unknown_member(const syntax::Name& name, std::string_view owner, const Declarations& declared,
                         Candidates built_in = {});

NameError unknown_member(const syntax::Name& name, std::string_view owner, const Candidates& members);
NameError member_of_array(const syntax::Name& name);
NameError unknown_argument(const syntax::Name& name, std::string_view callee, const Candidates& parameters);
NameError unknown_argument(const syntax::Expr& labelled, const Distribution& distribution);
NameError unknown_distribution(const syntax::Name& name);
/// `owner` is empty for a step that is named without a path.
NameError unknown_step(const syntax::Name& name, std::string_view owner, const Candidates& steps);
/// `noun` is "option", "property" or "step".
NameError unknown_in_spec(const syntax::Name& name, std::string_view noun, const Candidates& known);

}  // namespace unwedge::names
