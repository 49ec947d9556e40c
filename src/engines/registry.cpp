#include "engines/registry.h"

#include <algorithm>
#include <array>

#include "engines/explicit/engine.h"
#include "engines/symbolic/engine.h"

namespace unwedge {
namespace {

struct Registration {
  std::string_view name;
  /// Null if `--engine` cannot ask for it.
  std::unique_ptr<Engine> (*make)(const System&, const EngineOptions&, Budget&) = nullptr;
};

/// In the order of EngineKind. A new engine goes last.
constexpr std::array kEngines = {
    Registration{"explicit", make_explicit_engine},
    Registration{"symbolic", make_symbolic_engine},
    Registration{"runs"},   // It can never pass a system, so it only serves the portfolio.
    Registration{"timed"},  // A timed system gets it.
    Registration{"smt"},    // `prove` uses it.
};

}  // namespace

std::string_view name_of(EngineKind engine) {
  return kEngines[static_cast<std::size_t>(engine)].name;
}

std::vector<std::string> engine_choices() {
  std::vector<std::string> names;
  for (const Registration& engine : kEngines) {
    if (engine.make != nullptr) names.emplace_back(engine.name);
  }
  return names;
}

std::optional<EngineKind> engine_named(std::string_view name) {
  const auto found = std::ranges::find(kEngines, name, &Registration::name);
  if (found == kEngines.end() || found->make == nullptr) return std::nullopt;
  return static_cast<EngineKind>(found - kEngines.begin());
}

Outcome check_with(EngineKind kind, const System& system, const EngineOptions& options, const Query& query,
                   Budget& budget) {
  Outcome outcome = kEngines[static_cast<std::size_t>(kind)].make(system, options, budget)->check(query);
  outcome.engine = kind;
  return outcome;
}

}  // namespace unwedge
