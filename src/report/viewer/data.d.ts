// What document/viewer.cpp writes into the page for each trace. Every string is plain text.

/** A step or a variable. */
interface Name {
  name: string;
  lane: string;
  /** Without the name of its lane. */
  short: string;
}

interface Change extends Name {
  value: string;
  /** The reconciler, if this is one of its local variables. */
  localTo?: string;
}

interface Step extends Name {
  isTest?: true;
  tag?: string;
  caption: string;
  place: string;
  /** From the start, if the trace is timed. */
  time?: string;
  changes: Change[];
  /** Changes that belong in the state, but say nothing to a reader. */
  resets?: Change[];
}

interface Trace {
  start: [name: string, value: string][];
  steps: Step[];
  /** Goes on from the steps, in order and for ever. */
  loop: Step[];
  loopTitle: string;
  ending: string[];
  /** The index of the point of no return, where the lucky ordering branches off. */
  fork?: number;
  lucky: Step[];
}
