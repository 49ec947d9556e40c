#pragma once

#include <optional>
#include <vector>

#include "commands/fix/conditions.h"
#include "commands/fix/sites.h"
#include "commands/fix/spec_to_fix.h"
#include "language/syntax.h"

namespace unwedge::fix {

using ChangeId = Id<struct ChangeTag>;
/// Sorted.
using ChangeSet = std::vector<ChangeId>;

struct Change {
  enum class Kind { Needs, MoveAfter, MoveBefore, Skip, Automate };

  Kind kind = Kind::Needs;
  /// The step or remedy. A move also has the step that it goes beside, and a skip all that it passes over.
  std::vector<SiteId> sites;
  std::optional<ConditionId> condition;

  SiteId site() const { return sites.front(); }
  bool is_move() const { return kind == Kind::MoveAfter || kind == Kind::MoveBefore; }
  friend auto operator<=>(const Change&, const Change&) = default;
};

/// A spec, with what changes to it are made of.
struct ChangeCatalog {
  explicit ChangeCatalog(const SpecToFix& spec) : subject(spec), sites(spec), conditions(spec) {}

  const SpecToFix& subject;
  Sites sites;
  Conditions conditions;
};

}  // namespace unwedge::fix
