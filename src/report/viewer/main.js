// Brings the page to life: a stepper for each trace, one result at a time, and buttons that copy.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/** The stepper of each viewer that has been shown. @type {Map<HTMLElement, ReturnType<typeof stepper>>} */
const steppers = new Map();

/** A page may have hundreds, so each waits until it is shown. */
function openViewers() {
  for (const viewer of all(".viewer")) {
    if (steppers.has(viewer) || viewer.closest("[hidden]")) continue;
    /** @type {Trace} */
    const trace = JSON.parse(viewer.querySelector("script")?.textContent ?? "");
    const steps = stepper(trace);
    steppers.set(viewer, steps);
    viewer.replaceChildren(steps.element);
    /** @type {(ordering: number, position: number) => void} */
    const jump = (ordering, position) => {
      steps.show(ordering, position);
      steps.element.scrollIntoView({ block: "nearest" });
    };
    viewer.closest(".open")?.querySelector("p.lucky")?.replaceWith(orderingsSideBySide(trace, jump));
    steps.open();
  }
}

/**
 * Keys go to the stepper that has the focus, or else to the first that has not been scrolled past.
 * @param {KeyboardEvent} event
 */
function passKey(event) {
  const shown = all(".viewer").filter((viewer) => !viewer.closest("[hidden]"));
  const viewer =
    shown.find((each) => each.contains(document.activeElement)) ??
    shown.find((each) => each.getBoundingClientRect().bottom > 0) ??
    shown.at(-1);
  if (viewer) steppers.get(viewer)?.press(event);
}

/**
 * Lists each result, or each part of one that has parts, and shows the one that the address names.
 * @param {HTMLElement} results
 */
function showOneAtATime(results) {
  const sections = all(".result", results);
  const views = sections.filter((section) => !section.querySelector(".result"));
  if (views.length < 2) return;
  /** @type {(section: Element) => string} */
  const subjectOf = (section) => section.querySelector(".subject")?.textContent ?? "";
  const links = views.map((view, index) => {
    const whole = view.parentElement?.closest(".result");
    const title = whole ? `${subjectOf(whole)} (${subjectOf(view)})` : subjectOf(view);
    const link = el("a", view.querySelector(".badge")?.cloneNode(true), el("span", title));
    link.setAttribute("href", `#${index + 1}`);
    return link;
  });
  results.before(el("nav", links));
  const firstBad = Math.max(0, links.findIndex((link) => !link.querySelector(".good")));
  const followAddress = () => {
    const asked = Number(location.hash.slice(1)) - 1;
    const index = asked in views ? asked : firstBad;
    choose(links, index);
    for (const section of sections) section.hidden = !section.contains(views[index]);
    links[index].scrollIntoView({ block: "nearest" });
    openViewers();
  };
  addEventListener("hashchange", followAddress);
  followAddress();
}

addEventListener("DOMContentLoaded", () => {
  for (const name of all(".box b")) name.replaceChildren(...wrappable(name.textContent ?? ""));
  for (const code of all(".command code")) code.after(copyButton(code));
  all(".results").forEach(showOneAtATime);
  openViewers();
  addEventListener("keydown", passKey);
});
