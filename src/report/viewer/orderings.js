// What follows the point of no return, next to what could have.

/**
 * @param {Trace} trace
 * @param {(ordering: number, position: number) => void} jump
 */
function orderingsSideBySide(trace, jump) {
  const fork = trace.fork ?? 0;
  /** @type {(ordering: number, steps: Step[]) => HTMLElement} */
  const list = (ordering, steps) =>
    el(
      "ol",
      steps.map((step, index) => {
        const position = fork + index + 1;
        // A test is of interest only where it is what decides the matter.
        if (step.isTest && index > 0) return undefined;
        const name = step.tag === "refusal" ? `${step.name} (refused)` : step.name;
        return el("li", button("", () => jump(ordering, position), el("i", `${position}`), el("span", wrappable(name))));
      }),
    );
  return el(
    "div.orderings",
    el("div.bad", el("b", "Bad ordering"), list(0, trace.steps.slice(fork)), el("span.badge.bad", "bad end")),
    el("div.lucky", el("b", "Lucky ordering"), list(1, trace.lucky), el("span.badge.good", "good end")),
  );
}
