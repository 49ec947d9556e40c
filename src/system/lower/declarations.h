#pragma once

#include <cstddef>

#include "base/qualified_name.h"
#include "language/syntax.h"
#include "system/lower/draft.h"
#include "system/lower/scope.h"
#include "system/lower/term.h"

namespace unwedge::lower {

/// What the symbol stands for. Use value_of, which calls this once.
Term declare(Draft& draft, Symbol& symbol);
/// A def's body in `scope`, under its name.
Term define(Draft& draft, const Symbol& symbol, const QualifiedName& name, const Scope& scope);
std::size_t array_size(Draft& draft, const syntax::Expr& size, const Scope& scope);
/// A block for the `var`s of a process, or of a sequence that it runs.
Block& add_locals(Draft& draft, Symbol& process, const syntax::Members& body, const Scope& outer);

}  // namespace unwedge::lower
