// Brings the page to life: a stepper for each trace, addresses, one result at a time, and buttons that copy.

/** The stepper of each viewer that has been shown. @type {Map<HTMLElement, ReturnType<typeof stepper>>} */
const steppers = new Map();

/** What has a number for an address: each result, or each part of one that has parts, and any trace outside them. */
function numberedFindings() {
  const results = new Set(all(".result").filter((section) => !section.querySelector(".result")));
  return all(".result, .viewer").filter((found) => results.has(found) || (found.matches(".viewer") && !found.closest(".result")));
}

/**
 * The trace as text stays, for printing.
 * @param {HTMLElement} viewer
 * @param {(step: Address["step"]) => void} onMove
 */
function openViewer(viewer, onMove) {
  /** @type {Trace} */
  const trace = JSON.parse(viewer.querySelector("script")?.textContent ?? "");
  const steps = stepper(trace, onMove);
  steppers.set(viewer, steps);
  viewer.append(steps.element);
  viewer.closest(".open")?.querySelector("p.lucky")?.replaceWith(orderingsSideBySide(trace, steps.jump));
  steps.reset();
}

/**
 * Keys go to the stepper that has the focus, or else to the first that has not been scrolled past.
 * @param {KeyboardEvent} event
 */
function passKey(event) {
  const shown = all(".viewer").filter(isShown);
  const viewer =
    shown.find((each) => each.contains(document.activeElement)) ??
    shown.find((each) => each.getBoundingClientRect().bottom > 0) ??
    shown.at(-1);
  if (viewer) steppers.get(viewer)?.press(event);
}

/** Shows what the address names, now and whenever it changes. */
function followAddress() {
  const findings = numberedFindings();
  const lists = all(".results").map((results) => resultList(results, findings));
  const writeAddress = addressWriter();
  const follow = () => {
    const address = readAddress();
    const finding = address && findings[address.finding];
    for (const show of lists) show(finding);
    // A page may have hundreds of traces, so each waits until it is shown.
    for (const viewer of all(".viewer")) {
      if (steppers.has(viewer) || viewer.closest("[hidden]")) continue;
      const index = findings.findIndex((each) => each.contains(viewer));
      openViewer(viewer, (step) => writeAddress({ finding: index, step }));
    }
    if (!finding) return;
    const steps = [...steppers].find(([viewer]) => finding.contains(viewer))?.[1];
    if (steps && address.step) return steps.jump(address.step.ordering, address.step.position);
    steps?.reset();
    (finding.closest(".results") ? document.body : finding).scrollIntoView();
  };
  addEventListener("hashchange", follow);
  follow();
  findings.forEach((finding, index) => addOwnLink(finding, addressText({ finding: index })));
  for (const section of all("section[id]")) addOwnLink(section, `#${encodeURIComponent(section.id)}`);
}

/** Paper has no folds to open. */
function unfoldToPrint() {
  addEventListener("beforeprint", () => {
    const closed = all("details:not([open])");
    closed.forEach(unfold);
    addEventListener("afterprint", () => closed.forEach((fold) => fold.removeAttribute("open")), { once: true });
  });
}

addEventListener("DOMContentLoaded", () => {
  for (const name of all(".box b")) name.replaceChildren(...wrappable(name.textContent ?? ""));
  for (const code of all(".command code")) code.after(copyButton(code));
  followAddress();
  unfoldToPrint();
  addEventListener("keydown", passKey);
});
