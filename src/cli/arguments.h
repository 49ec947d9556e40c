#pragma once

#include <optional>
#include <string>
#include <vector>

namespace unwedge::cli {

/// The flags that commands share, as typed. A command is offered only the flags that it honours.
struct Arguments {
  std::vector<std::string> paths;
  std::vector<std::string> scenarios;
  std::vector<std::string> settings;
  std::string fairness;
  std::string engine;

  std::string format;
  std::optional<std::string> output;

  std::optional<std::string> threads;
  std::optional<std::string> timeout;
  std::optional<std::string> max_memory;
  std::optional<std::string> max_states;
  bool timed = false;
  bool no_reduce = false;
  bool keep_going = false;
  bool stats = false;
  bool strict = false;
  bool verbose = false;
};

}  // namespace unwedge::cli
