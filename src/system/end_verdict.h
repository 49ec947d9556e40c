#pragma once

// What the goals and `recurring` properties make of an end, whichever engine found it.

#include <algorithm>
#include <optional>

#include "system/system.h"

namespace unwedge {

/// Whether any property of the system speaks of its ends.
inline bool has_end_property(const System& system) {
  return std::ranges::any_of(system.properties, [](const Property& property) {
    return property.kind == Property::Kind::Goal || property.kind == Property::Kind::Recurring;
  });
}

/// Where a property holds among the states of an end.
struct TruthInEnd {
  bool somewhere = false;
  bool throughout = false;
};

/// Ok, Deadlock or Livelock.
constexpr Verdict judge_end(Property::Kind kind, TruthInEnd holds) {
  if (kind != Property::Kind::Goal && kind != Property::Kind::Recurring) return Verdict::Ok;
  if (!holds.somewhere) return Verdict::Deadlock;
  return kind == Property::Kind::Goal && !holds.throughout ? Verdict::Livelock : Verdict::Ok;
}

struct EndVerdict {
  Verdict verdict = Verdict::Ok;
  std::optional<PropertyId> property;  ///< The first with that verdict, unless it is Ok.
};

/// The worst over all properties. `truth_of` gives the TruthInEnd for a PropertyId.
template <class TruthOf>
EndVerdict judge_end(const System& system, TruthOf truth_of) {
  EndVerdict worst;
  for (const PropertyId id : system.properties.ids()) {
    const Verdict verdict = judge_end(system.properties[id].kind, truth_of(id));
    if (verdict < worst.verdict) worst = {verdict, id};
  }
  return worst;
}

}  // namespace unwedge
