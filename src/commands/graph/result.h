#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.h"

namespace unwedge {

/// What the `needs` between components say about tearing them down. It has an order or a conflict.
struct TeardownOrder {
  /// `first` must go before `then`, because `step` needs `condition`.
  struct Constraint {
    std::string first;
    std::string then;
    std::string step;
    std::string condition;
    Location location;
  };

  std::vector<std::vector<std::string>> order;  ///< Stages, whose members may go in any order.
  std::vector<Constraint> conflict;             ///< A shortest cycle.
};

/// A system's components and what they have to do with each other. An array is one component.
struct DependencyGraph {
  struct Component {
    std::string name;  ///< Its path without indexes. Empty for the file's and the scenario's own members.
    std::string type;
    std::size_t count = 0;
  };

  struct Reason {
    std::string step;
    std::string condition;  ///< Empty for a write.
  };

  struct Dependency {
    enum class Kind { Needs, Writes };

    std::size_t from = 0;  ///< Into `components`: the one whose step it is.
    std::size_t to = 0;
    Kind kind = Kind::Needs;
    std::vector<Reason> reasons;
  };

  std::vector<Component> components;
  std::vector<Dependency> dependencies;
  std::optional<TeardownOrder> teardown;
};

}  // namespace unwedge
