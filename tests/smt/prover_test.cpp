#include "random/random_spec.h"
#include "smt/proofs.h"
#include "support/catch.h"

namespace unwedge::testing {
namespace {

/// The verdict, which the explorer and the `z3` command must both bear out.
Verdict proved_verdict(const std::string& text) {
  INFO(text);
  const System system = lower_text(text);
  const smt::Proofs proofs = proofs_of(system, {.patience = 2, .certificate = true});
  const std::string disputed = contradiction(system, proofs);
  INFO(disputed);
  CHECK(disputed.empty());
  CHECK(rechecked(proofs.certificate) == "unsat");
  return proofs.verdict();
}

}  // namespace

TEST_CASE("a hang is some state that is stuck, although other paths go on") {
  const std::string spec = R"(
    states Waiting, Stuck, Done
    step finish: Waiting -> Done
    goal done: state == Done
  )";
  CHECK(proved_verdict(spec) == Verdict::Ok);
  CHECK(proved_verdict(spec + "step slip: Waiting -> Stuck") == Verdict::Deadlock);
  CHECK(proved_verdict(spec + "step slip: Waiting -> Stuck; fault jolt: Stuck -> Done; allow jolt") ==
        Verdict::Deadlock);
  CHECK(proved_verdict(spec + "step undo: Done -> Waiting") == Verdict::Livelock);
}

TEST_CASE("ok includes that nothing is invalid") {
  const std::string spec = "var n: 0..3 = 0; var on = false; invariant fine: n < 9\n";
  CHECK(proved_verdict(spec + "step up when n < 3 { n = n + 1 }") == Verdict::Ok);
  CHECK(proved_verdict(spec + "step up { n = n + 1 }") == Verdict::Invalid);
  CHECK(proved_verdict(spec + "step test when n != 0 && 6 / n > 1") == Verdict::Ok);
  CHECK(proved_verdict(spec + "step test when 6 / n > 1 && n != 0") == Verdict::Invalid);
  CHECK(proved_verdict(spec + "step up { on = true }; on up { n = 4 }") == Verdict::Invalid);
}

TEST_CASE("a timeout fires in an end, and only there") {
  const std::string spec = R"(
    var busy = false; var answered = false; var failed = false; var n: 0..1 = 0
    step spin { busy = !busy }
    timeout give_up when !answered { failed = true }
  )";
  const std::string answer = "step answer when busy { answered = true }\n";
  CHECK(proved_verdict(spec + answer + "invariant patient: !failed") == Verdict::Ok);
  CHECK(proved_verdict(spec + "invariant patient: !failed") == Verdict::Violation);
  CHECK(proved_verdict(spec + answer + "reachable late: failed") == Verdict::Unreachable);
  CHECK(proved_verdict(spec + answer + "goal late: failed") == Verdict::Deadlock);
  CHECK(proved_verdict(spec + "goal late: failed") == Verdict::Ok);
  const std::string overflow = "timeout burst when !answered { n = n + 1 }; invariant fine: n < 2";
  CHECK(proved_verdict(spec + answer + overflow) == Verdict::Ok);
  CHECK(proved_verdict(spec + overflow) == Verdict::Invalid);
}

TEST_CASE("weak fairness rejects luck, and nothing else") {
  const std::string spec = R"(
    var open = false; var done = false
    step flap when !done { open = !open }
    goal finished: done
    fairness weak
  )";
  CHECK(proved_verdict(spec + "step finish when open { done = true }") == Verdict::Starvation);
  CHECK(proved_verdict(spec + "step finish { done = true }") == Verdict::Ok);
}

TEST_CASE("a counter that keeps in step with a count is found as a lemma") {
  const System system = lower_text(R"(
    var out: 0..3 = 0
    component Node {
      states Up, Down
      step stop: Up -> Down when out < 3 { out = out + 1 }
      step start: Down -> Up { out = out - 1 }
    }
    nodes = [9]Node()
    invariant few: nodes.count(n, n is Down) <= 3
  )");
  CHECK(proofs_of(system, {.depth = 1}).verdict() == Verdict::Ok);
}

TEST_CASE("a hang whose end is too large to list is found as a trap") {
  const smt::Proofs proofs = proofs_of(lower_text(R"(
    component Poller { var awake = false; step poll { awake = !awake } }
    pollers = [40]Poller()
    var key = true; var done = false
    step lose when !done { key = false }
    step finish when key { done = true }
    goal finished: done
  )"));
  REQUIRE(proofs.verdict() == Verdict::Deadlock);
  CHECK(proofs.worst_finding()->end_size == smt::kUnknownEndSize);
  CHECK(proofs.worst_finding()->path->steps.size() == 1);
  CHECK(proofs.properties.begin()->proof.lemmas == std::vector<std::string>{"!key"});
}

TEST_CASE("a trap's trace may be shortened into a small end") {
  const smt::Proofs proofs = proofs_of(lower_text(R"(
    var broken = false; var busy = false; var finished = false
    var left: 0..50 = 50; var n: 0..1000000 = 0
    step start when !broken && !finished && !busy { busy = true }
    step slip when !broken && !finished { broken = true }
    step finish when !broken && !finished { finished = true; busy = false }
    step wind_down when broken && !busy && left > 0 { left = left - 1 }
    step spin when broken && busy { n = (n + 1) % 1000001 }
    goal done: finished
  )"));
  REQUIRE(proofs.verdict() == Verdict::Deadlock);
  CHECK(proofs.worst_finding()->end_size == 1);
  CHECK(proofs.worst_finding()->path->steps.size() == 51);
}

TEST_CASE("a certificate fails if any lemma is made false, or if all are made true") {
  const System system = lower_text(R"(
    var asked = false; var granted = false; var done = false
    step ask { asked = true }
    step grant when asked { granted = true }
    step finish when granted { done = true }
    invariant polite: !done || asked
    goal finished: done
  )");
  const std::string certificate = proofs_of(system, {.certificate = true}).certificate;
  REQUIRE(rechecked(certificate) == "unsat");
  // A definition's body begins on its second line.
  const auto tampered = [](std::string text, std::size_t definition, const std::string& body) {
    const std::size_t begin = text.find('\n', definition);
    std::size_t end = begin;
    for (int depth = 1; depth > 0; ++end) depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
    return text.replace(begin, end - 1 - begin, "\n" + body);
  };
  const std::string lemma = "(define-fun lemma.";
  std::string weakened = certificate;
  for (std::size_t at = 0; (at = weakened.find(lemma, at + 1)) != std::string::npos;)
    weakened = tampered(weakened, at, "true");
  CHECK(rechecked(weakened) == "sat");
  for (std::size_t at = 0; (at = certificate.find(lemma, at + 1)) != std::string::npos;)
    CHECK(rechecked(tampered(certificate, at, "false")) == "sat");
  CHECK(rechecked(tampered(certificate, certificate.find("(define-fun cleared."), "true")) == "sat");
}

}  // namespace unwedge::testing
