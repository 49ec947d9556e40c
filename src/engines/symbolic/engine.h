#pragma once

#include <cstdint>
#include <memory>

#include "base/budget.h"
#include "engines/engine.h"
#include "engines/outcome.h"
#include "system/system.h"

namespace unwedge {

/// An exact check with decision diagrams, whose cost goes by how regular a state space is, not how large.
class SymbolicEngine : public Engine {
 public:
  struct Options {
    /// Without, every state is counted, whatever is found in an end.
    bool reduce = true;
    /// Another gives other variable orders.
    std::uint64_t order_seed = 0;
  };

  SymbolicEngine(const System& system, Options options, Budget& budget)
      : Engine(system, budget), options_(options) {}

  Outcome check(const Query& query) override;
  std::unique_ptr<Engine> for_variant(const System& variant) const override;

 private:
  Options options_;
};

std::unique_ptr<Engine> make_symbolic_engine(const System& system, const EngineOptions& options,
                                             Budget& budget);

}  // namespace unwedge
