#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unwedge::report {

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
};

/// The formats are mermaid, dot and json.
std::string render(const DependencyGraph& graph, std::string_view format);

}  // namespace unwedge::report
