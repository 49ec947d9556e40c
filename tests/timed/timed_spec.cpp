#include "timed/timed_spec.h"

#include <random>
#include <vector>

namespace unwedge::testing {

std::string random_timed_spec(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::string text = "var a = false\nvar b = false\nvar c = false\nvar n: 0..2 = 0\ndefault after 0s..2ns\n";
  // Each call draws once, so the order of the draws is the same with every compiler.
  const auto add = [&](const std::vector<const char*>& choices) {
    text += choices[random() % choices.size()];
  };
  const auto test = [&] {
    add({"a", "!a", "!a", "b", "!b", "!b", "c", "!c", "!c", "n == 0", "n < 2", "n > 0"});
  };
  const auto effect = [&] {
    add({"a = true", "a = false", "a = !a", "b = true", "b = !b", "b = a", "c = true", "c = true",
         "c = false", "n = (n + 1) % 3", "n = 2", "n = 0"});
  };
  const auto delay = [&] {
    add({"", "", " after 0s..1ns", " after 0s..5ns", " after 1ns", " after 1ns..2ns", " after 2ns..3ns",
         " after 3ns", " after 4ns..6ns", " after 9ns", " after 13ns..15ns", " after 21ns", " after 0s",
         " after exponential(3ns)", " after exponential(9ns, min: 4ns)"});
  };
  if (random() % 2 == 0) {
    text += "step spin when !c";
    add({"", " after 1ns..2ns", " after 2ns..3ns", " after 2ns"});
    add({" { a = !a }\n", "\n"});
  }
  for (std::uint64_t index = 0, count = 2 + random() % 4; index < count; ++index) {
    text += (random() % 8 == 0 ? "timeout s" : "step s") + std::to_string(index) + " when ";
    test();
    if (random() % 2 == 0) {
      add({" && ", " && ", " || "});
      test();
    }
    delay();
    text += " { ";
    effect();
    if (random() % 3 == 0) {
      text += "; ";
      effect();
    }
    text += " }\n";
  }
  if (random() % 3 == 0) {
    text += "fault upset when ";
    test();
    text += " { ";
    effect();
    text += " }\nallow upset";
    add({"\n", " max 2 after 2ns..4ns\n", " after 7ns\n", " every 5ns\n"});
  }
  add({"goal", "goal", "goal", "goal", "recurring", "recurring", "invariant", "reachable"});
  text += " wanted: ";
  test();
  add({" || ", " || ", " && "});
  test();
  return text + "\n";
}

}  // namespace unwedge::testing
