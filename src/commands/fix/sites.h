#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "commands/fix/pattern.h"
#include "commands/fix/spec_to_fix.h"
#include "system/system.h"

namespace unwedge::fix {

using SiteId = Id<struct SiteTag>;

/// Something that may be changed: all the steps, or all the remedies, that one path names.
struct Site {
  Pattern name;
  DeclaringScope scope;
  bool is_remedy = false;
  FileOrigin origin = FileOrigin::User;
  bool has_effects = false;
  Table<ScenarioId, std::vector<StepId>> steps;
  Table<ScenarioId, std::size_t> elements;

  std::string own_name() const { return name.path.own_name(); }
};

/// What may be changed. That is never a fault, a scenario's own step or what `patchable` leaves out, and an
/// instance that a scenario declares only if `patchable` names it.
class Sites {
 public:
  struct Member {
    std::optional<SiteId> site;
    std::size_t element = 0;
  };

  explicit Sites(const SpecToFix& subject);

  const Table<SiteId, Site>& all() const { return sites_; }
  const Site& operator[](SiteId id) const { return sites_[id]; }
  /// A step that a patch has added has no site.
  Member of(ScenarioId scenario, StepId step) const {
    return step.index < members_[scenario].size() ? members_[scenario][step] : Member();
  }

 private:
  Table<SiteId, Site> sites_;
  Table<ScenarioId, Table<StepId, Member>> members_;
};

/// Whether the variable is a process's own: its position, its queue or a local.
bool is_private(const Variable& variable);
/// Whether the step writes anything that outlasts its process.
bool has_effects(const System& system, const Step& step);

}  // namespace unwedge::fix
