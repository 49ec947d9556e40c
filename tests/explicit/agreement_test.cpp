#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/diagnostic.h"
#include "commands/export/promela.h"
#include "engines/explicit/exploration.h"
#include "random/random_spec.h"
#include "random/reference.h"
#include "support/catch.h"
#include "system/replay.h"

namespace unwedge::testing {
namespace {

/// With the usual batches, these specs would be finished before a second thread started.
ExploreOptions with_threads(unsigned threads) {
  return {.threads = threads, .most_lanes = threads == 1 ? Batch::kMostLanes : 3};
}

/// What differs from the reference, or nothing.
std::string disagreement(const System& system, const Reference& reference) {
  for (const unsigned threads : {1U, 2U, 8U}) {
    Budget budget({});
    const Exploration exploration(system, with_threads(threads), budget);
    const Finding finding = exploration.finding().value_or(Finding());
    confirm(system, finding);
    const std::string where = " at " + std::to_string(threads) + " threads";
    if (exploration.verdict() != reference.verdict) return "verdict" + where;
    if (exploration.states() != reference.states) return "state count" + where;
    if (finding.property != reference.property) return "property" + where;
    if (finding.path.value_or(Path()).steps != reference.trace) return "trace" + where;
  }
  return "";
}

struct SpinRun {
  std::size_t states = 0;
  bool found_error = false;
};

SpinRun run_spin(const System& system) {
  std::string folder = (std::filesystem::temp_directory_path() / "unwedge-spin-XXXXXX").string();
  REQUIRE(mkdtemp(folder.data()) != nullptr);
  std::ofstream(folder + "/model.pml") << to_promela(system);
  const std::string command =
      "cd '" + folder +
      "' && (spin -o2 -a model.pml && cc -w -DSAFETY -DNOREDUCE -o pan pan.c && ./pan -w16) >out 2>&1";
  const int status = std::system(command.c_str());
  std::stringstream output;
  output << std::ifstream(folder + "/out").rdbuf();
  std::filesystem::remove_all(folder);
  INFO(output.str());
  REQUIRE(status == 0);
  SpinRun run{.found_error = output.str().find("errors: 0") == std::string::npos};
  for (std::string line; std::getline(output, line);) {
    if (line.find("states, stored") != std::string::npos) run.states = std::stoull(line);
  }
  return run;
}

}  // namespace

TEST_CASE("on random specs, the explorer agrees with the reference at any thread count") {
  std::map<Verdict, std::size_t> verdicts;
  std::size_t checked = 0;
  std::size_t wide = 0;
  for (std::uint64_t seed = 0; seed < seed_count(800); ++seed) {
    const std::string text = random_spec(seed);
    INFO("seed " << seed << "\n" << text);
    const System system = lower_text(text);
    try {
      const Reference reference(system);
      if (const std::string what = disagreement(system, reference); !what.empty()) {
        FAIL(what << " differs, also in:\n"
                  << shrink(text, [](const System& smaller) {
                       return !disagreement(smaller, Reference(smaller)).empty();
                     }));
      }
      ++verdicts[reference.verdict];
      ++checked;
      wide += Layout(system).words() > 2 ? 1 : 0;
    } catch (const Reference::TooLarge&) {
      continue;
    }
  }
  CHECK(checked * 3 > seed_count(800) * 2);
  CHECK(wide * 10 > checked);
  for (const Verdict verdict : {Verdict::Invalid, Verdict::Violation, Verdict::Deadlock, Verdict::Livelock,
                                Verdict::Starvation, Verdict::Unreachable, Verdict::Ok}) {
    INFO(name_of(verdict) << " in " << verdicts[verdict] << " of " << checked);
    CHECK(verdicts[verdict] * 20 >= checked);
  }
}

TEST_CASE("SPIN counts the same states in the Promela export, and fails the same assertions") {
  std::map<Verdict, int> wanted{{Verdict::Ok, 10}, {Verdict::Violation, 2}, {Verdict::Invalid, 2}};
  int wide = 0;
  for (std::uint64_t seed = 0;
       wanted[Verdict::Ok] + wanted[Verdict::Violation] + wanted[Verdict::Invalid] > 0; ++seed) {
    INFO("seed " << seed);
    const System system = lower_text(random_spec(seed));
    if (std::ranges::count(system.steps, Step::Kind::Timeout, &Step::kind) > 0) {
      CHECK_THROWS_AS(to_promela(system), InputError);
      continue;
    }
    Budget budget({});
    const Exploration exploration(system, {}, budget);
    if (wanted[exploration.verdict()] == 0 ||
        (exploration.verdict() == Verdict::Ok && exploration.states() < 60))
      continue;
    --wanted[exploration.verdict()];
    const SpinRun spin = run_spin(system);
    CHECK(spin.found_error == (exploration.verdict() != Verdict::Ok));
    if (spin.found_error) continue;
    const std::size_t choice_of_start = exploration.state_space()->starts() > 1 ? 1 : 0;
    CHECK(spin.states == exploration.states() + choice_of_start);
    wide += exploration.model()->layout().words() > 1 ? 1 : 0;
  }
  CHECK(wide > 0);
}

}  // namespace unwedge::testing
