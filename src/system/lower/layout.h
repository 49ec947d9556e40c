#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "language/program.h"

namespace unwedge::lower {

class ErrorLog;

/// One branch of an `if` around a declaration.
struct Guard {
  const syntax::Expr* condition = nullptr;
  bool outcome = true;
  const Guard* outer = nullptr;
};

/// A member or a parameter that gives a name its meaning, if its guards hold.
struct Declaration {
  const syntax::Name* name = nullptr;
  const syntax::Member* member = nullptr;
  const syntax::Parameter* parameter = nullptr;
  const Guard* guard = nullptr;

  template <class Kind>
  const Kind* as() const {
    return member != nullptr ? member->as<Kind>() : nullptr;
  }
};

/// The names that a body declares under any options. All the instances of a component share one.
struct Layout {
  std::map<std::string_view, std::vector<Declaration>> names;
  /// For each member of an enum or of `states`, the declarations that list it, by their names.
  std::map<std::string_view, std::multimap<std::string_view, Declaration>> listing;
  std::vector<Declaration> scenarios;
  std::set<std::string_view> steps;
  std::set<std::string_view> properties;
  std::deque<Guard> guards;
};

/// Steps, properties and scenarios have names of their own kinds, which no expression can use.
bool declares_name(const syntax::Member& member);

/// Those of an enum or of `states`. Null for any other declaration.
const std::vector<syntax::Name>* members_of(const Declaration& declaration);

/// Adds the members to the layout, with those of the files that they import.
void lay_out(const syntax::Program& program, const std::vector<const syntax::Members*>& bodies,
             Layout& layout, ErrorLog& errors);

}  // namespace unwedge::lower
