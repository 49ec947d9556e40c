#pragma once

// Terms and descriptions as a user reads them.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/qualified_name.h"
#include "base/source.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

/// "a bool", "an instance of Node".
std::string type_phrase(const Term& term);
/// The value as the user would write it, if it is a constant or an instance.
std::optional<std::string> constant_text(Draft& draft, const Term& term);
/// What stands for a variable, an instance or a constant among the arguments in a name.
std::optional<QualifiedName> argument_name(Draft& draft, const Term& term);
/// `index` serves if the element has no name.
Labels add_label(Draft& draft, Labels labels, const Term& element, std::size_t index);
/// "name(labels)", or the name alone.
QualifiedName labelled(const QualifiedName& name, const Labels& labels);
/// A path or a call, spaced as in the names of steps.
std::string path_text(const Draft& draft, const syntax::Expr& path);
/// Splits a description at each `{name}` that is `self`, an instance, or a parameter or binder with a
/// constant value. For such a piece, `visit` gets the value's text and its term, and for any other the piece
/// and null.
void for_each_piece(Draft& draft, std::string_view description, const Scope& scope,
                    const std::function<void(const std::string&, const Term*)>& visit);
/// Fills those in, with its noun for an instance that has one.
std::string describe(Draft& draft, const std::string& description, const Scope& scope);
/// The instance must be among the draft's nouns.
std::string noun_of(Draft& draft, const Block& instance);

[[noreturn]] void fail_type(Draft& draft, Span span, std::string_view wanted, const Term& found);

/// "file:line:column"
std::string place_text(const Draft& draft, Span span);

}  // namespace unwedge::lower
