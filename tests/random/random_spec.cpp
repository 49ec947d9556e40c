#include "random/random_spec.h"

#include <fmt/core.h>

#include <cstdlib>
#include <random>
#include <vector>

#include "base/diagnostic.h"
#include "system/spec.h"

namespace unwedge::testing {
namespace {

using Names = std::vector<std::string>;

/// What an expression or an effect may name.
struct Scope {
  Names flags;
  Names counters;  ///< Each has the range -1..2.
  Names machines;  ///< Variables with the values A, B and C.
  Names facts;     ///< Conditions that cannot be assigned.
};

/// Draws are made one to a statement or within braces, since the order of a call's arguments is the
/// compiler's.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  std::string spec() {
    careless_ = chance(14);
    loose_ = chance(45);
    with_timeouts_ = chance(15);
    lucky_ = chance(17);
    const int units = pick(4) == 0 ? 3 : 2;
    text_ = "enum Phase { A, B, C }\nmutex turn\n";
    line(
        "component Leaf(wanted: bool) { var open = false; step follow when open != wanted { open = wanted } "
        "}");
    if (chance(25)) padding("before");
    top_ = {{"g"}, {}, {}, {}};
    line("var g = ", chance(8) ? "oneof(false, true)" : "false");
    if (chance(40)) declare_counter("total", top_);
    with_owner_ = chance(20);
    if (with_owner_) line("var owner in units = none");
    unit();
    line("units = [i: ", std::to_string(units), "]Unit(units, odd: ", chance(20) ? "i == 0" : "false",
         ", next: units[(i + 1) % ", std::to_string(units), "])");
    if (chance(25)) padding("after");
    top_.facts = {"units.all(u, u.phase == C)", "units.exists(u, u.phase == B)",
                  "units.count(u, u.phase != A) < 2", "units.all(u, !u.f)"};
    if (chance(12)) top_.facts.emplace_back("units[0].phase == C");
    surroundings();
    properties();
    return text_;
  }

 private:
  int pick(std::size_t count) { return static_cast<int>(random_() % count); }
  bool chance(int percent) { return pick(100) < percent; }
  std::string one_of(const Names& names) { return names[pick(names.size())]; }
  std::string phase() { return one_of({"A", "B", "C"}); }

  static std::string join(const Names& parts) {
    std::string text;
    for (const std::string& part : parts) text += part;
    return text;
  }

  /// At most one of the parts may draw.
  template <class... Parts>
  void line(const Parts&... parts) {
    text_ += join({parts...}) + "\n";
  }

  void declare_counter(const std::string& name, Scope& scope) {
    line("var ", name, ": -1..2 = 0");
    scope.counters.push_back(name);
  }

  /// Makes the state wide, so that fields cross from one word into the next.
  void padding(const std::string& name) {
    const std::string count = std::to_string(1 + pick(9));
    line("var ", name, ": [", count, "]-5..1000000000 = 77");
    line("step stir_", name, " when ", name, "[0] == 77 { for i in 0..", count, " - 1 { ", name,
         "[i] = 999999999 - i } }");
  }

  std::string number(const Scope& scope, int depth) {
    if (depth == 0 || chance(50)) {
      return scope.counters.empty() || chance(30) ? one_of({"0", "1", "2", "(-1)"}) : one_of(scope.counters);
    }
    if (chance(20))
      return join({"(", condition(scope, 0), " ? ", number(scope, 0), " : ", number(scope, 0), ")"});
    if (chance(60))
      return join({"(", number(scope, depth - 1), one_of({" + ", " - ", " * "}), number(scope, 0), ")"});
    const std::string divisor =
        careless_ && !scope.counters.empty() ? one_of(scope.counters) : one_of({"2", "(-2)", "3"});
    return join({"(", number(scope, depth - 1), one_of({" / ", " % "}), divisor, ")"});
  }

  std::string condition(const Scope& scope, int depth) {
    if (depth > 0 && chance(45)) {
      return join(
          {"(", condition(scope, depth - 1), one_of({" && ", " || "}), condition(scope, depth - 1), ")"});
    }
    if (!scope.facts.empty() && chance(scope.machines.empty() ? 60 : 25)) {
      return join({chance(30) ? "!(" : "(", one_of(scope.facts), ")"});
    }
    if (!scope.machines.empty() && chance(35)) {
      return join(
          {"(", one_of(scope.machines), one_of({" == ", " != ", " is A | "}), chance(50) ? "B" : "C", ")"});
    }
    if (!scope.counters.empty() && chance(35)) {
      return join(
          {"(", one_of(scope.counters), one_of({" == ", " != ", " < ", " >= "}), number(scope, 2), ")"});
    }
    return join({chance(50) ? "!" : "", one_of(scope.flags)});
  }

  std::string effect(const Scope& scope, int depth) {
    if (depth > 0 && chance(15)) {
      return join({"if ", condition(scope, 1), " { ", effect(scope, 0), " } else { ",
                   effect(scope, depth - 1), " }"});
    }
    if (!scope.counters.empty() && chance(careless_ ? 50 : 25)) {
      return join({one_of(scope.counters), " = ", number(scope, 2), careless_ ? " + 1" : " % 2"});
    }
    if (!scope.machines.empty() && chance(25)) return join({one_of(scope.machines), " = ", phase()});
    return join({one_of(scope.flags), " = ", chance(25) ? condition(scope, 1) : one_of({"true", "false"})});
  }

  std::string body(const Scope& scope, int guarded_percent) {
    const std::string guard = chance(guarded_percent) ? " when " + condition(scope, 1) : "";
    return join({guard, " { ", effect(scope, 1), chance(25) ? "; " + effect(scope, 1) : "", " }"});
  }

  std::string step_name() { return "s" + std::to_string(steps_++); }

  std::string items(const Scope& scope, int depth) {
    std::string text = join({"step ", step_name(), body(scope, 35)});
    if (depth > 0 && chance(35)) {
      text += join({" if ", condition(scope, 1), " { ", items(scope, 0), " }"});
    } else if (depth > 0 && chance(20)) {
      text += join({" either { ", items(scope, 0), " } or { ", with_timeouts_ ? "timeout " : "step ",
                    step_name(), " }"});
    }
    return text;
  }

  void process(Scope scope, const std::string& name) {
    scope.flags.insert(scope.flags.end(), {"seen", "seen"});
    const std::string read = join({"step ", step_name(), " { seen = ", condition(scope, 0), " } "});
    const std::string run = read + items(scope, 1);
    if (chance(20)) {
      line("reconciler ", name, " watches g, ", scope.flags.front(), " { var seen = false; ", run, " }");
    } else {
      line("process ", name, " { var seen = false; ", chance(50) ? "loop { " + run + " }" : run, " }");
    }
  }

  void unit() {
    line("component Unit(peers: []Unit, odd: bool, next: Unit) {");
    line("var phase: Phase = A");
    line("var f = false");
    Scope own{{"f"}, {}, {"phase"}, {"odd"}};
    if (chance(careless_ ? 90 : 25)) declare_counter("n", own);
    Scope wide = own;
    wide.flags.emplace_back("g");
    wide.counters.insert(wide.counters.end(), top_.counters.begin(), top_.counters.end());
    wide.facts.insert(wide.facts.end(), {"peers.count(p, p.phase == B) < 1", "peers.exists(p, p.f)"});
    if (chance(12)) wide.facts.emplace_back("next.phase == A");
    const auto scope = [&]() -> const Scope& { return chance(loose_ ? 15 : 60) ? wide : own; };

    line(join(
        {"step begin when phase == A", chance(50) ? " && " + condition(scope(), 1) : "", " { phase = B }"}));
    const std::string last_wait = lucky_ ? "f" : chance(50) ? condition(scope(), 1) : "true";
    line("step finish when phase == B && ", last_wait, " { phase = C }");
    if (lucky_ || chance(20)) line("step flap when phase != C { f = !f }");
    if (chance(22)) line("step again when phase == C && ", condition(scope(), 0), " { phase = A }");
    for (int count = pick(3); count > 0; --count) line(join({"step ", step_name(), body(scope(), 90)}));
    if (chance(25)) process(scope(), "work");
    if (chance(10)) line("finish needs peers.all(p, p == self || p.phase != B)");
    if (chance(6)) {
      line("leaves = [2]Leaf(phase == B)");
      line("finish needs leaves.exists(l, l.open)");
    }
    if (chance(6)) line("process guarded { lock turn; step inside", body(scope(), 30), "; unlock turn }");
    if (with_owner_) {
      line("step take when owner == none && phase == A { owner = self }");
      line("step give when owner == self && ", condition(own, 0), " { owner = none }");
    }
    if (with_timeouts_ && chance(70)) line("timeout expire", body(scope(), 70));
    line("fault crash", body(scope(), 30));
    line("remedy mend", body(scope(), 20));
    line("}");
  }

  void surroundings() {
    if (chance(35)) line("allow units.crash max ", one_of({"1", "1", "2"}));
    if (chance(30)) line("step outside", body(top_, 80));
    if (chance(15)) process(top_, "admin");
    if (chance(15))
      line("step poke(u in units) when u.phase == B && ", condition(top_, 0), " { u.f = true }");
    if (with_owner_ && chance(50)) {
      line("step serve when ", careless_ ? "g" : "owner != none", " && !owner.f { owner.f = true }");
    }
    if (chance(12)) {
      // A second array, wired to the first by index or by reference.
      line("component Part(unit: Unit) {");
      line("var worn = false");
      line("var spare in units = none");
      line("step wear when unit.phase == B { worn = true }");
      if (chance(50)) line("step fetch(u in units) when worn && spare == none && u.phase == A { spare = u }");
      if (chance(50))
        line("step use when spare != none && spare.phase == B { spare.f = worn; spare = none }");
      line("}");
      line("parts = [i: len(units)]Part(units[", chance(80) ? "i" : "0", "])");
      top_.facts.emplace_back("parts.all(p, p.spare == none || !p.spare.f)");
    }
    if (chance(10))
      line("step reset when g { g = false; for u in units { ", chance(70) ? "u.f = false" : "u.f = g; g = !g",
           " } }");
    if (chance(15)) line("units.finish needs ", condition(top_, 0));
    if (chance(15)) {
      line("var echo = false");
      line("on units.begin { echo = ", condition(top_, 0), " }");
      line("on units.begin { g = !echo }");
    }
    if (chance(40)) line("remedy force(u in units) { u.phase = C }");
    if (chance(30)) line("remedy toggle { g = !g }");
  }

  void properties() {
    const int kind = lucky_ ? 0 : pick(10);
    if (kind < 5) line("goal done: units.all(u, u.phase == C)");
    if (kind == 5 || kind == 6) line("goal calm: ", condition(top_, 1));
    if (kind == 7) line("recurring again: ", condition(top_, 1));
    if (kind == 8 || chance(12))
      line(join({"invariant safe: ", condition(top_, 1), " || ", condition(top_, 0)}));
    if (chance(4)) line("for u in units { invariant tidy: u.phase != C || !u.f }");
    if (kind == 9 || chance(22))
      line(join({"reachable witness: ", condition(top_, 1), " && ", condition(top_, 0)}));
    if (chance(lucky_ ? 85 : 12)) line("fairness weak");
  }

  std::mt19937_64 random_;
  std::string text_;
  Scope top_;
  int steps_ = 0;
  bool careless_ = false;  ///< May overflow a range, divide by zero or go through none.
  bool loose_ = false;     ///< The units seldom look at one another.
  bool lucky_ = false;     ///< A unit finishes only if it catches a flag that keeps flapping.
  bool with_timeouts_ = false;
  bool with_owner_ = false;
};

}  // namespace

std::string random_spec(std::uint64_t seed) {
  return Generator(seed).spec();
}

System lower_text(const std::string& text) {
  return Spec::from_text("test.uw", text).lower(std::nullopt);
}

System with_transient_steps(System system, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  system.weak_fairness = true;
  for (Step& step : system.steps) step.is_transient = step.is_own() && random() % 4 == 0;
  if (system.steps.empty() || random() % 2 == 0) return system;
  Step wait{declared_as(simple_name("queue_wait"), "", {})};
  wait.role = StepRole::QueueWait;
  wait.is_transient = true;
  for (const Conjunct& part : system.steps[StepId(random() % system.steps.size())].guard) {
    if (part.origin != Conjunct::Origin::Budget) wait.guard.push_back({.condition = part.condition});
  }
  system.steps.add(std::move(wait));
  return system;
}

std::uint64_t seed_count(std::uint64_t usual) {
  const char* given = std::getenv("UNWEDGE_SEEDS");
  return given != nullptr ? std::stoull(given) : usual;
}

std::string shrink(std::string text, const std::function<bool(const System&)>& fails) {
  const auto still_fails = [&](const std::string& candidate) {
    try {
      return fails(lower_text(candidate));
    } catch (const InputError&) {
      return false;
    }
  };
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = text.find('\n', start) + 1;
    std::string candidate = text.substr(0, start) + text.substr(end);
    if (still_fails(candidate)) {
      text = std::move(candidate);
      start = 0;
    } else {
      start = end;
    }
  }
  return text;
}

}  // namespace unwedge::testing
