#pragma once

// What a body declares under any options. The resolver and lowering both look names up in these.

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "language/program.h"
#include "language/syntax.h"

namespace unwedge::names {

/// One branch of an `if` around a declaration.
struct IfBranch {
  const syntax::Expr* condition = nullptr;
  bool outcome = true;
  const IfBranch* outer = nullptr;
};

/// A member or a parameter that gives a name its meaning, if the options take its branch.
struct Declaration {
  const syntax::Name* name = nullptr;
  const syntax::Member* member = nullptr;
  const syntax::Parameter* parameter = nullptr;
  const IfBranch* branch = nullptr;

  template <class Kind>
  const Kind* as() const {
    return member != nullptr ? member->as<Kind>() : nullptr;
  }
  bool is_type() const { return member != nullptr && member->is<syntax::Enum, syntax::Component>(); }
};

struct Declarations {
  using Names = std::map<std::string_view, std::vector<const syntax::Name*>>;

  std::map<std::string_view, std::vector<Declaration>> by_name;
  /// For each member of an enum or of `states`, the declarations that list it, by their names.
  std::map<std::string_view, std::multimap<std::string_view, Declaration>> enums_by_member;
  std::vector<Declaration> scenarios;
  Names steps;  ///< Those of the body's processes and sequences included.
  Names properties;
  std::deque<IfBranch> branches;
};

/// Steps, properties and scenarios have names of their own kinds, which no expression can use.
bool declares_name(const syntax::Member& member);

bool is_controller(const syntax::Member& member);
/// Whether it is a reconciler or a controller.
bool has_queue(const syntax::Member& member);

/// Those of an enum or of `states`. Null for any other declaration.
const std::vector<syntax::Name>* members_of(const Declaration& declaration);

/// The blocks of members or of process items that stand directly in this member.
std::vector<const syntax::Members*> blocks_in(const syntax::Member& member);

/// Is told of work, and of how many `if`s and imports deep it is. It throws to end the work.
using Meter = std::function<void(Span span, std::size_t work, std::size_t depth)>;

/// Adds the parameters and the bodies' members, with those of the files that they import.
void collect(const syntax::Program& program, const std::vector<syntax::Parameter>& parameters,
             const std::vector<const syntax::Members*>& bodies, Declarations& declared, const Meter& meter);

}  // namespace unwedge::names
