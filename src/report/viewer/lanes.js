// One ordering of steps, drawn with a lane for each component. The lanes always fit: where they would be too
// thin for words, each cell becomes a dot, and the words stand beside the lanes.

/**
 * @typedef {object} Ordering
 * @property {string} title
 * @property {Step[]} steps
 * @property {Map<number, string>} notes What to say above the step of that index.
 * @property {string[]} ending
 * @property {boolean} isLucky
 */

/**
 * @param {Step} step
 * @param {string} name
 */
function stepTitle(step, name) {
  return [
    el("b", wrappable(step.isTest ? `if ${step.caption}` : name)),
    ifText("span.badge.warning", step.tag),
    ifText("small", step.time && `at ${step.time}`),
  ];
}

/** What stands beside lanes that are thin. @param {Step} step */
function stepInWords(step) {
  const changes = step.changes.map(({ name, value }) => el("small", `${name} = ${value}`));
  return el("span.words", stepTitle(step, step.name), el("span.more", !step.isTest && ifText("span", step.caption), changes));
}

/**
 * The step in its own lane, and what it changes in the lanes of the others.
 * @param {Step} step
 * @param {(lane: string) => number} columnOf
 */
function stepCells(step, columnOf) {
  const own = el(step.isTest ? "span.cell.test" : "span.cell.actor", stepTitle(step, step.short));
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
 * @returns {{chart: HTMLElement, head: HTMLElement, rows: HTMLElement[], fit: (width: number) => void}} Row 0 is the start.
 */
function laneChart(trace, ordering, go) {
  /** @type {(steps: Step[]) => string[]} */
  const lanesOf = (steps) => steps.flatMap((step) => [step.lane, ...step.changes.map((change) => change.lane)]);
  // Both orderings have their lanes in the same order.
  const used = new Set(lanesOf(ordering.steps));
  const lanes = [...new Set(lanesOf([...trace.steps, ...trace.loop, ...trace.lucky]))].filter((lane) => used.has(lane));
  const columns = new Map(lanes.map((lane, index) => [lane, index + 2]));
  const rows = [button(".row.start", () => go(0), el("i", "0"), el("small", "start"))];
  const head = el("div.row.head", el("i"), lanes.map((lane) => el("b", wrappable(lane))));
  const chart = el(ordering.isLucky ? "div.chart.lucky" : "div.chart.bad", head, rows[0]);
  chart.style.setProperty("--lanes", `${Math.max(lanes.length, 1)}`);
  ordering.steps.forEach((step, index) => {
    const note = ordering.notes.get(index);
    if (note) chart.append(el("div.band", el("span", note)));
    const cells = [...stepCells(step, (lane) => columns.get(lane) ?? 2), stepInWords(step)];
    rows.push(button(index === trace.fork ? ".row.fork" : ".row", () => go(index + 1), el("i", `${index + 1}`), cells));
    chart.append(rows[index + 1]);
  });
  for (const sentence of ordering.ending) chart.append(el("div.band", el("span", sentence)));
  /** @param {number} width */
  const fit = (width) => {
    // In pixels. The step numbers and a scroll bar take some of the width.
    const [taken, leastForWords, widestThin, leastForName] = [56, 116, 24, 11];
    const thin = Math.min(widestThin, ((width - taken) * 0.55) / lanes.length);
    chart.classList.toggle("thin", (width - taken) / lanes.length < leastForWords);
    chart.classList.toggle("nameless", thin < leastForName);
    chart.style.setProperty("--thin", `${thin}px`);
  };
  return { chart, head, rows, fit };
}
