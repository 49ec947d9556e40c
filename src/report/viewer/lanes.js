// One ordering of steps, drawn with a lane for each component.

/**
 * @typedef {object} Ordering
 * @property {string} title
 * @property {Step[]} steps
 * @property {Map<number, string>} notes What to say above the step of that index.
 * @property {string[]} ending
 * @property {boolean} isLucky
 */

/**
 * The step in its own lane, and what it changes in the lanes of the others.
 * @param {Step} step
 * @param {(lane: string) => number} columnOf
 */
function stepCells(step, columnOf) {
  const own = el(
    step.isTest ? "span.cell.test" : "span.cell.actor",
    el("b", wrappable(step.isTest ? `if ${step.caption}` : step.short)),
    ifText("span.badge.warning", step.tag),
    ifText("small", step.time && `at ${step.time}`),
  );
  const cells = new Map([[step.lane, own]]);
  for (const { lane, short, value } of step.changes) {
    const cell = cells.get(lane) ?? el("span.cell.target");
    cells.set(lane, cell);
    cell.append(el("small", wrappable(`${short} = ${value}`)));
  }
  const from = columnOf(step.lane);
  const links = [];
  for (const [lane, cell] of cells) {
    const to = columnOf(lane);
    cell.style.gridColumn = `${to}`;
    if (to === from) continue;
    cell.classList.add(to > from ? "from-left" : "from-right");
    const link = el("span.link");
    link.style.gridColumn = `${Math.min(from, to)} / ${Math.max(from, to) + 1}`;
    link.style.marginInline = `${50 / (Math.abs(to - from) + 1)}%`;
    links.push(link);
  }
  return [...links, ...cells.values()];
}

/**
 * @param {Trace} trace
 * @param {Ordering} ordering
 * @param {(position: number) => void} go
 * @returns {{chart: HTMLElement, rows: HTMLElement[]}} Row 0 is the start.
 */
function laneChart(trace, ordering, go) {
  /** @type {(steps: Step[]) => string[]} */
  const lanesOf = (steps) => steps.flatMap((step) => [step.lane, ...step.changes.map((change) => change.lane)]);
  // Both orderings have their lanes in the same order.
  const used = new Set(lanesOf(ordering.steps));
  const lanes = [...new Set(lanesOf([...trace.steps, ...trace.loop, ...trace.lucky]))].filter((lane) => used.has(lane));
  const columns = new Map(lanes.map((lane, index) => [lane, index + 2]));
  const rows = [button(".row.start", () => go(0), el("i", "0"), el("small", "start"))];
  const chart = el(
    ordering.isLucky ? "div.chart.lucky" : "div.chart.bad",
    el("div.row.head", el("i"), lanes.map((lane) => el("b", wrappable(lane)))),
    rows[0],
  );
  chart.style.setProperty("--lanes", `${Math.max(lanes.length, 1)}`);
  ordering.steps.forEach((step, index) => {
    const note = ordering.notes.get(index);
    if (note) chart.append(el("div.band", el("span", note)));
    const cells = stepCells(step, (lane) => columns.get(lane) ?? 2);
    rows.push(button(index === trace.fork ? ".row.fork" : ".row", () => go(index + 1), el("i", `${index + 1}`), cells));
    chart.append(rows[index + 1]);
  });
  for (const sentence of ordering.ending) chart.append(el("div.band", el("span", sentence)));
  return { chart, rows };
}

/**
 * If the row's step is out of sight, scrolls it to the middle of the chart. The page stays where it is.
 * @param {HTMLElement} frame
 * @param {HTMLElement} row
 */
function reveal(frame, row) {
  const view = frame.getBoundingClientRect();
  const head = frame.querySelector(".head > i")?.getBoundingClientRect() ?? new DOMRect();
  const { top, bottom } = row.getBoundingClientRect();
  const { left, right } = (row.querySelector(".actor, .test") ?? row.children[0]).getBoundingClientRect();
  /** @type {(from: number, to: number, low: number, high: number) => number} */
  const toCentre = (from, to, low, high) => (from < low || to > high ? (from + to - low - high) / 2 : 0);
  frame.scrollBy(
    toCentre(left, right, view.left + head.width, view.left + frame.clientWidth),
    toCentre(top, bottom, view.top + head.height, view.top + frame.clientHeight),
  );
}
