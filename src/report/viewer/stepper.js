// Stepping through a trace's orderings, with the state beside them.

/**
 * @param {Trace} trace
 * @returns {Ordering[]}
 */
function orderingsOf(trace) {
  const { loop, fork, lucky } = trace;
  const notes = new Map([[trace.steps.length, trace.loopTitle]]);
  if (fork !== undefined) notes.set(fork, "Point of no return");
  const bad = { title: "Bad ordering", steps: [...trace.steps, ...loop], notes, ending: trace.ending, isLucky: false };
  if (fork === undefined || lucky.length === 0) return [bad];
  const steps = [...trace.steps.slice(0, fork), ...lucky];
  const parting = new Map([[fork, "The orderings part here"]]);
  return [bad, { title: "Lucky ordering", steps, notes: parting, ending: ["A good end."], isLucky: true }];
}

/**
 * The variables that some step changes come first, and the rest are folded away.
 * @param {Trace} trace
 */
function statePanel(trace) {
  const everyStep = [...trace.steps, ...trace.loop, ...trace.lucky];
  const changing = new Set(everyStep.flatMap((step) => step.changes.map(({ name }) => name)));
  const start = trace.start;
  const fixed = start.filter(([name]) => !changing.has(name));
  const list = el("dl");
  const element = el(
    "div.state",
    list,
    fixed.length > 0 &&
      el(
        "details",
        el("summary", `${fixed.length} unchanged throughout`),
        el("dl", fixed.map(([name, value]) => el("div", el("dt", name), el("dd", value)))),
      ),
  );
  /** @param {Step[]} steps Those taken so far. */
  const show = (steps) => {
    const values = new Map(start.filter(([name]) => changing.has(name)));
    /** @type {Map<string, string | undefined>} */
    const before = new Map();
    for (const step of steps) {
      before.clear();
      for (const { name, value } of step.changes) {
        before.set(name, values.get(name));
        values.set(name, value);
      }
    }
    list.replaceChildren();
    for (const [name, value] of values) {
      const cell = el("dd", ifText("del", before.get(name)), el("span", value));
      list.append(el(before.has(name) ? "div.changed" : "div", el("dt", name), cell));
    }
    const first = list.querySelector(".changed");
    if (!(first instanceof HTMLElement)) return;
    const hidden = first.offsetTop + first.offsetHeight - element.clientHeight;
    element.scrollTop = Math.min(first.offsetTop, Math.max(element.scrollTop, hidden));
  };
  return { element, show };
}

/** @param {Step | undefined} step */
function stepDetails(step) {
  return step ? [el("b", step.name), el("p", step.caption), el("small", step.place)] : [el("b", "The start")];
}

/** @param {Trace} trace */
function stepper(trace) {
  const orderings = orderingsOf(trace);
  let current = 0;
  let position = 0;
  /** @type {HTMLElement[]} */
  let rows = [];
  const frame = el("div.frame");
  const counter = el("span.counter");
  const details = el("div.details");
  details.setAttribute("aria-live", "polite");
  const state = statePanel(trace);
  const back = button("", () => go(position - 1), "← Back");
  const next = button("", () => go(position + 1), "Next →");
  const tabs = orderings.map(({ title }, index) => button("", () => show(index, position), title));

  /** @param {number} wanted */
  function go(wanted) {
    const { steps } = orderings[current];
    const hadFocus = frame.contains(document.activeElement);
    rows[position]?.removeAttribute("aria-current");
    position = Math.max(0, Math.min(wanted, steps.length));
    // Only the current row takes a turn at the Tab key.
    rows.forEach((row, index) => (row.tabIndex = index === position ? 0 : -1));
    rows[position].setAttribute("aria-current", "step");
    if (hadFocus) rows[position].focus({ preventScroll: true });
    counter.textContent = `Step ${position} of ${steps.length}`;
    back.setAttribute("aria-disabled", `${position === 0}`);
    next.setAttribute("aria-disabled", `${position === steps.length}`);
    details.replaceChildren(...stepDetails(steps[position - 1]));
    state.show(steps.slice(0, position));
    reveal(frame, rows[position]);
  }

  /** @type {(ordering: number, wanted: number) => void} */
  function show(ordering, wanted) {
    current = ordering;
    const drawn = laneChart(trace, orderings[current], go);
    rows = drawn.rows;
    frame.replaceChildren(drawn.chart);
    choose(tabs, current);
    go(wanted);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    /** @type {Record<string, number>} */
    const anywhere = { ArrowLeft: position - 1, ArrowRight: position + 1 };
    /** @type {Record<string, number>} */
    const inChart = { ...anywhere, ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: Infinity };
    const wanted = (frame.contains(document.activeElement) ? inChart : anywhere)[event.key];
    if (wanted === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(wanted);
    element.scrollIntoView({ block: "nearest" });
  }

  const element = el(
    "div",
    el("div.toolbar", tabs.length > 1 && el("div.tabs", tabs), back, next, counter, el("small", "or click a step, or press ← →")),
    el("div.stage", frame, el("aside", details, state.element)),
  );
  const open = () => show(0, trace.fork === undefined ? trace.steps.length : trace.fork + 1);
  return { element, open, show, press };
}
