#include <random>
#include <vector>

#include "random/random_spec.h"

namespace unwedge::testing {
namespace {

/// Draws are made one to a statement or within braces, since the order of a call's arguments is the
/// compiler's.
class ControllerGenerator {
 public:
  explicit ControllerGenerator(std::uint64_t seed) : random_(seed) {}

  std::string spec() {
    with_timeouts_ = chance(12);
    line({"enum Phase { New, Busy, Done }"});
    line({"mutex lease"});
    line({"var running = true"});
    object();
    line({"objects = [", chance(60) ? "1" : "2", "]Object()"});
    controller();
    line({"controllers = [i: len(objects)]Controller(objects[i])"});
    surroundings();
    properties();
    return text_;
  }

 private:
  using Parts = std::vector<std::string>;

  std::size_t pick(std::size_t count) { return random_() % count; }
  bool chance(std::size_t percent) { return pick(100) < percent; }
  std::string one_of(const Parts& parts) { return parts[pick(parts.size())]; }
  std::string name() { return "s" + std::to_string(steps_++); }
  static std::string join(const Parts& parts) {
    std::string text;
    for (const std::string& part : parts) text += part;
    return text;
  }
  void line(const Parts& parts) { text_ += join(parts) + "\n"; }

  void object() {
    line({"component Object {"});
    line({"var phase: Phase = New"});
    line({"var ready = ", chance(10) ? "true" : "false"});
    line({"var tries: 0..", chance(20) ? "100000" : "2", " = 0"});
    line({"cache seen { phase = phase; ready = ready }"});
    line({"step start when !ready", one_of({"", " && phase != New", " && phase == Busy"}),
          " { ready = true }"});
    if (chance(25))
      line({"step flap when ready && phase ", one_of({"== Busy", "!= Done", "== Done"}),
            " { ready = false }"});
    if (chance(10)) line({"step drift when phase == Busy && !ready { phase = New }"});
    line({"fault reset { ", one_of({"ready = false", "phase = New", "ready = false; phase = New"}), " }"});
    line({"remedy finish { phase = Done }"});
    line({"}"});
  }

  std::string test(const std::string& phase) {
    std::string first = join({chance(75) ? "o.seen.phase" : "o.phase", " == ", phase});
    if (chance(45)) return first;
    return join({first, " && ",
                 one_of({"o.seen.ready", "o.ready", "!o.seen.ready", "o.phase == " + phase,
                         "objects.all(p, p.phase != Busy || p == o)"})});
  }

  std::string write(const std::string& next) {
    std::string text = join(
        {"step ", name(), " { o.phase = ", next,
         chance(15) ? one_of({"; o.tries = (o.tries + 1) % 3", "; if o.tries < 2 { o.tries = o.tries + 1 }",
                              "; if o.tries < 3 { o.tries = o.tries + 1 }", "; o.ready = false"})
                    : "",
         " }"});
    if (chance(50)) text += join({" or fault write_fails { ", chance(70) ? "requeue" : "return", " }"});
    if (chance(10)) text = "lock lease; " + text + "; unlock lease";
    if (with_timeouts_ && chance(50))
      text = join({"either { step ", name(), " when o.ready } or { timeout ", name(), " } ", text});
    return text;
  }

  void controller() {
    line({"component Controller(o: Object) {"});
    line({"fault write_fails when false"});
    const bool is_reconciler = chance(80);
    line({is_reconciler
              ? "reconciler pass watches " + one_of({"o.seen", "o.seen", "o.seen.phase", "o.seen, o.phase"})
              : "process pass",
          chance(25) ? " while running {" : " {"});
    if (chance(15))
      line({"var noted = false; step note { noted = o.ready } if noted && o.phase == New { step ", name(),
            " }"});
    if (!is_reconciler) line({"loop { step poll"});
    const std::string leave = is_reconciler ? "return" : "continue";
    std::vector<std::pair<std::string, std::string>> rules{{"New", "Busy"}, {"Busy", "Done"}};
    if (chance(50)) std::swap(rules[0], rules[1]);
    if (chance(25)) rules.emplace_back("Done", one_of({"Done", "Done", "Busy"}));
    for (const auto& [from, to] : rules) {
      std::string body = write(to);
      if (!is_reconciler && body.find("requeue") != std::string::npos)
        body.replace(body.find("requeue"), 7, "continue");
      if (chance(20))
        body = join(
            {"if ", one_of({"o.ready", join({"o.phase == ", from}), "!o.seen.ready"}), " { ", body, " }"});
      line({"if ", test(from), " { ", body, " ", chance(70) ? leave : "", " }"});
    }
    if (!is_reconciler) line({"}"});
    line({"}"});
    line({"def resting = ", is_reconciler ? "pass.idle" : "true"});
    line({"}"});
  }

  void surroundings() {
    line({"fault crash { running = false; for c in controllers { restart c.pass } }"});
    line({"step come_back when !running { running = true",
          chance(20) ? "; for c in controllers { restart c.pass }" : "", " }"});
    if (chance(35)) line({"allow crash"});
    if (chance(40)) line({"allow controllers.write_fails max ", one_of({"1", "2"})});
    if (chance(20)) line({"allow objects.reset"});
  }

  void properties() {
    if (chance(30)) line({"fairness weak"});
    line({chance(80) ? "goal" : "recurring", " done: objects.all(o, o.phase == Done)",
          one_of({"", "", " && objects.all(o, o.ready)", " && controllers.all(c, c.resting)"})});
    if (chance(25))
      line({"invariant safe: ",
            one_of({"objects.count(o, o.phase == Busy) <= 1", "objects.all(o, o.phase != Done || o.ready)",
                    "objects.all(o, o.tries < 2)"})});
    if (chance(20))
      line({"reachable odd: objects.exists(o, o.seen.phase == Done && o.phase ",
            one_of({"== Busy", "== New", "== Done"}), ")"});
  }

  std::mt19937_64 random_;
  std::string text_;
  std::size_t steps_ = 0;
  bool with_timeouts_ = false;
};

}  // namespace

std::string random_controller_spec(std::uint64_t seed) {
  return ControllerGenerator(seed).spec();
}

}  // namespace unwedge::testing
