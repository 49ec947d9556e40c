#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <set>

#include "commands/inputs.h"
#include "commands/prove/prove.h"
#include "random/random_spec.h"
#include "smt/proofs.h"
#include "support/catch.h"

namespace unwedge::testing {
namespace {

struct Tally {
  std::size_t properties = 0;
  std::size_t decided = 0;

  void add(const smt::Proofs& proofs) {
    for (const smt::PropertyResult& outcome : proofs.properties) {
      ++properties;
      decided += outcome.proof.status != ProofOutcome::Status::Open ? 1 : 0;
    }
  }

  void print(const char* of) const {
    if (std::getenv("UNWEDGE_SEEDS") != nullptr)
      std::cout << "Decided " << decided << " of " << properties << " properties of " << of << ".\n";
  }
};

bool agrees_or_is_too_large(const System& system, const smt::Proofs& proofs) {
  try {
    const std::string disputed = contradiction(system, proofs);
    UNSCOPED_INFO("disputed: " << disputed);
    return disputed.empty();
  } catch (const LimitReached&) {
    WARN("too large to explore");
    return true;
  }
}

}  // namespace

TEST_CASE("on random specs, the prover and the explorer agree, and z3 accepts the certificates") {
  Tally tally;
  std::set<Verdict> verdicts;
  for (std::uint64_t seed = 0; seed < seed_count(32); ++seed) {
    const std::string text = random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    const System system = lower_text(text);
    const smt::Proofs proofs = proofs_of(system, {.patience = 1, .certificate = true});
    CHECK(agrees_or_is_too_large(system, proofs));
    if (seed % 3 == 0) CHECK(rechecked(proofs.certificate) == "unsat");
    verdicts.insert(proofs.verdict());
    tally.add(proofs);
  }
  tally.print("random specs");
  CHECK(tally.decided * 100 >= tally.properties * 80);
  CHECK(verdicts.size() >= 6);
}

TEST_CASE("the prover too keeps transient steps out of fair loops") {
  System system = lower_text(R"(
    var on = false
    var done = false
    step up when !on && !done { on = true }
    step down when on && !done { on = false }
    step finish when on { done = true }
    goal finished: done
    fairness weak
  )");
  CHECK(proofs_of(system, {.patience = 1}).verdict() == Verdict::Starvation);
  std::ranges::find(system.steps, "down", &Step::name)->is_transient = true;
  CHECK(proofs_of(system, {.patience = 1}).verdict() == Verdict::Ok);
}

TEST_CASE("on the examples, the prover decides every expect line as the explorer does") {
  std::vector<Diagnostic> errors;
  const Selection selection{.paths = {"examples"}};
  for (const Input& input : load_inputs(selection, errors)) {
    for (const Expectation& expectation : input.system.expectations) {
      const System system = lower_again(input, selection, expectation.settings);
      if (system.timed || expectation.timed || expectation.property) continue;
      INFO(system.file << " " << system.scenario.value_or(""));
      std::string certificate;
      CHECK(prove(system, {}, {}, certificate).verdict == expectation.verdict);
    }
  }
  CHECK(errors.empty());
}

// It takes minutes, so it runs only if it is asked for by its tag.
TEST_CASE("on the shipped scenarios, the prover and the explorer agree", "[.scenarios]") {
  std::vector<Diagnostic> errors;
  Tally tally;
  for (const Input& input : load_inputs({.paths = {"scenarios"}}, errors)) {
    if (input.system.timed) continue;
    INFO(input.system.file << " " << input.system.scenario.value_or(""));
    const smt::Proofs proofs = proofs_of(input.system, {.patience = seed_count(3)});
    CHECK(agrees_or_is_too_large(input.system, proofs));
    tally.add(proofs);
    tally.print(input.system.file.c_str());
  }
  CHECK(tally.decided > 0);
}

}  // namespace unwedge::testing
