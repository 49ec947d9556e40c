// Specs that stress the formats: awkward text, great size, and every verdict.

import { write } from "./support.js";

/** Text that means something in one of the formats. Each must come out as it went in. */
export const awkward = [
  "</script><img src=x onerror=document.title=1><!-- <script>",
  "`one` ``two`` ```mermaid",
  "a | b \\| c \\",
  "]]> &amp; &#60; <b>bold</b>",
  "# title #12 #35; a;b",
  `"double" 'single' $(echo no) $x$ $$y$$`,
  "@octocat @org/team :smile: fa:fa-user",
  "%% comment %%{init: {'theme': 'dark'}}%% {0}",
  "end",
  "- item *star* _under_ ~~gone~~ [link](1) ![image](x)",
  "1. first",
  "direction TB",
  "style a fill:#f00; www.example.invalid",
  "héllo 世界 🚀 ﬂ°°35¶ß",
];

/**
 * A deadlock with the text in every description, and in the names of its steps.
 * Its components are named after keywords of Mermaid.
 * @param {string} text
 */
export function specWith(text) {
  const literal = `"${text.replaceAll('"', "'")}"`;
  return `
    option label = "plain"
    component Part {
      var taken = false
      var done = false
      /// ${text}
      step finish(x in [${literal}]) when !done { done = true }
    }
    end = Part()
    participant = Part()
    /// ${text}
    step take(x in [${literal}]) when !end.taken && !end.done { end.taken = true }
    end.finish needs !end.taken || participant.done
    participant.finish needs end.done
    /// ${text}
    remedy release when end.taken { end.done = true }
    /// ${text}
    scenario graph {
      /// ${text}
      goal finished: end.done && participant.done
      expect ok
    }`;
}

/** @param {string} text The name of the step that loses the race in specWith(text). */
export const stepNamed = (text) => `take(${text.replaceAll('"', "'")})`;

export const awkwardFiles = () => awkward.map((text, index) => write(`awkward-${index}.uw`, specWith(text)));

export const awkwardPath = "a b&c <i>'\"`x` #1 @you | 100% é.uw";

/** Control characters, bytes that are not UTF-8, and a character that XML forbids. */
export function controlFile() {
  const bytes = specWith("a\x01\x1b[31m\x7f\xff\xc3 \xef\xbf\xbf \xe2\x80\xa8z");
  return write("control\n\x02.uw", Buffer.from(bytes, "latin1"));
}

/**
 * Passes a token round `lanes` components for `steps` steps, with the point of no return half way.
 * @param {{lanes: number, steps: number, description?: string}} size
 */
export function relay({ lanes, steps, description = "Hands over." }) {
  return `
    component Runner(index: int) {
      var laps: 0..${steps} = 0
      /// ${description}
      step pass when count < ${steps} && count % ${lanes} == index && !saved { laps = laps + 1; count = count + 1 }
    }
    var count: 0..${steps} = 0
    var saved = false
    runners = [i: ${lanes}]Runner(i)
    step save when count == ${steps / 2} && !saved { saved = true }
    goal safe: saved`;
}

/** A wait cycle through `size` components. @param {number} size */
export const ring = (size) => `
  component Link(blocked: bool) {
    var done = false
    step go when !blocked { done = true }
  }
  links = [i: ${size}]Link(!links[(i + 1) % ${size}].done)
  goal first: links[0].done`;

/** A scenario for each verdict but incomplete, named after it, and one with a dead end. */
export const verdicts = `
  var n: 0..2 = 0
  var lit = false
  scenario ok {
    step up when n < 2 { n = n + 1 }
    step never when lit { n = 0 }
    goal top: n == 2
    reachable middle: n == 1
    expect ok
  }
  scenario violation {
    step up when n < 2 { n = n + 1 }
    invariant low: n < 2
    expect ok
  }
  scenario dead_end {
    step up when lit { n = 1 }
    goal moved: n == 1
  }
  scenario livelock {
    step flip { lit = !lit }
    goal on: lit
  }
  scenario starvation {
    fairness weak
    step flip when n == 0 { lit = !lit }
    step escape when lit && n == 0 { n = 1 }
    goal out: n == 1
  }
  scenario unreachable {
    reachable on: lit
  }
  scenario invalid {
    step up { n = n + 1 }
    goal top: n == 2
  }`;

export const twoFindings = `
  var n: 0..2 = 0
  step one when n == 0 { n = 1 }
  step two when n == 0 { n = 2 }
  invariant not_one: n != 1
  invariant not_two: n != 2`;

export const misspelt = "var ready = false\ngoal up: raedy // <b> ]]> ```\n";

/** One step changes many components, which lie between the first lane and the last. @param {number} lanes */
export const broadcast = (lanes) => `
  component Listener {
    var ready = false
    var heard = false
    step prepare when !ready { ready = true }
  }
  listeners = [${lanes}]Listener()
  var told = false
  step tell when !told && listeners.all(l, l.ready) { told = true; for l in listeners { l.heard = true } }
  invariant quiet: !told`;

/** In both orderings a pass reads into a local variable, which the end of the pass resets. */
export const resetting = `
  var wanted = true
  var done = false
  var closed = false
  var late = false
  reconciler reconcile watches wanted {
    var saw = false
    step read { saw = wanted }
    step act { done = saw && !closed }
  }
  step close when !closed { closed = true }
  step linger when reconcile.idle && closed && !late { late = true }
  goal finished: done && late`;

/** A race whose odds two options set. A run that loses it is stuck within 4 s, and then ticks every hour. */
export const race = `
  option ours = 4s
  option theirs = 4s
  var over = false
  var won = false
  var lit = false
  step win_the_race_against_a_rival_of_some_speed when !over after 0s..ours { over = true; won = true }
  step lose when !over after 0s..theirs { over = true }
  step tick when over && !won after 1h { lit = !lit }
  goal winner: won`;
