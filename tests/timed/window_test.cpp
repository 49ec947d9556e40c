#include "commands/check/check.h"
#include "random/random_spec.h"
#include "support/catch.h"
#include "timed/timed_spec.h"

namespace unwedge::testing {
namespace {

using WindowKind = TimingWindow::Kind;
using Conditions = std::vector<std::string>;

std::optional<TimingWindow> window_in(const std::string& text) {
  return check(lower_text(text), {}).findings.at(0).window;
}

std::string race(const std::string& work, const std::string& limit) {
  return "var done = false; var late = false\nstep work when !done && !late " + work + " { done = true }\n" +
         "step give_up when !done && !late " + limit + " { late = true }\ninvariant in_time: !late\n";
}

}  // namespace

TEST_CASE("a window names the race") {
  const TimingWindow open = *window_in(race("after 0s..30s", "after 20s"));
  CHECK(open.kind == WindowKind::Open);
  CHECK(open.conditions == Conditions{"Needs work (0s..30s) to take longer than give_up (20s)."});

  const TimingWindow closed = *window_in(race("after 0s..10s", "after 20s"));
  CHECK(closed.kind == WindowKind::Closed);
  CHECK(closed.conditions == Conditions{"Needs work (0s..10s) to take longer than give_up (20s)."});

  CHECK(window_in(race("after 0s..20s", "after 20s"))->kind == WindowKind::Open);
}

TEST_CASE("a step with no upper bound is never overdue, however long a window is") {
  const TimingWindow window = *window_in(R"(
    var n: 0..3 = 0; var seen = false
    step wait when n < 3 after 600000h { n = n + 1 }
    step look when !seen after exponential(1s) { seen = true }
    invariant low: n < 3)");
  CHECK(window.kind == WindowKind::Open);
}

TEST_CASE("a spec with no durations has no window") {
  CHECK(!window_in(race("", "")));
}

TEST_CASE("the order of unrelated steps does not close a window") {
  const TimingWindow window = *window_in(R"(
    var idle = false; var logged = false
    step doze when !idle after 30m { idle = true }
    step log when !logged { logged = true }
    invariant awake: !(idle && logged))");
  CHECK(window.kind == WindowKind::Open);
  CHECK(window.conditions == Conditions{"Needs 30m to pass before doze (with !idle throughout)."});
}

TEST_CASE("a window says how long a step must be held up") {
  const TimingWindow window = *window_in(R"(
    var idle = false; var asked = false; var called = false; var stuck = false
    step doze when !idle && !called after 30m { idle = true }
    step ask when !asked after 0s..1h { asked = true }
    step call when asked && !called after 0s..1m { called = true; stuck = idle }
    invariant answers: !stuck)");
  CHECK(window.conditions.at(1) == "Needs ask (0s..1h) to take at least 29m.");
}

TEST_CASE("no durations let a fixed delay overtake itself") {
  CHECK(window_in(R"(
    component Timer(armed: bool) { var rung = false; step ring when armed && !rung after 1m { rung = true } }
    var later = false
    step pause when !later after 5s { later = true }
    first = Timer(true)
    second = Timer(later)
    invariant in_order: first.rung || !second.rung)")
            ->kind == WindowKind::None);
}

TEST_CASE("a violation with an open window is one in a timed check too") {
  int open = 0;
  int closed = 0;
  for (std::uint64_t seed = 1; seed <= seed_count(80); ++seed) {
    std::string text = random_timed_spec(seed);
    text = text.substr(0, text.rfind('\n', text.size() - 2)) + "\ninvariant safe: !(c && (a || b))\n";
    INFO("seed " << seed << "\n" << text);
    System system = lower_text(text);
    const CheckResult plain = check(system, {});
    if (plain.findings.empty() || !plain.findings[0].window) continue;
    const WindowKind kind = plain.findings[0].window->kind;
    REQUIRE(kind != WindowKind::Unknown);
    ++(kind == WindowKind::Open ? open : closed);
    system.timed = true;
    if (kind == WindowKind::Open) REQUIRE(check(system, {}).verdict <= Verdict::Violation);
  }
  CHECK(open >= 3);
  CHECK(closed >= 3);
}

}  // namespace unwedge::testing
