#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge {

/// What decided a verdict: a row of the table in registry.cpp. A further row needs a name here only if other
/// code is to treat it specially.
enum class EngineKind { Explicit, Symbolic, Runs, Timed, Smt };

/// As in the JSON.
std::string_view name_of(EngineKind engine);
/// What `--engine` takes.
std::vector<std::string> engine_choices();
/// Nothing unless the name is one of those.
std::optional<EngineKind> engine_named(std::string_view name);

}  // namespace unwedge
