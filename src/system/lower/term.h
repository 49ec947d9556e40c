#pragma once

// What an expression stands for while a spec is written out: a typed value, or a thing that has members.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system/system.h"

namespace unwedge::lower {

struct Block;
struct List;
struct Symbol;

struct Enumeration {
  std::string name;
  TypeId type;
  std::map<std::string, Value, std::less<>> values;
};

struct Term {
  enum class Kind : std::uint8_t {
    Boolean,      ///< `expr`
    Integer,      ///< `expr`
    Enumeration,  ///< `expr` and `enumeration`
    Duration,     ///< `expr`, a constant number of nanoseconds
    String,       ///< `expr`, a constant index into the table of strings
    Instance,     ///< `block`
    None,
    List,      ///< `list`
    Choice,    ///< The item of `list` that `expr` picks at run time. References are Choices.
    Missing,   ///< In a Choice, what is reached through none. Using it fails at run time.
    Record,    ///< The fields of the cache `symbol`, in `list`
    Mutex,     ///< `expr` and `variable`
    Process,   ///< `symbol`
    Callable,  ///< `symbol`: an action, a sequence, or a def with parameters
    Type,      ///< `symbol`: an enum or a component
  };

  Kind kind = Kind::None;
  ExprId expr;
  const Enumeration* enumeration = nullptr;
  const List* list = nullptr;
  Block* block = nullptr;
  Symbol* symbol = nullptr;
  std::optional<VariableId> variable;  ///< Set if this is the variable itself.
  bool read_only = false;              ///< Reached as a parameter, a def or a cache.

  bool is_scalar() const { return kind <= Kind::String; }
  friend auto operator<=>(const Term&, const Term&) = default;
};

struct List {
  std::vector<Term> items;
  /// An item that shows the type, looking through Choices and past none. Missing if there are no items.
  Term sample{Term::Kind::Missing};
  /// Where each instance is, with none as null. Empty unless the items are distinct instances.
  std::map<const Block*, Value> positions;
  std::size_t depth = 1;
  bool is_joined = false;  ///< It is `xs.name`, where that member is an array.
};

inline Term boolean(ExprId expr) {
  return {Term::Kind::Boolean, expr};
}

inline Term integer(ExprId expr) {
  return {Term::Kind::Integer, expr};
}

inline Term read_only(Term term) {
  term.read_only = true;
  return term;
}

/// The term itself, or for a Choice, one that it may pick.
inline const Term& sample_of(const Term& term) {
  return term.kind == Term::Kind::Choice ? term.list->sample : term;
}
const Term& sample_of(const Term&& term) = delete;

inline bool is_reference(const Term& term) {
  return sample_of(term).kind == Term::Kind::Instance || sample_of(term).kind == Term::Kind::None;
}

}  // namespace unwedge::lower
