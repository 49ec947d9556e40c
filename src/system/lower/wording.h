#pragma once

// Terms and descriptions as a user reads them.

#include "system/lower/draft.h"

namespace unwedge::lower {

/// "a bool", "an instance of Node".
std::string type_phrase(const Term& term);
/// The value as the user would write it, if it is a constant or an instance.
std::optional<std::string> constant_text(Draft& draft, const Term& term);
/// What stands for an element in a step's name. `index` serves if the element has no text.
std::string add_label(Draft& draft, const std::string& labels, const Term& element, std::size_t index);
/// "name(labels)", or the name alone.
std::string labelled(const std::string& name, const std::string& labels);
/// A path or a call, spaced as in the names of steps.
std::string path_text(const Draft& draft, const syntax::Expr& path);
/// Fills in each `{name}` that is `self`, or a parameter or binder with a constant value.
std::string describe(Draft& draft, const std::string& description, const Scope& scope);

[[noreturn]] void fail_type(Draft& draft, Span span, std::string_view wanted, const Term& found);

/// "file:line:column"
std::string place_text(const Draft& draft, Span span);

}  // namespace unwedge::lower
