// Which waits an explanation names. claims_test.cpp checks that they are true.

#include "commands/check/check.h"
#include "random/random_spec.h"
#include "report/results/check.h"
#include "support/catch.h"

namespace unwedge::testing {
namespace {

using Lines = std::vector<std::string>;

Explanation finding_of(const System& system) {
  const CheckResult result = check(system, {.in_full = false});
  REQUIRE(result.verdict == Verdict::Deadlock);
  return result.findings.front();
}

/// A line for each wait. Those of the cycle begin with "* ", and a dead end is the last.
Lines explanation_of(const System& system) {
  const Explanation finding = finding_of(system);
  Lines lines;
  for (const Wait& wait : finding.lead_in) lines.push_back(wait.name + ": " + wait.waits_for);
  for (const Wait& wait : finding.cycle) lines.push_back("* " + wait.name + ": " + wait.waits_for);
  if (finding.dead_end) lines.push_back(finding.dead_end->condition + ": " + finding.dead_end->reason);
  return lines;
}

Lines explanation_of(const std::string& text) {
  return explanation_of(lower_text(text));
}

System load(const std::string& path, const std::vector<std::string>& scenarios = {}) {
  return load_one_input({{path}, scenarios}).system;
}

Lines cycle_of(const System& system) {
  Lines names;
  for (const Wait& wait : finding_of(system).cycle) names.push_back(wait.name);
  return names;
}

}  // namespace

TEST_CASE("the examples get their exact cycles") {
  CHECK(explanation_of(load("examples/kmm-drain.uw")) ==
        Lines{"* unloader.unload: plugin is Gone", "* plugin.delete: !node.ready_label",
              "* configs.drop_label: !config.in_status", "* configs.drop_status: unloader is Succeeded"});
  CHECK(explanation_of(load("examples/gpu-reboot.uw", {"reboot"})) ==
        Lines{"* workload.unprepare: plugin is Registered", "* plugin.create: plugin.selected",
              "* manager.restore: manager.evicted", "* manager.evicted: workload is Gone"});
  CHECK(explanation_of(load("examples/crossed-budgets.uw")) ==
        Lines{"* fleet[0].evict_proxy: fleet[1].proxy is Ready",
              "* fleet[1].evict_store: fleet[0].store is Ready"});
}

TEST_CASE("after a reboot the plugin also waits for the driver, and in an upgrade it does not") {
  const auto detail_in = [](const std::string& scenario) {
    const System system = Spec::load("examples/gpu-reboot.uw").lower(scenario);
    return context_text(check(system, {}).findings.at(0).cycle.at(1));
  };
  CHECK(detail_in("reboot") == "and after that for node.driver_loaded");
  CHECK(detail_in("upgrade").empty());
}

TEST_CASE("the library's KMM drain is explained through copies, caches and the pods' life cycles") {
  CHECK(cycle_of(load("scenarios/kmm-drain.uw")) ==
        Lines{"kmm.unloader.succeed", "kmm.plugin.daemon_set.delete", "kmm.nmc_reconciler.remove_ready",
              "kmm.nmc_reconciler.remove_status"});
}

TEST_CASE("a detour through a component's life cycle is not blamed") {
  const std::string spec = R"(
    var plugin = false
    component Pod {
      states Stopped, Finished, Gone, Started
      step start: Gone -> Started
      step stop: Started -> Stopped
      step finish: Stopped -> Finished when plugin
      step remove: Finished -> Gone
    }
    pod = Pod()
    goal g: pod is Gone)";
  CHECK(explanation_of(spec) == Lines{"pod.finish: plugin", "plugin: nothing can make it true"});
  const Explanation finding = finding_of(lower_text(spec));
  CHECK(finding.lead_in.front().then == Lines{"pod.remove"});
  CHECK(finding.also_blocked.empty());
}

TEST_CASE("a step's own effect is no alternative for it") {
  CHECK(explanation_of(R"(
    component Module { var loaded = true }
    component User(may_go: bool) {
      var running = true
      step exit when may_go { running = false }
    }
    module = Module()
    user = User(may_go: !module.loaded)
    step unload when !(module.loaded && user.running) { module.loaded = false }
    goal g: !module.loaded)") == Lines{"* unload: !user.running", "* user.exit: !module.loaded"});
}

TEST_CASE("a mutex waits for where its holder stands, and not for a restart") {
  CHECK(explanation_of(R"(
    mutex mu
    var answered = false
    process holder { lock mu; step join when answered; unlock mu }
    process other { step begin when mu.held; lock mu; step answer { answered = true } }
    step close when other.done { restart holder }
    goal g: !mu.held)") == Lines{"* join: answered", "* answer: lock", "* lock: !mu.held"});
}

TEST_CASE("locking a mutex twice is a cycle of one step") {
  CHECK(explanation_of("mutex mu process p { lock mu; lock mu; unlock mu } goal g: p.done") ==
        Lines{"* lock: !mu.held"});
}

TEST_CASE("a process is blamed where it stands, and not at an earlier return") {
  CHECK(explanation_of(R"(
    var skip = false
    var ready = false
    process p { if skip { return } step wait when ready; step finish }
    goal g: p.done)") == Lines{"wait: ready", "ready: nothing can make it true"});
}

TEST_CASE("a finished process is said to have finished") {
  CHECK(explanation_of(R"(
    var up = false
    process p { step start { up = true } step stop { up = false } }
    goal g: up)") == Lines{"start: p to get to it", "p to get to it: p has finished"});
}

TEST_CASE("a step that `needs false` is the dead end, and a feature that is not in use is not") {
  CHECK(explanation_of(R"(
    var tainted = false
    var gone = false
    step evict when tainted { gone = true }
    step stop { gone = true }
    stop needs false
    goal g: gone)") == Lines{"stop: false", "false: with these options that is never true"});
}

TEST_CASE("an idle reconciler waits for what it would read, or else to be woken") {
  const auto spec = [](const std::string& rest) {
    return R"(
      var wanted = false
      var made = false
      cache seen = wanted
      reconciler r watches made {
        var copy = false
        step read { copy = seen }
        if copy { step make { made = true } }
      }
      goal g: made
    )" + rest;
  };
  CHECK(explanation_of(spec("step want when made { wanted = true }")) ==
        Lines{"* make: wanted", "* want: made"});
  CHECK(explanation_of(spec("step want when r.idle { wanted = true }")) ==
        Lines{"make: r.wake", "r.wake: r.queued", "r to be woken: nothing that it watches changes any more"});
}

TEST_CASE("a way that is too long to plan still has a first step") {
  CHECK(explanation_of(R"(
    var open = false
    component Counter {
      var n: 0..100000 = 0
      step add when open && n < 100000 { n = n + 1 }
    }
    counter = Counter()
    goal g: counter.n == 100000)") == Lines{"counter.add: open", "open: nothing can make it true"});
}

TEST_CASE("the account ends at a missed chance, and does not ask the scenario to start over") {
  CHECK(explanation_of(R"(
    var begun = false
    var outdated = false
    var noticed = false
    step change when !begun { begun = true; outdated = true }
    step replace when outdated { outdated = false }
    step notice when outdated { noticed = true }
    goal g: noticed)") == Lines{"notice: outdated", "outdated: that was true only until step 2, replace"});
}

TEST_CASE("of two things that a step has lost, the first to go is blamed") {
  const Explanation finding =
      finding_of(load("scenarios/shutdown/graceful-shutdown-kills-csi-early.uw", {"unmount"}));
  CHECK(finding.lead_in.back().name == "volume.unpublish");
  CHECK(finding.dead_end->reason.ends_with("csi_pod.stop"));
}

TEST_CASE("a step that has done its work is not asked to run again") {
  const Lines account =
      explanation_of(load("scenarios/uninstall/tigera-operator-gone-before-finalizer.uw", {"uninstall"}));
  CHECK(account.front().starts_with("controller.remove_finalizer: operator is Running"));
  CHECK(account.back().ends_with("helm.delete(deployment)"));
}

TEST_CASE("the account goes through the step that keeps failing, and the cheaper one stays on record") {
  const Explanation finding = finding_of(load("scenarios/kmm-upgrade.uw"));
  CHECK(finding.lead_in.front().name == "kmm.unloader.succeed");
  CHECK(std::ranges::count(finding.also_blocked, "kmm.nmc_reconciler.release_worker", &Wait::name) == 1);
}

TEST_CASE("a teardown does not wait for what it has removed to be put back") {
  const Lines cycle = cycle_of(load("scenarios/kmm-deletion-bugs.uw", {"deleted_during_reboot"}));
  CHECK(std::ranges::count(cycle, "kmm.nmc_reconciler.create_unloader") == 1);
  CHECK(std::ranges::count(cycle, "kmm.module_reconciler.set_spec") == 0);
}

TEST_CASE("a wait names the instance that imposes it, and the step that it is on the way to") {
  const Explanation finding = finding_of(lower_text(R"(
    component Volume {
      states Mounted, Unmounted
      var attached = true
      step unmount: Mounted -> Unmounted
      step detach when state == Unmounted { attached = false }
    }
    component Guard(volume: Volume) { volume.unmount needs open }
    var open = false
    volume = Volume()
    guard = Guard(volume)
    goal g: !volume.attached)"));
  CHECK(context_text(finding.lead_in.at(0)) == "for guard; on the way to volume.detach");
}

TEST_CASE("where other steps only put the fatal one off, the step that makes it safe is named") {
  const System system = lower_text(R"(
    var running = true
    var work: 0..2 = 0
    step stop when running { running = false }
    step begin when running && work == 0 { work = 1 }
    step finish when running && work == 1 { work = 2 }
    goal g: work == 2)");
  CHECK(check(system, {}).findings.at(0).point_of_no_return->safe_after == "finish");
}

TEST_CASE("a long lead-in is cut short in text, and so are the resets that end a pass") {
  const std::string text = report::text_of(check(lower_text(R"(
    component Link(before: bool) {
      var on = false
      step set when before { on = true }
    }
    var never = false
    chain = [i: 20]Link(i == 0 ? never : chain[i - 1].on)
    reconciler r watches never {
      var copy = false
      step read { copy = true }
      step rest
    }
    goal g: chain[19].on)"),
                                                 {}));
  CHECK(text.find("chain[19].set") != std::string::npos);
  CHECK(text.find("... through chain[17].set") != std::string::npos);
  CHECK(text.find("chain[10].set") == std::string::npos);
  CHECK(text.find("chain[0].set") != std::string::npos);
  CHECK(text.find("r.copy = true") != std::string::npos);
  CHECK(text.find("r.copy = false") == std::string::npos);
}

}  // namespace unwedge::testing
