// The cards that explain a finding.

/** @param {Wait} wait */
function waitItem(wait) {
  const box = el("div.box", el("b", wrappable(wait.name)), ifText("small", wait.caption));
  box.title = wait.place;
  return el("li", box, el("div.arrow", wait.phrase));
}

/** @param {Finding} finding */
function waitsCard(finding) {
  if (finding.cycle === undefined && !finding.deadEnd) return undefined;
  const cycle = finding.waits.slice(finding.cycle ?? finding.waits.length);
  return card(
    finding.deadEnd ? "Dead end" : "Wait cycle",
    el(
      "div.waits",
      el("ol", finding.waits.slice(0, finding.cycle).map(waitItem)),
      cycle.length > 0 && el("ol.cycle", cycle.map(waitItem)),
      ifText("div.box.dead-end", finding.deadEnd),
    ),
    ifText("p.note", finding.alsoBlocked),
  );
}

/** @param {Finding} finding */
function timingCard({ timing }) {
  if (!timing) return undefined;
  const items = timing.conditions.map((condition) => el("li", condition));
  return card("Timing", el("p", timing.summary), items.length > 0 && el("ul", items));
}

/**
 * What follows the point of no return, next to what could have.
 * @param {Finding} finding
 * @param {(ordering: number, position: number) => void} jump
 */
function noReturnCard(finding, jump) {
  if (!finding.noReturn) return undefined;
  const fork = finding.fork ?? 0;
  /** @type {(ordering: number, steps: Step[]) => HTMLElement} */
  const list = (ordering, steps) =>
    el(
      "ol",
      steps.map((step, index) => {
        const position = fork + index + 1;
        // A test is of interest only where it is what decides the matter.
        if (step.kind === "test" && index > 0) return undefined;
        return el("li", button("", () => jump(ordering, position), el("i", `${position}`), el("span", wrappable(step.name))));
      }),
    );
  return card(
    "Point of no return",
    el("p", finding.noReturn),
    finding.lucky.length > 0 &&
      el(
        "div.orderings",
        el("div.bad", el("h3", "Bad ordering"), list(0, finding.trace.slice(fork)), badge(finding.verdict)),
        el("div.lucky", el("h3", "Lucky ordering"), list(1, finding.lucky), el("span.badge.ok", "good end")),
      ),
  );
}

/** @param {Finding} finding */
function workaroundCard(finding) {
  if (finding.workarounds.length === 0 && !finding.noWorkaround) return undefined;
  return card(
    finding.workarounds.length > 1 ? "Workarounds" : "Workaround",
    ifText("p", finding.noWorkaround),
    finding.workarounds.flatMap((workaround) => [
      el("p", badge(workaround.effect), " ", el("b", workaround.names), ` ${workaround.phrase}.`),
      ...workaround.commands.map(command),
    ]),
  );
}
