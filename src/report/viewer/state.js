// The state after a step, and what that step changed.

/**
 * The steps, with the changes by which a reconciler's local variables all go back to their start as resets.
 * That is only the end of a pass, and would read as if the reconciler had seen those values.
 * @param {Trace} trace
 * @param {Step[]} steps From the start.
 * @returns {Step[]}
 */
function withResetsApart(trace, steps) {
  const start = new Map(trace.start);
  /** The reconciler of each local variable that is not at its start. @type {Map<string, string>} */
  const inUse = new Map();
  return steps.map((step) => {
    const resets = [...(step.resets ?? [])];
    for (const { name, value, localTo } of [...step.changes, ...resets]) {
      if (localTo && value !== start.get(name)) inUse.set(name, localTo);
      else inUse.delete(name);
    }
    const busy = new Set(inUse.values());
    resets.push(...step.changes.filter(({ localTo }) => localTo && !busy.has(localTo)));
    return { ...step, resets, changes: step.changes.filter((change) => !resets.includes(change)) };
  });
}

/** @param {Step[]} steps */
const writesOf = (steps) => steps.flatMap((step) => [...step.changes, ...(step.resets ?? [])]);

/**
 * @param {string} spec
 * @param {string} name
 * @param {string} value
 * @param {string} [before]
 */
function variableRow(spec, name, value, before) {
  return el(spec, el("dt", wrappable(name)), el("dd", ifText("del", before), el("span", value)));
}

/**
 * What the step changed comes first, so that it is always in sight. Variables that no step changes are folded away.
 * @param {Trace} trace
 */
function statePanel(trace) {
  const changing = new Set(writesOf([...trace.steps, ...trace.loop, ...trace.lucky]).map(({ name }) => name));
  const fixed = trace.start.filter(([name]) => !changing.has(name));
  const changed = el("dl");
  const others = el("dl");
  const rest = el(
    "details",
    el("summary", "The rest of the state"),
    others,
    fixed.length > 0 &&
      el(
        "details",
        el("summary", `${fixed.length} unchanged throughout`),
        el("dl", fixed.map(([name, value]) => variableRow("div", name, value))),
      ),
  );
  /** @param {Step[]} steps Those taken so far. */
  const show = (steps) => {
    const values = new Map(trace.start.filter(([name]) => changing.has(name)));
    for (const { name, value } of writesOf(steps.slice(0, -1))) values.set(name, value);
    const { changes = [], resets = [] } = steps.at(-1) ?? {};
    changed.replaceChildren(...changes.map(({ name, value }) => variableRow("div.changed", name, value, values.get(name))));
    for (const { name } of changes) values.delete(name);
    for (const { name, value } of resets) values.set(name, value);
    others.replaceChildren(...[...values].map(([name, value]) => variableRow("div", name, value)));
  };
  return { element: el("div.state", changed, rest), rest, show };
}
