// What html.cpp writes into the page. Every string is plain text, and empty strings are left out.

/** The lane of its owner, its name, and its value. */
type Change = [lane: number, name: string, value: string];

interface Step {
  name: string;
  lane: number;
  kind: "step" | "test" | "fault" | "timeout" | "remedy";
  caption?: string;
  place: string;
  /** From the start, if the trace is timed. */
  time?: string;
  changes: Change[];
}

interface Wait {
  name: string;
  caption?: string;
  phrase: string;
  place: string;
}

interface Workaround {
  names: string;
  effect: "cures" | "unsticks" | "unsafe";
  phrase: string;
  commands: string[];
}

interface Finding {
  verdict: string;
  headline: string;
  certainty?: string;
  description?: string;
  property?: string;
  unmet?: string;
  error?: string;

  waits: Wait[];
  /** The index of the wait at which the cycle begins. */
  cycle?: number;
  deadEnd?: string;
  alsoBlocked?: string;

  lanes: string[];
  start: [name: string, value: string][];
  startChoices?: string;
  trace: Step[];
  /** Goes on from the trace, in order and for ever. */
  loop: Step[];
  aftermath: string[];

  timing?: { summary: string; conditions: string[] };
  noReturn?: string;
  /** The index in the trace of the point of no return, where the lucky ordering branches off. */
  fork?: number;
  lucky: Step[];
  workarounds: Workaround[];
  noWorkaround?: string;
}

interface Result {
  subject: string;
  verdict: string;
  summary: string;
  description?: string;
  limit?: string;
  coverage: string[];
  warnings: string[];
  command: string;
  findings: Finding[];
}

interface CheckReport {
  results: Result[];
  errors: string[];
}
