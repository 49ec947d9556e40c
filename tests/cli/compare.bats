#!/usr/bin/env bats

load helpers

outcomes() { json '[.scenarios[] | .scenario + " " + .outcome]' "$1"; }
doubts() { json '[.scenarios[].doubts[].code]' "$1"; }

@test "a fix exits 0, and shows the finding that it removes" {
  exits 0 compare kmm-drain.uw --with fix=TargetLabel --verbose
  says 'Baseline: kmm-drain.uw, scenario drain: deadlock'
  says 'unloader.unload waits for plugin is Gone'
  says 'drain deadlock ok fixed The proposal is ok in every scenario.'
  exits 0 compare kmm-drain.uw --with fix=TargetLabel --format markdown
  says '| drain | deadlock | ok | fixed |'
  says '```mermaid'
}

@test "a wrong fix exits 1, and shows its own finding" {
  exits 1 compare kmm-drain.uw --with fix=DropStatusEarly --verbose
  says 'The invariant status_tracks_module can be broken.'
  never_says 'Baseline:'
  says 'drain deadlock violation still broken The proposal does not hold.'
}

@test "--set changes both sides, and --with only the proposal" {
  exits 1 compare teardown.uw --set fix=Reorder --set crashes=1 --with fix=None --format json
  outcomes '["drain newly_broken","idle unchanged"]'
  json '[.schema, .holds, (.scenarios[0] | .baseline.options, .proposal.options)]' \
    '[1,false,{"fix":"Reorder","crashes":1},{"fix":"None","crashes":1}]'
}

@test "a fix that only silences failures and retries raises no doubt, and prints no timings" {
  exits 0 compare - --with fix=Reorder --format json <teardown.uw
  outcomes '["drain fixed","idle unchanged"]'
  doubts '[]'
  never_says seconds
  exits 0 compare teardown.uw --with fix=Reorder --format json --stats
  json '.scenarios[0].proposal.stats.unfired_steps' '["pod.fail","pod.retry"]'
}

@test "a proposal that never triggers the work is doubted" {
  exits 0 compare teardown.uw --with fix=NoTrigger --format json
  doubts '["goal-never-false","step-never-fired","fault-never-fired","work-never-done"]'
  exits 0 compare teardown.uw --with fix=NoTrigger
  says 'no step that writes its variables fires'
  says 'fixed, 4 doubts'
}

@test "a proposal that gives up the work, or dodges the fault, is doubted" {
  exits 0 compare teardown.uw --with fix=GiveUp
  says 'doubt: pod.unprepare, the work that hung in the baseline, never fires in the proposal.'
  exits 0 compare teardown.uw --with fix=NeverBreak --format json
  doubts '["fault-never-fired"]'
}

@test "a fix may reach the work by another way than the one that hung" {
  cat >detour.uw <<'END'
option detour = false
states Held, Releasing, Free
var restarted = false
step on_restart: Held -> Releasing when restarted
if detour { step on_event: Held -> Releasing }
step release: Releasing -> Free
goal freed: state is Free
END
  exits 0 compare detour.uw --with detour=true --format json
  json '.scenarios[0].baseline.wait_chain[0].step' '"on_restart"'
  doubts '[]'
}

@test "what never happened in the baseline either is only a warning" {
  exits 0 compare teardown.uw --set fix=NoTrigger --with crashes=3 --format json
  doubts '[]'
  json '.scenarios[0].proposal.warnings | length' 3
}

@test "a trigger that lies beyond the baseline's violation is still missed" {
  cat >late.uw <<'END'
option skip = false
var n: 0..5 = 0
step count when n < 5 && !skip { n = n + 1 }
scenario late { step last when n == 5 invariant low: n < 1 }
END
  exits 0 compare late.uw --with skip=true --format json
  doubts '["step-never-fired"]'
}

@test "a missing scenario is not a pass" {
  edit teardown.uw 's/scenario drain/scenario renamed/; s/Fix = None/Fix = Reorder/'
  exits 1 compare teardown.uw new.uw --format json
  outcomes '["drain missing","idle unchanged","renamed added"]'
  exits 1 compare teardown.uw new.uw --scenario drain --format json
  outcomes '["drain missing"]'
}

@test "a dropped property, fault or fairness is called out" {
  edit teardown.uw 's/goal drained.*/invariant other: true/; /allow/d'
  exits 0 compare teardown.uw new.uw --format json
  json '[.scenarios[0].doubts[].code][:2]' '["property-dropped","fault-dropped"]'
  exits 0 compare teardown.uw --with fix=Reorder --with crashes=1
  says 'lowers the budget of the fault pod.crash from 2 to 1'
  edit luck.uw 's/^goal/fairness weak goal/'
  exits 0 compare new.uw luck.uw
  says 'The proposal drops `fairness'
  says 'warning: This passes by luck'
}

@test "a property that is weakened, even through a def, is called out" {
  for change in 's/^def released.*/& || plugin is Gone/' 's/goal drained/reachable drained/'; do
    edit teardown.uw "$change"
    exits 0 compare teardown.uw new.uw --format json
    doubts '["property-weakened"]'
  done
  edit teardown.uw 's/abandoned/dropped/g; s/Fix = None/Fix = Reorder/'
  exits 0 compare teardown.uw new.uw
  says 'it read pod.abandoned, which is gone'
}

@test "a property that is only reworded, renumbered or stronger is not" {
  edit teardown.uw 's/Fix = None/Fix = Reorder/; s/Running, Terminating, Gone/Running, Gone, Spare, Terminating/; s/ || pod.abandoned//'
  exits 0 compare teardown.uw new.uw --format json
  doubts '[]'
  echo 'process p { step a } goal g: p.done' >short.uw
  echo 'process p { step a step b } goal g: p.done' >long.uw
  exits 0 compare short.uw long.uw --format json
  doubts '[]'
}

@test "a proposal that cannot be decided exits 3" {
  exits 3 compare endless.uw --set trap=true --with trap=false --max-states 1000
  says 'incomplete incomplete undecided'
  says 'This is not a pass.'
}

@test "bad input is refused" {
  refuses 'no proposal' compare teardown.uw
  refuses "did you mean 'fix'?" compare teardown.uw --with fixx=Reorder
  refuses "no option named 'fix'" compare teardown.uw luck.uw --with fix=Reorder
  refuses "no scenario named 'absent'" compare teardown.uw --with fix=Reorder --scenario absent
  refuses 'is a folder' compare . --with fix=Reorder
  refuses 'would become 3' compare luck.uw overflow.uw
  refuses "takes None" compare teardown.uw --with fix=Other --format json
  json '[.holds, .errors[].code]' '[false,"bad-setting"]'
}
