#pragma once

// Order does not matter in a spec, so a name gets its meaning when it is first needed, and keeps it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "language/names/declarations.h"
#include "language/syntax.h"
#include "system/lower/term.h"
#include "system/system.h"

namespace unwedge::lower {

using names::Declaration;
using names::Declarations;

struct Controller;
struct ProcessVariables;

/// The elements of the `for`s and binders around a member, which tell its copies apart.
using Labels = std::vector<QualifiedName>;

/// One link in the chain of names that a place can see, as language/names/scope.h describes.
struct Scope {
  const Scope* outer = nullptr;
  Block* block = nullptr;  ///< The innermost one.
  std::string_view binder;
  Term bound;
  const Scope* kept = nullptr;  ///< Itself, if it lives as long as the draft.

  /// The result refers to this scope, and must not outlive it.
  Scope with(std::string_view name, const Term& term) const { return {this, block, name, term}; }
};

enum class Resolution : std::uint8_t { Untouched, Started, Finished, Failed };

/// A declaration in one block.
struct Symbol {
  Block* block = nullptr;
  Declaration declaration;
  Resolution resolution = Resolution::Untouched;
  Term term;
  std::size_t place = 0;                     ///< Its rank in declaration order, which its variables share.
  ProcessVariables* process_vars = nullptr;  ///< For a process.
  bool is_open = false;
  Controller* controller = nullptr;  ///< For a controller, the process of each of its keys, and its memory.
  Labels key;                        ///< For such a process.
  Block* keeper = nullptr;           ///< For a variable, the object after its `of`.

  const std::string& name() const { return declaration.name->text; }
  QualifiedName path() const;
  Span span() const { return declaration.name->span; }
};

/// One copy of a body: the file, an instance, or the locals of a process or of a sequence that it runs.
struct Block {
  Scope scope;
  const Declarations* declared = nullptr;
  QualifiedName path;
  Block* instance = nullptr;  ///< Itself, unless it holds locals.
  Symbol* owner = nullptr;    ///< The instance's or the process's declaration. Null for the file.

  const syntax::Member* component = nullptr;
  InstanceId id;
  std::vector<const syntax::Expr*> arguments;  ///< By parameter. Null where the default applies.
  const Scope* argument_scope = nullptr;

  std::map<std::string_view, Symbol*> symbols;  ///< Null if the options leave the name out.
  std::map<const syntax::Expr*, std::pair<Resolution, bool>> conditions;
  std::map<std::string, std::vector<StepId>, std::less<>> steps;
  std::vector<const Symbol*> fields;  ///< The variables that are declared to be `of` it.

  /// Whom to blame for work that no one expression causes.
  Span span() const { return owner != nullptr ? owner->span() : Span{}; }
};

inline QualifiedName Symbol::path() const {
  const QualifiedName whole = block->path.member(name());
  return key.empty() ? whole : whole.with_arguments(key);
}

inline bool is_action(const Term& term) {
  return term.kind == Term::Kind::Callable && term.symbol->declaration.as<syntax::Action>() != nullptr;
}

/// The variables of a process.
struct ProcessVariables {
  Symbol* symbol = nullptr;
  Block* locals = nullptr;
  VariableId position;
  VariableId done;  ///< Stands for `name.done` until the process's last position is known.
  std::optional<VariableId> queued;
  std::vector<VariableId> all_locals;     ///< Those of the sequences that it runs included.
  std::map<VariableId, Value> holder_of;  ///< For each mutex that it locks, the value that names it.

  // Of a controller's key.
  std::map<ExprId, VariableId> copies;        ///< What its pass has read, by the field's live value.
  std::map<QualifiedName, VariableId> stale;  ///< By object: whether that has changed since it was read.

  Controller* controller() const { return symbol->controller; }
};

/// A member that the options keep, with the names that it sees.
struct ScopedMember {
  const syntax::Member* member = nullptr;
  const Scope* scope = nullptr;
  bool from_scenario = false;
  Labels labels;
};

}  // namespace unwedge::lower
