// Stepping through a trace's orderings, with the state beside them.

/**
 * @param {Trace} trace
 * @returns {Ordering[]}
 */
function orderingsOf(trace) {
  const { loop, fork, lucky } = trace;
  const notes = new Map([[trace.steps.length, trace.loopTitle]]);
  if (fork !== undefined) notes.set(fork, "Point of no return");
  const badSteps = withResetsApart(trace, [...trace.steps, ...loop]);
  const bad = { title: "Bad ordering", steps: badSteps, notes, ending: trace.ending, isLucky: false };
  if (fork === undefined || lucky.length === 0) return [bad];
  const steps = withResetsApart(trace, [...trace.steps.slice(0, fork), ...lucky]);
  const parting = new Map([[fork, "The orderings part here"]]);
  return [bad, { title: "Lucky ordering", steps, notes: parting, ending: ["A good end."], isLucky: true }];
}

/** @param {Step | undefined} step */
function stepDetails(step) {
  return step ? [el("b", step.name), el("p", step.caption), el("small", step.place)] : [el("b", "The start")];
}

/**
 * @param {Trace} trace
 * @param {(step: {ordering: number, position: number}) => void} onMove Told of each step that the reader chooses.
 */
function stepper(trace, onMove) {
  // With less, the state goes under the chosen step, and not beside the lanes.
  const leastWidthForPanel = 800;
  const orderings = orderingsOf(trace);
  let current = 0;
  let position = 0;
  /** @type {ReturnType<typeof laneChart> | undefined} */
  let drawn;
  /** @type {boolean | undefined} */
  let isNarrow;
  const sheet = el("div");
  const frame = scroller("div.frame", sheet);
  const counter = el("span.counter");
  const details = el("div.details");
  details.setAttribute("aria-live", "polite");
  const state = statePanel(trace);
  const panel = scroller("aside", el("div", details, state.element));
  const stage = el("div.stage", frame, panel);
  const back = button("", () => jump(current, position - 1), "← Back");
  const next = button("", () => jump(current, position + 1), "Next →");
  const tabs = orderings.map(({ title }, index) => button("", () => jump(index, position), title));
  const element = el(
    "div.stepper",
    el("div.toolbar", tabs.length > 1 && el("div.tabs", tabs), back, next, counter, el("small", "or click a step, or press ← →")),
    stage,
  );

  /** Fits everything to the width, and brings the chosen step into sight. */
  function layOut() {
    if (!drawn) return;
    const wasNarrow = isNarrow;
    isNarrow = element.clientWidth < leastWidthForPanel;
    if (isNarrow !== wasNarrow) state.rest.toggleAttribute("open", !isNarrow);
    element.classList.toggle("narrow", isNarrow);
    const row = drawn.rows[position];
    const previous = isNarrow ? row : frame;
    if (previous.nextSibling !== panel) previous.after(panel);
    panel.scrollTop = 0;
    drawn.fit(frame.offsetWidth);
    scrollWithin(frame, isNarrow ? [row, panel] : [row], isNarrow ? 0 : drawn.head.offsetHeight);
  }

  /** @type {(ordering: number, wanted: number) => void} */
  function show(ordering, wanted) {
    const hadFocus = drawn?.rows.some((row) => row === document.activeElement);
    if (!drawn || (ordering !== current && ordering in orderings)) {
      current = ordering;
      drawn = laneChart(trace, orderings[current], (chosen) => jump(current, chosen));
      sheet.replaceChildren(drawn.chart);
      choose(tabs, current);
    }
    const { steps } = orderings[current];
    drawn.rows[position]?.removeAttribute("aria-current");
    position = Math.max(0, Math.min(wanted, steps.length));
    // Only the current row takes a turn at the Tab key.
    drawn.rows.forEach((row, index) => (row.tabIndex = index === position ? 0 : -1));
    drawn.rows[position].setAttribute("aria-current", "step");
    if (hadFocus) drawn.rows[position].focus({ preventScroll: true });
    counter.textContent = `Step ${position} of ${steps.length}`;
    back.setAttribute("aria-disabled", `${position === 0}`);
    next.setAttribute("aria-disabled", `${position === steps.length}`);
    details.replaceChildren(...stepDetails(steps[position - 1]));
    state.show(steps.slice(0, position));
    layOut();
  }

  /** Shows a step that the reader asked for. @type {(ordering: number, wanted: number) => void} */
  function jump(ordering, wanted) {
    unfold(element);
    show(ordering, wanted);
    // At the top of the screen it has room to grow, so its buttons do not move from under the pointer again.
    const { top, bottom } = element.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) element.scrollIntoView();
    onMove({ ordering: current, position });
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
    jump(current, wanted);
  }

  // The toolbar has the stepper's width, and a height that stepping does not change. It also has no size in a
  // closed fold. Laying out at once would change sizes that other observers have been told of.
  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(element.children[0]);
  const reset = () => show(0, trace.fork === undefined ? trace.steps.length : trace.fork + 1);
  return { element, reset, jump, press };
}
